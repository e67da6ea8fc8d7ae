// Package mapvalue stores an address in a local map. The variable moves (map-store); the map stays.
package mapvalue

type Token struct{}

func Run() int {
	held := make(map[int]*Token)
	var token Token // want `token \(0 B\) moves to the heap`
	held[0] = &token
	return len(held)
}
