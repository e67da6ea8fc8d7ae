package afterexit

import (
	"math"
	"os"
	"time"
)

func halt() {
	for {
		time.Sleep(math.MaxInt64)
	}
}

func never() {
	var c chan int
	for {
		<-c
	}
}

func exit() {
	os.Exit(1)
	for {
	}
}
