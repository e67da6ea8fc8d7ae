package busy

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"example.com/govet-escape/internal/busy/cycle"
	"example.com/govet-escape/internal/busy/repair"
	"example.com/govet-escape/internal/rule"
)

func (u *unit) diagnose(l *loop) analysis.Diagnostic {
	w := l.waits[0]
	pinned := u.pinned(l)
	d := analysis.Diagnostic{Pos: l.pos, Category: string(w.rule), Related: u.related(l, w)}
	if statement, ok := l.node.(*ast.ForStmt); ok {
		d.End = statement.Body.Lbrace + 1
	}
	what, why := cause(w)
	remedy := remedy(w)
	if pinned {
		remedy = "unpin first, since a pinned goroutine must neither block nor yield"
	} else {
		d.SuggestedFixes = u.fixes(l, w)
	}
	d.Message = fmt.Sprintf("loop %s: %s, so it %s; %s", what, why, u.consequence(l, pinned), remedy)
	return d
}

// cause says what a loop waits for and why it never yields.
func cause(w wait) (what, why string) {
	if w.on == nil {
		if _, constant := w.Outcomes[token.NoPos]; len(w.Outcomes) > 0 && !constant {
			return "spins for ever once it repeats", "nothing in it yields or changes what it tests"
		}
		return "spins for ever", "nothing in it yields"
	}
	subject := w.on.Subject
	what = "spins until " + subject + " changes"
	switch w.on.Kind {
	case cycle.Plain:
		why = "the read is unsynchronised and never yields"
	case cycle.Atomic:
		why = "an atomic load never yields"
	case cycle.Guarded:
		why = "reading it under a lock does not wait for a change"
	case cycle.ChanLen:
		why = "len never blocks"
	case cycle.ContextErr:
		why = "Err never blocks"
	case cycle.Clock:
		what, why = "spins until a time has passed", subject+" never blocks"
	case cycle.Contended:
		why = "a failed attempt never yields"
	case cycle.Default:
		what, why = "spins until "+names(w.on.Channels)+" is ready", "the default case keeps the select from blocking"
		if len(w.on.Channels) == 0 {
			what = "spins for ever"
		}
	case cycle.Closed:
		what, why = "spins once "+subject+" is closed", "the receive then never blocks and the loop goes on"
		if w.on.Asked {
			what, why = "spins once "+strings.TrimSuffix(subject, ".Done()")+" is cancelled", "it then skips its wait and goes on"
		}
	case cycle.FailedListen:
		what, why = "spins while "+subject+" keeps failing", "the error is retried at once, and the call does not block when it is closed or out of file descriptors"
	default:
		what, why = "spins once "+subject+" fails for good", "the error is retried at once and the call no longer blocks"
	}
	if w.rule == rule.LockSpin {
		what = "spins until it can take " + subject
	}
	if w.rule == rule.DoneIgnored && w.on.Kind == cycle.Atomic {
		what, why = "spins once "+subject+" is set", "the call then returns at once and the loop goes on"
	}
	if w.on.Via != "" {
		what += " (in " + w.on.Via + ")"
	}
	if slices.ContainsFunc(w.Steps, func(s *cycle.Step) bool { return s.Kind == cycle.ZeroSleep }) {
		why += " and time.Sleep(0) returns at once"
	}
	return what, why
}

func names(channels []cycle.Channel) string {
	const most = 3
	var all []string
	for _, c := range channels {
		if !slices.Contains(all, c.Name) {
			all = append(all, c.Name)
		}
	}
	if len(all) > most {
		all = append(all[:most-1], "another channel")
	}
	if len(all) < 2 {
		return strings.Join(all, "")
	}
	return strings.Join(all[:len(all)-1], ", ") + " or " + all[len(all)-1]
}

func remedy(w wait) string {
	switch w.rule {
	case rule.SelectDefault:
		return "remove the default case, and add a ticker or quit case if something else must be checked"
	case rule.StickyError:
		return "leave the loop on io.EOF, a close or a cancellation, and back off after other errors"
	case rule.DoneIgnored:
		if w.on.Kind != cycle.Closed || w.on.Asked {
			return "leave the loop then"
		}
		return "return, break to a label on the loop, or set the channel to nil"
	case rule.ClosedChan:
		return "when the receive's second result is false, leave the loop or set the channel to nil"
	case rule.AtomicPoll:
		return "block on a channel, sync.WaitGroup or sync.Cond, or call runtime.Gosched if the wait is always short"
	case rule.LockSpin:
		return "use sync.Mutex.Lock, or call runtime.Gosched if the spinlock is deliberate"
	case rule.PlainFlag:
		return "the read is also a data race, which yielding would not cure: wait on a channel or sync.WaitGroup"
	case rule.ClockPoll:
		return "use time.Sleep or a timer"
	case rule.EmptyLoop:
		return "block with select {}, or wait for a signal"
	}
	switch w.on.Kind {
	case cycle.ContextErr:
		return "receive from " + strings.TrimSuffix(w.on.Subject, "Err()") + "Done()"
	case cycle.ChanLen:
		return "block on the channel itself, or wait with sync.WaitGroup or sync.Cond"
	}
	return "wait with sync.Cond or on a channel"
}

