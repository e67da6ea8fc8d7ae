// Package inlines has the method's body, through the wrapper of a promoted method.
package inlines

import "compiler/reexport/deep"

type promoter struct{ deep.T }

type Public struct{ hidden *deep.T }
