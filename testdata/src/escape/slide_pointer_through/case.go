// Package pointerthrough gets a local's address back from a callee. The parameter leaks only to the result, so the local stays.
package pointerthrough

type Token struct{}

func Relay(t *Token) *Token { return t }

func Run() Token {
	var token Token
	return *Relay(&token)
}