// consequence says what the spin does to the target's scheduler.
func (u *unit) consequence(l *loop, pinned bool) string {
	const hang = "can hang the program, as nothing preempts "
	switch {
	case pinned:
		return hang + "a goroutine after procPin"
	case isNosplit(l.host):
		return hang + "a //go:nosplit function"
	case u.target.GOARCH == "wasm" || u.target.GOOS == "plan9":
		return hang + "it on " + u.target.GOOS + "/" + u.target.GOARCH
	}
	return "holds a processor until the timer preempts it"
}

func isNosplit(function ast.Node) bool {
	decl, ok := function.(*ast.FuncDecl)
	return ok && decl.Doc != nil &&
		slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return strings.TrimSpace(c.Text) == "//go:nosplit" })
}

// related lists the steps of the cycle. Each has a position in this package.
func (u *unit) related(l *loop, w wait) []analysis.RelatedInformation {
	var all []analysis.RelatedInformation
	for _, step := range w.Steps {
		entry := analysis.RelatedInformation{Pos: cmp.Or(step.Pos, l.pos), Message: describe(step)}
		if entry.Message != "" && !slices.Contains(all, entry) {
			all = append(all, entry)
		}
	}
	return append(all, analysis.RelatedInformation{Pos: l.pos, Message: "the loop goes round again, and takes the same path"})
}

func describe(step *cycle.Step) string {
	switch step.Kind {
	case cycle.Called:
		return "calls " + step.Subject + ", which returns without yielding"
	case cycle.Locked:
		return "locks " + step.Subject + ", which blocks only while another goroutine holds it"
	case cycle.ZeroSleep:
		return "time.Sleep(0) returns at once"
	case cycle.Incidental, cycle.Request:
		return "calls " + step.Subject + ", which does not wait for anything to change"
	case cycle.Default:
		return "takes the default case, as no channel is ready"
	case cycle.Closed:
		if step.Asked {
			return "finds that " + step.Subject + " is closed"
		}
		return "receives at once, as " + step.Subject + " is closed"
	case cycle.FailedRead, cycle.FailedAccept, cycle.FailedListen:
		return step.Subject + " fails at once"
	}
	if !step.Decides {
		return ""
	}
	switch step.Kind {
	case cycle.Plain:
		return "reads " + step.Subject + " without synchronisation"
	case cycle.Atomic:
		return "loads " + step.Subject + ", which has not changed"
	case cycle.Contended:
		return "fails to take " + step.Subject
	case cycle.Clock:
		return "reads the clock"
	}
	return "reads " + step.Subject + ", which has not changed"
}

// fixes returns the edit that is clearly right, if there is one.
func (u *unit) fixes(l *loop, w wait) []analysis.SuggestedFix {
	if u.driven[l.pos] == l || l.parts() == nil || u.Pkg.Path() == "runtime" || strings.HasPrefix(u.Pkg.Path(), "internal/runtime/") {
		return nil
	}
	site := repair.Loop{Source: u.Source, Host: l.host, Label: l.label, Statements: l.repeated}
	site.For, _ = l.node.(*ast.ForStmt)
	var cycles []*cycle.Cycle
	for _, other := range l.waits {
		cycles = append(cycles, other.Cycle)
	}
	var fix *analysis.SuggestedFix
	switch w.rule {
	case rule.AtomicPoll, rule.LockSpin:
		if !slices.ContainsFunc(w.Steps, func(s *cycle.Step) bool {
			return s.Kind == cycle.Plain && s.Decides && s.Exit && u.usage().Raced(s.Var, l, l.hostID())
		}) {
			fix = site.Gosched(cycles)
		}
	case rule.EmptyLoop:
		fix = site.BlockForever()
	case rule.SelectDefault:
		if w.on.Kind != cycle.Default {
			break // the default case has a test that must go on
		}
		if fix = site.LabelBreak(w.Cycle, w.on); fix == nil && len(l.waits) == 1 &&
			!slices.ContainsFunc(w.on.Channels, func(c cycle.Channel) bool { return c.Fetched && u.usage().Replaced(c.Var) }) {
			fix = site.RemoveDefault(w.Cycle, w.on)
		}
	case rule.DoneIgnored:
		if w.on.Kind == cycle.Closed {
			fix = site.LabelBreak(w.Cycle, w.on)
		}
	case rule.ClosedChan:
		// With another source of data, the others may be meant to go on.
		if !slices.ContainsFunc(others(w.on), func(c cycle.Channel) bool { return !isQuit(c) }) {
			fix = site.LabelBreak(w.Cycle, w.on)
		}
	}
	if fix == nil {
		return nil
	}
	return []analysis.SuggestedFix{*fix}
}
