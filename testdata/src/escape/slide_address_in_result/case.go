// Package addressinresult puts a parameter's address in a field of the result, which moves the parameter (returned).
package addressinresult

type Gauge struct{ Level *int }

func Wrap(level int) (g Gauge) { // want `level \(8 B\) moves to the heap`
	g.Level = &level
	return g
}

func Run() int {
	start := 3
	return *Wrap(start).Level
}
