// Package exposes hands out a deep.T, but has no body for its method.
package exposes

import "compiler/reexport/deep"

func Get() deep.T { return deep.T{} }
