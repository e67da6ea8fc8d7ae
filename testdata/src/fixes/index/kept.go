package index

import (
	"fmt"
	"io"
)

func WritesThrough(bids []Bid) int {
	best := &bids[0]
	for _, bid := range bids { // want `because the loop may change the elements of bids`
		best = &bid
		best.Price++
	}
	return best.Lot
}

func WritesAfterwards(bids []Bid) int {
	best := &bids[0]
	for _, bid := range bids { // want `because the loop may change`
		best = &bid
	}
	clear(bids)
	return best.Lot
}

func WritesVariable(bids []Bid) {
	for _, bid := range bids { // want `→ make bid once before the loop`
		bid.Price++
		fmt.Println(&bid)
	}
}

func WritesElement(bids, same []Bid) {
	for i, bid := range bids { // want `because the loop may change`
		same[i].Price = 0
		fmt.Println(&bid)
	}
}

func WritesField(bids []Bid, price *int) {
	for _, bid := range bids { // want `because the loop may change`
		*price = 0
		fmt.Println(&bid)
	}
}

func Reslices(bids []Bid) {
	for _, bid := range bids { // want `because the loop may change`
		fmt.Println(&bid)
		bids = bids[1:]
	}
}

func (b *Book) drop() { b.Bids = nil }

func (b *Book) CalleeReslices() {
	for _, bid := range b.Bids { // want `because the loop may change`
		fmt.Println(&bid)
		b.drop()
	}
}

func UnknownCall(bids []Bid, hook func()) {
	for _, bid := range bids { // want `because the loop may change`
		hook()
		fmt.Println(&bid)
	}
}

func WriterFirst(w io.Writer, bids []Bid) {
	for _, bid := range bids { // want `because the loop may change`
		fmt.Fprintln(w, &bid)
		fmt.Fprintln(w, bid.Lot)
	}
}

func Kept(bids []Bid) (all []*Bid) {
	for _, bid := range bids { // want `→ use a slice of values`
		all = append(all, &bid)
	}
	return all
}

func Compared(bids []Bid) bool {
	last := &bids[0]
	for _, bid := range bids { // want `→ keep a copy of bid`
		last = &bid
	}
	return last == &bids[0]
}

func Visited(bids []Bid, visit func(*Bid)) {
	for _, bid := range bids { // want `→ let visit take bid by value`
		visit(&bid)
	}
}

func Deferred(bids []Bid) {
	for _, bid := range bids { // want `bid .* moves to the heap[^→]* → [^p]`
		defer fmt.Println(&bid)
	}
}

type ticket struct{ shown int }

func (t *ticket) String() string { t.shown++; return "ticket" }

func StringWrites(tickets []ticket) {
	for _, t := range tickets { // want `because the loop may change`
		fmt.Println(&t)
	}
}

type failure struct{ code int }

func (f *failure) Error() string { return "failure" }

func Wrapped(failures []failure) (err error) {
	for _, f := range failures { // want `→ make f once before the loop`
		err = fmt.Errorf("%w", &f)
	}
	return err
}

func ChangesIndex(bids []Bid) {
	for i, bid := range bids { // want `→ make bid once before the loop`
		i++
		fmt.Println(i, &bid)
	}
}

func Shadowed(bids []Bid) {
	for _, bid := range bids { // want `→ make bid once before the loop`
		bids := []Bid{{}}
		fmt.Println(len(bids), &bid)
	}
}

func FromCall(load func() []Bid) {
	for _, bid := range load() { // want `→ make bid once before the loop`
		fmt.Println(&bid)
	}
}

func Array(bids [2]Bid) {
	for _, bid := range bids { // want `→ make bid once before the loop`
		fmt.Println(&bid)
	}
}

func PrintsAddress(bids []Bid) {
	for _, bid := range bids { // want `→ make bid once before the loop`
		fmt.Printf("%8p\n", &bid)
	}
}

func PrintsAnyFormat(format string, bids []Bid) {
	for _, bid := range bids { // want `→ make bid once before the loop`
		fmt.Printf(format, &bid)
	}
}

func PrintsScalarAddress(prices []int) {
	for _, price := range prices { // want `→ make price once before the loop`
		fmt.Println(&price)
	}
}

type Tick struct{ At, Price int }

//go:noinline
func flush(ticks []Tick) {
	for _, tick := range ticks { // want `because the slice may be a part of a larger array`
		fmt.Println(&tick)
	}
}

func Batched() { flush(append(make([]Tick, 0, 512), Tick{})) }
