// Package channel holds variables whose address is sent on a channel.
package channel

type Job struct{ Input *int }

func Send(c chan<- *int) {
	n := 1 // want `n \(8 B\) moves to the heap`
	c <- &n
}

func InStruct(c chan<- Job, n int) { // want `n \(8 B\) moves to the heap`
	c <- Job{Input: &n}
}

func InSelect(c chan<- []byte) {
	var data [8]byte // want `data \(8 B\) moves to the heap`
	select {
	case c <- data[:]:
	default:
	}
}

func ToItself() int {
	c := make(chan *int, 1)
	n := 1 // want `n \(8 B\) moves to the heap`
	c <- &n
	return *<-c
}

// Nothing below moves.

func Value(c chan<- int) {
	n := 1
	p := &n
	c <- *p
}

func Receive(c <-chan int) int {
	var n int
	p := &n
	*p = <-c
	return n
}
