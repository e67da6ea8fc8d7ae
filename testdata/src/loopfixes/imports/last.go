package imports

import (
	"fmt"
)

func last() {
	for !ready.Load() { // want "atomic-poll"
	}
	fmt.Println()
}
