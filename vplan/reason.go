package vplan

import (
	"cmp"
	"fmt"
	"strconv"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/legality/facts"
)

const (
	notLegal          = "it is not legal"
	onlyOnRegularData = "is faster only while its branches are predictable"
)

// reason says why a plan was chosen.
func reason(s *search, out *outcome) string {
	chosen := out.chosen
	switch {
	case chosen.hinted:
		return whyHinted(s, out)
	case s.loop.Features.Has(facts.Vectorized):
		return "it is vector code already"
	case !s.legal:
		return notLegal
	case out.held != "":
		return "left to the compiler: " + out.held
	}
	var passed *option
	for i := range out.perVF {
		if o := &out.perVF[i]; o.time*s.margin() < chosen.time && (passed == nil || o.time < passed.time) {
			passed = o
		}
	}
	if passed != nil && (!passed.refused || !chosen.isVector()) {
		return "VF " + passed.Plan.VF.String() + " would be " + percent(chosen.time/passed.time) + " faster, but " + whyLost(s, passed, out)
	}
	return "left to the compiler: no hint gains " + percent(s.margin()) + " " + over(s.workload)
}

func whyHinted(s *search, out *outcome) string {
	chosen, why := out.chosen, out.held
	switch {
	case why != "":
	case chosen.time >= s.compiler.time:
		why = "the fastest within the function's register width"
	default:
		why = percent(s.compiler.time/chosen.time) + " faster than LLVM's own choice " + over(s.workload) + ": " + shortfall(s, s.compiler, chosen)
	}
	switch {
	case chosen.refusal.Refuses():
		why += ". It gets no hint: " + chosen.refusal.Why
	case s.regroups(out):
		why += ". Floating-point results may change in their last bits, as its flags allow"
	}
	return why
}

// regroups reports whether the hint may change floating-point bits. Those of a repaired loop were wrong before.
func (s *search) regroups(out *outcome) bool { return s.gate.Regroups && out.own.Unsafe == "" }

// obstacle says why a refused option cannot be had.
func (o *option) obstacle() string { return cmp.Or(o.refusal.Why, "no hint gets it from LLVM 22") }

// whyLost says why the plan was preferred to an option.
func whyLost(s *search, o *option, out *outcome) string {
	chosen := out.chosen
	switch {
	case o.time > chosen.time*nearTie:
		return percent(o.time/chosen.time) + " slower: " + shortfall(s, o, chosen)
	case out.held != "":
		return out.held
	case o.refused && s.machine.vectorBits > 0 && o.estimate.WidestBits > s.machine.vectorBits:
		return fmt.Sprintf("its vectors are wider than the %d bits allowed", s.machine.vectorBits)
	case o.refused:
		return o.obstacle()
	case o.estimate.Spills > 0:
		return fmt.Sprintf("it is %d vector registers short", o.estimate.Spills)
	case o.Plan.View.RegisterBits != chosen.Plan.View.RegisterBits && o.time < chosen.time:
		return "its function is planned for another register width"
	case o.time < chosen.time && o.time > out.scalar.time:
		return "it is slower than the scalar loop"
	case o.time < chosen.time && !o.Untouched() && !s.enters(o):
		return "no run is long enough to enter its main loop"
	case o.time < chosen.time && gain(o, &out.own) < s.marginOver(o, &out.own):
		return "it gains " + percent(out.own.time/o.time) + ", too little to be worth a hint"
	case o.time < chosen.time && needsRegularData(o, &out.own):
		return "it " + onlyOnRegularData
	case o.time < chosen.time && o.Plan.View.Target.StandsFor != "":
		return "it does worse on the cores that " + o.Plan.View.Target.Name + " stands for"
	case o.time < chosen.time:
		return "about as fast, with more code"
	}
	return "a near-tie: " + percent(o.time/chosen.time) + " slower"
}

// shortfall names the main cause for which one option is slower than another.
func shortfall(s *search, slow, fast *option) string {
	inLoop := slow.estimate.PerIteration() / fast.estimate.PerIteration()
	whole := slow.time / fast.time
	label := slow.label()
	entry := max(int64(slow.estimate.Lanes), slow.MinTripCount)
	if !slow.Untouched() && slow.Tail != costs.TailFold && s.workload.Typical() < entry {
		return label + " needs more iterations to enter its main loop"
	}
	switch {
	case inLoop*inLoop >= whole && slow.estimate.Spills > 0:
		return label + " spills vector registers"
	case inLoop*inLoop >= whole:
		return label + " is bound by " + s.withMemory(slow, bounds(&slow.estimate.Step, 1), 1)[0].Name
	case slow.Tail == costs.TailFold:
		return label + " runs idle lanes in its last step"
	case fast.Untouched() && slow.estimate.Checks > 0:
		return label + " does not earn back its runtime checks and set-up"
	}
	return label + " spends more on set-up and remainder"
}

func (o *option) label() string {
	if o.Untouched() {
		return "the scalar loop"
	}
	return "VF " + o.Plan.VF.String() + " × UF " + strconv.Itoa(o.UF)
}

func percent(ratio float64) string {
	if ratio >= 2 {
		return strconv.FormatFloat(ratio, 'f', 1, 64) + " times"
	}
	return strconv.Itoa(int((ratio-1)*100+0.5)) + "%"
}

// over describes a workload.
func over(w cycles.Workload) string {
	first := strconv.FormatInt(w.Counts[0], 10)
	switch {
	case len(w.Counts) > 1:
		return "over " + first + " to " + strconv.FormatInt(w.Longest(), 10) + " iterations"
	case w.Exact:
		return "at " + first + " iterations"
	}
	return "at about " + first + " iterations"
}
