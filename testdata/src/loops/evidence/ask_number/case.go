package asknumber

import "fmt"

func Ask() int {
	for { // want "^sticky-error"
		var n int
		if _, err := fmt.Scanln(&n); err == nil {
			return n
		}
	}
}
