// Package goroutine holds variables that are shared with a new goroutine.
package goroutine

type Worker struct{ Done, Failed int }

func (w *Worker) Run() { w.Done++ }

func (w Worker) Show() { println(w.Done) }

func bump(p *int) { *p++ }

func Captured() int {
	var result int // want `result \(8 B\) moves to the heap`
	done := make(chan struct{})
	go func() {
		result = 1
		close(done)
	}()
	<-done
	return result
}

func Argument() {
	n := 1 // want `n \(8 B\) moves to the heap`
	go bump(&n)
}

func Receiver() {
	var w Worker // want `w \(16 B\) moves to the heap`
	go w.Run()
}

// Nothing below moves.

func ByValue(c chan<- int, n int) {
	go func() { c <- n }()
}

func ValueReceiver() {
	var w Worker
	go w.Show()
}

func Inside() {
	go func() {
		n := 1
		bump(&n)
	}()
}
