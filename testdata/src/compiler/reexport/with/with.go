// Package with can, thanks to an unrelated import.
package with

import (
	"compiler/reexport/exposes"
	_ "compiler/reexport/inlines"
)

func Use() int { return *exposes.Get().New(1) }
