// Package without cannot inline the method of an indirect import.
package without

import "compiler/reexport/exposes"

func Use() int { return *exposes.Get().New(1) }
