// Package outparameter stores one argument through another. The stored one moves (pointer-store); its holder stays.
package outparameter

type Gauge struct{ Level *int }

func Attach(level *int, g *Gauge) { g.Level = level }

func Run() int {
	var gauge Gauge
	start := 3 // want `start \(8 B\) moves to the heap`
	Attach(&start, &gauge)
	return *gauge.Level
}
