// Witness prints what each fixed function returns on its common and its rare
// path, and what the common one allocates.
package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"

	"fixes/branch"
	"fixes/buffer"
	"fixes/clone"
	"fixes/constant"
	"fixes/index"
	"fixes/part"
	"fixes/stringer"
)

func both[A, B any](a A, b B) any { return []any{a, fmt.Sprint(b)} }

// Each case takes 1 on its common path.
func cases() map[string]func(n int) any {
	readings := func(n int) []branch.Reading { return []branch.Reading{{"a", n}, {"b", 2}, {"c", 3 * n}} }
	book := []index.Bid{{1, 10}, {0, 20}, {3, 30}, {2, 40}}
	bids := func(n int) []index.Bid { book[1].Price = 5 * n; return book }
	word := func(n int) []byte { return []byte(map[int]string{1: "off", -1: "maybe"}[n]) }
	samples := func(n int) []int {
		return []int{5, 3, n, 9, 7, 1, 8, 199: 0}[:map[int]int{1: 7, 0: 64, -1: 65, -2: 200}[n]]
	}
	table := map[string]int{"group.name": 4}
	return map[string]func(int) any{
		"branch.Parameter": func(n int) any { return []any{branch.Parameter(readings(n)[0]), branch.Last} },
		"branch.Local":     func(n int) any { return both(branch.Local(n)) },
		"branch.Ranged":    func(n int) any { return branch.Ranged(readings(n)) },
		"branch.Skipping":  func(n int) any { return branch.Skipping(readings(n)) },
		"branch.FastPath":  func(n int) any { return branch.FastPath(readings(n)[0]) },
		"branch.Panics":    func(n int) any { return branch.Panics(readings(n)[0]) },
		"branch.Nested":    func(n int) any { return branch.Nested(readings(n)[0]) },
		"branch.Closure":   func(n int) any { f := branch.Closure(n); return f() + 10*f() },
		"branch.Counter":   func(n int) any { return branch.Counter(3 * n) },
		"branch.Generic":   func(n int) any { return branch.Generic("text", n < 0) },
		"branch.Offer":     func(n int) any { return new(branch.Box[int]).Offer(n, n < 0) },
		"branch.Iterated":  func(n int) any { return branch.Iterated(readings(n)) },
		"branch.Switched":  func(n int) any { return []any{branch.Switched(readings(n)[0]), branch.Last} },
		"clone.Named":      func(n int) any { return both(clone.Named(word(n))) },
		"clone.Discards":   func(n int) any { return both(clone.Discards(word(n), func() error { return nil })) },
		"part.Element":     func(n int) any { return part.Element(n) },
		"part.Chosen":      func(n int) any { return part.Chosen(n) },
		"part.Field":       func(n int) any { return part.Field(part.Settings{URLPath: "/"}) },
		"part.Either":      func(n int) any { return part.Either(n < 0) },
		"index.Best":       func(n int) any { return index.Best(bids(n)) },
		"index.Encode": func(n int) any {
			var text strings.Builder
			return both(index.Encode(io.MultiWriter(&text), bids(n)), &text)
		},
		"index.Describe":    func(n int) any { b := index.Book{Bids: bids(n)}; return both(b.Describe(), b) },
		"clone.Switch":      func(n int) any { return both(clone.Switch(word(n))) },
		"clone.Lookup":      func(n int) any { return clone.Lookup(table, "group", "name"[:3+n]) },
		"stringer.Clamp":    func(n int) any { return both(stringer.Clamp(stringer.Point{n, 2}), stringer.Warning) },
		"stringer.Walk":     func(n int) any { return stringer.Walk([]int{1, n, 1000 * (1 - n)}) },
		"stringer.Distance": func(n int) any { return both(stringer.Distance(n, 2)) },
		"constant.Busy":     func(n int) any { return constant.Busy(500 - 3*n) },
		"constant.Timeout":  func(int) any { return both(constant.Timeout(), fmt.Sprintf("%T", constant.Latest)) },
		"constant.Key":      func(int) any { return fmt.Sprintf("%T %[1]v", constant.Key()) },
		"buffer.Median":     func(n int) any { return both(buffer.Median(samples(n))) },
		"buffer.Appends":    func(n int) any { return buffer.Appends(map[int]int{1: 11, 0: 10, -1: -1, -2: 100}[n]) },
		"buffer.Checksum":   func(n int) any { return buffer.Checksum("a part of more than 16 bytes", strings.Repeat("x", 90-70*n)) },
	}
}

type outcome struct {
	Results       []any
	Allocs, Bytes uint64
}

func result(run func(int) any, n int) (value any) {
	defer func() {
		if problem := recover(); problem != nil {
			value = fmt.Sprint("panic: ", problem)
		}
	}()
	text, err := json.Marshal(run(n))
	return fmt.Sprint(string(text), err)
}

func main() {
	runtime.GOMAXPROCS(1)
	outcomes := map[string]outcome{}
	for name, run := range cases() {
		var o outcome
		for _, n := range []int{-2, -1, 0, 1} {
			o.Results = append(o.Results, result(run, n))
		}
		const runs = 200
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		for range runs {
			run(1)
		}
		runtime.ReadMemStats(&after)
		o.Allocs, o.Bytes = (after.Mallocs-before.Mallocs)/runs, (after.TotalAlloc-before.TotalAlloc)/runs
		outcomes[name] = o
	}
	_ = json.NewEncoder(os.Stdout).Encode(outcomes)
}
