// Package diag makes the errors of the example.
package diag

import "fmt"

// Errorf returns an error at a place in the input.
func Errorf(offset int, format string, args ...any) error {
	return fmt.Errorf("part %d: %s", offset, fmt.Sprintf(format, args...))
}
