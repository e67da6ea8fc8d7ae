// Package gosched starts goroutines from a counted loop. Whether or not they
// yield, nothing here waits.
package gosched

import (
	"fmt"
	"runtime"
	"sync"
)

func Run(polite bool) {
	var wg sync.WaitGroup
	for i := 0; i < 5; i++ {
		wg.Go(func() {
			fmt.Println("start", i)
			if polite {
				runtime.Gosched()
			}
			fmt.Println("end", i)
		})
	}
	wg.Wait()
}
