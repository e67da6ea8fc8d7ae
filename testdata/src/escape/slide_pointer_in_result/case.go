// Package pointerinresult puts the caller's pointer in a field of the result, so what it points to stays.
package pointerinresult

type Gauge struct{ Level *int }

func Wrap(level *int) (g Gauge) {
	g.Level = level
	return g
}

func Run() int {
	start := 3
	return *Wrap(&start).Level
}
