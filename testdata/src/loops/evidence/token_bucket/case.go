package tokenbucket

import "time"

type b struct {
	tokens float64
	last   time.Time
}

func (x *b) take() bool {
	now := time.Now()
	x.tokens += now.Sub(x.last).Seconds() * 10
	x.last = now
	if x.tokens < 1 {
		return false
	}
	x.tokens--
	return true
}

func (x *b) wait() {
	for !x.take() { // want "^clock-poll"
	}
}
