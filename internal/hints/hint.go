// Package hints writes plans into IR text, as loop metadata and function attributes.
//
// It edits the text in place and prints nothing anew, so every byte that a hint does not need stays.
package hints

import (
	"errors"
	"fmt"
	"math/bits"
	"slices"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/vplan"
)

// LLVM silently ignores hints above these.
const (
	maxWidth      = 64
	maxInterleave = 16
)

// A Hint is what to ask of LLVM for one loop.
type Hint struct {
	Width      int // zero leaves it to LLVM
	Interleave int
	Scalable   ir.Toggle
	Predicate  ir.Toggle
	// RegisterBits is the width that the loop's function should prefer; zero leaves it as it is.
	RegisterBits int
}

// Scalar keeps a loop as it is written.
var Scalar = Hint{Width: 1, Interleave: 1}

// For returns the hint that asks for choice, which is the plan's own or one of its candidates.
func For(plan *vplan.Plan, choice vplan.Choice) Hint {
	hint := Hint{Width: choice.VF, Interleave: choice.UF}
	if choice.RegisterBits != plan.Compiler.RegisterBits {
		hint.RegisterBits = choice.RegisterBits
	}
	if choice.Tail == costs.TailEpilogue {
		hint.Width = 0 // a width hint would drop the vector epilogue
		return hint
	}
	if choice.VF == 1 && !choice.Scalable {
		return hint
	}
	// Targets with scalable vectors may pick those, and fold the tail, unless told not to.
	scalableTarget := plan.VScale > 0 || plan.Compiler.Scalable ||
		slices.ContainsFunc(plan.Candidates, func(c vplan.Candidate) bool { return c.Scalable })
	hint.Scalable = toggle(choice.Scalable, scalableTarget)
	hint.Predicate = toggle(choice.Tail == costs.TailFold, scalableTarget || plan.Compiler.Tail == costs.TailFold)
	return hint
}

func toggle(wanted, mayBeDefault bool) ir.Toggle {
	switch {
	case wanted:
		return ir.On
	case mayBeDefault:
		return ir.Off
	}
	return ir.Unset
}

// forces reports whether the hint insists on vector code, which also lets LLVM reorder floating point.
func (h Hint) forces() bool { return h.Width > 1 || h.Scalable == ir.On || h.Predicate == ir.On }

// Check says why the hint must not be written on the loop, if it could change results or be ignored.
// The planner offers no such hint; this is a second guard, which reads the IR for itself.
func (h Hint) Check(loop *ir.Loop, verdict *legality.Result) error {
	switch {
	case h.Width != 0 && !powerOfTwoUpTo(h.Width, maxWidth):
		return fmt.Errorf("LLVM ignores a width of %d", h.Width)
	case !powerOfTwoUpTo(h.Interleave, maxInterleave):
		return fmt.Errorf("LLVM ignores an interleave count of %d", h.Interleave)
	}
	strict := slices.ContainsFunc(verdict.Reductions, func(r legality.Reduction) bool { return r.Ordered }) ||
		slices.ContainsFunc(loop.Header.Phis(), func(phi *ir.Value) bool { return accumulatesStrictly(loop, phi) })
	present := loop.Hints()
	switch {
	case strict && h.forces():
		return errors.New("it would let LLVM reorder strict floating point")
	case strict && (present.Enable == ir.On || present.Width > 1):
		return errors.New("the loop's own hints reorder strict floating point, and others would round differently")
	case h.Width == 1 && h.Interleave == 1 && !h.forces():
		return nil
	case verdict.Verdict != legality.Legal:
		return fmt.Errorf("the loop is %s", verdict.Verdict)
	case verdict.MaxSafeLanes != nil && max(h.Width, 1)*h.Interleave > *verdict.MaxSafeLanes:
		return fmt.Errorf("a dependence allows only %d lanes", *verdict.MaxSafeLanes)
	}
	return nil
}

func powerOfTwoUpTo(n, limit int) bool { return n >= 1 && n <= limit && bits.OnesCount(uint(n)) == 1 }

// accumulatesStrictly reports whether a floating-point phi feeds itself through arithmetic that may
// not be reassociated, as a strict sum or induction does.
func accumulatesStrictly(loop *ir.Loop, phi *ir.Value) bool {
	if !phi.Type.Scalar().IsFloat() {
		return false
	}
	type path struct {
		at     *ir.Value
		strict bool
	}
	seen := map[path]bool{}
	for work := []path{{at: phi}}; len(work) > 0; {
		from := work[len(work)-1]
		work = work[:len(work)-1]
		for _, user := range from.at.Users {
			if user == phi && from.strict {
				return true
			}
			next := path{user, from.strict || rounds(user) && !user.Flags.Has(ir.Reassoc)}
			if user != phi && !loop.Invariant(user) && user.Type.Scalar().IsFloat() && !seen[next] {
				seen[next] = true
				work = append(work, next)
			}
		}
	}
	return false
}

func rounds(v *ir.Value) bool {
	return v.Op.IsFloatBinary() || v.Intrinsic() == ir.IntrinsicFMulAdd || v.Intrinsic() == ir.IntrinsicFMA
}
