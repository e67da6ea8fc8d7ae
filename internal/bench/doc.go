// Package bench measures the command beside the compiler and other tools, as
// whole processes. It has only benchmarks, which print the tables of
// the docs:
//
//	go test ./internal/bench -bench . -timeout 0
package bench
