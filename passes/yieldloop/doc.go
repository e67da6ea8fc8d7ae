// Package yieldloop defines an Analyzer that reports busy loops.
//
// # Analyzer yieldloop
//
// yieldloop: report loops that wait without yielding
//
// A loop is busy if some path round it can repeat for as long as other
// goroutines and the clock stand still, without blocking, yielding or making
// progress:
//
//	for !ready.Load() { // atomic-poll
//	}
//
// That includes a loop whose blocking operation has stopped blocking:
//
//	for { // done-ignored
//		select {
//		case job := <-jobs:
//			job()
//		case <-ctx.Done():
//			break // leaves only the select
//		}
//	}
//
// Paths are followed through small functions, in any package. A call that
// cannot be followed counts as a yield. Compare-and-swap retries, bounded
// loops, drains and computations that poll for cancellation are not reported.
//
// The rules are select-default, sticky-error, done-ignored, closed-chan,
// atomic-poll, state-poll, lock-spin, plain-flag, empty-loop and clock-poll.
// To accept a deliberate spin, write on or above its line:
//
//	//escape:ignore RULE reason
package yieldloop
