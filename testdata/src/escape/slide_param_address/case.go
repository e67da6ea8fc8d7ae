// Package paramaddress returns the address of a parameter, which moves although it has no size (returned).
package paramaddress

type Token struct{}

func Pin(token Token) *Token { // want `token \(0 B\) moves to the heap`
	return &token
}

func Run() Token {
	var original Token
	return *Pin(original)
}
