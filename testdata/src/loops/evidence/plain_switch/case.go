package plainswitch

import "time"

type job struct{ state int }

func (j *job) finish() { j.state = 2 }

func (j *job) wait() {
	for { // want "^plain-flag"
		switch j.state {
		case 2, 3:
			return
		}
	}
}

func Run(hold time.Duration) { j := new(job); time.AfterFunc(hold, j.finish); j.wait() }
