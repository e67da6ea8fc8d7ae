// Package release27 uses what Go 1.27 added to the language.
package release27
