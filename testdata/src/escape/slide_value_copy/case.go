// Package valuecopy passes and returns a struct by value. No address is taken, so nothing moves.
package valuecopy

type Token struct{}

func Relay(t Token) Token { return t }

func Run() Token {
	var token Token
	return Relay(token)
}
