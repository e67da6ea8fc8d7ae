// Package index holds range variables whose addresses escape.
package index

import (
	"encoding/json"
	"fmt"
	"io"
)

type Bid struct{ Price, Lot int }

//go:noinline
func Best(bids []Bid) int {
	best := &bids[0]
	for _, bid := range bids { // want `→ point at the element of bids`
		if bid.Price > best.Price {
			best = &bid
		}
	}
	return best.Lot
}

//go:noinline
func Encode(w io.Writer, bids []Bid) error {
	encoder := json.NewEncoder(w)
	for _, bid := range bids { // want `→ point at the element of bids`
		if err := encoder.Encode(&bid); err != nil {
			return err
		}
	}
	return nil
}

type Book struct {
	Bids []Bid
	Seen int
}

func (b *Bid) describe() string { return fmt.Sprint(b) }

//go:noinline
func (b *Book) Describe() (text string) {
	for n, bid := range b.Bids { // want `→ point at the element of b.Bids`
		b.Seen += n
		text = bid.describe()
	}
	return text
}
