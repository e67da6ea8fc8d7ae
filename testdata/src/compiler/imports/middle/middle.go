// Package middle wraps base without naming its types in any signature.
package middle

import "compiler/imports/base"

func Read(p *int) int { return base.Read(p) }

func Keep(p *int) { base.Keep(p) }

func Use(p *int) { base.NewUser().Use(p) }

func Hold(p *int) any { return base.Hold(p) }

func Counter() func() int { return base.Counter() }

func Second[T any](a, b T) T { return base.Pick(a, b) }

type Outer struct{ base.Embedded }
