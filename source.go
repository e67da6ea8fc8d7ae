// Package govetescape carries the module's own source, which only a package at
// the root can embed. The analyzers are in the packages analyzer and passes/...
package govetescape

import "embed"

// Source lets an installed binary link the passes into gopls when its checkout
// is gone. It is read-only data, which costs nothing until it is read.
//
//go:embed analyzer internal passes
var Source embed.FS
