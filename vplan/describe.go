package vplan

import (
	"cmp"
	"math"
	"slices"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/internal/gate"
	"github.com/vplan/vplan/regpressure"
)

// nearTie is the ratio of times within which the model cannot tell two candidates apart.
const nearTie = 1.05

// curveCounts are the trip counts of a speedup curve. Most are not round, so that remainders show.
var curveCounts = [...]int64{2, 4, 7, 12, 20, 35, 50, 100, 200, 500, 1000, 10000}

// at returns the outcome at the width that the loop's function got.
func (s *search) at(widen bool) *outcome {
	if widen && s.wide != nil {
		return s.wide
	}
	return s.base
}

// describe turns a search into the report's plan, at the width that its function got.
func (w *worker) describe(s *search, widen bool) Plan {
	out := s.at(widen)
	listed := listOptions(s, out)
	if out.contested && !out.chosen.hinted {
		// One model does not speak for this loop, so the report gives the mean over all of them.
		s.cores.average(listed)
	}
	plan := Plan{
		Target: out.view.Target.Name, VScale: out.view.VScale,
		Choice:   choiceOf(out.chosen, out),
		Hint:     out.chosen.hinted && !out.chosen.refusal.Refuses(),
		Compiler: Compiler{Choice: choiceOf(s.compiler, out), Reason: s.compiler.Reason},
	}
	if plan.Memory = s.describeMemory(out.chosen); widen {
		plan.RegisterBits = s.machine.wide.RegisterBits
	}
	if out.chosen.hinted && out.chosen.decision.VF == 0 {
		plan.Tail = costs.TailEpilogue
	}
	if plan.Hint {
		plan.Decision, plan.Regroups = out.chosen.decision, s.regroups(out)
		if w.pragmas {
			plan.Request = request(out.chosen, out.view, s.machine.own)
		}
	}
	if s.compiler.isVector() {
		plan.Compiler.Reason = s.supply.neverInLanes
	}
	if plan.Reason = reason(s, out); plan.Hint {
		plan.Reason += routes[w.language]
	}
	if gate.NeedsRepair(&s.compiler.Choice) || gate.NeedsRepair(&out.own.Choice) {
		plan.Warnings = []string{"LLVM 22's own vector code for this loop can change its result: " + cmp.Or(s.compiler.Unsafe, out.own.Unsafe)}
	}
	if s.terse {
		plan.Candidates = []Candidate{}
		return plan
	}

	plan.Candidates = make([]Candidate, len(listed))
	for i, o := range listed {
		c := &plan.Candidates[i]
		*c = w.candidate(o, out)
		c.Bounds = s.withMemory(o, c.Bounds, float64(o.Plan.Lanes()*o.UF))
		c.Best, c.Compiler = o.sameCode(out.chosen), o.sameCode(s.compiler) || o.Untouched() && s.compiler.Untouched()
		if c.Best {
			c.Choice = plan.Choice
		}
		c.NearTie = !c.Best && !o.refused && o.time < out.chosen.time*nearTie && out.chosen.time < o.time*nearTie
		if w.options.Detail && !c.Best {
			c.Lost = whyLost(s, o, out)
		}
	}
	return plan
}

// unpricedPlan is the plan of a loop that has nothing to choose from.
func (m *machine) unpricedPlan(widen bool, why string) Plan {
	scalar := Choice{VF: 1, UF: 1, Tail: costs.TailNone, RegisterBits: m.own.RegisterBits, Speedup: 1}
	plan := Plan{
		Target: m.own.Target.Name, VScale: m.own.VScale, Choice: scalar, Reason: why,
		Compiler: Compiler{Choice: scalar, Reason: why}, Candidates: []Candidate{},
	}
	if plan.RegisterBits = m.base.RegisterBits; widen {
		plan.RegisterBits = m.wide.RegisterBits
	}
	return plan
}

// listOptions returns the scalar loop, the fastest option per VF, the compiler's choice and the plan.
func listOptions(s *search, out *outcome) []*option {
	listed := append(make([]*option, 0, len(out.perVF)+3), &out.scalar)
	add := func(o *option) {
		if !o.Untouched() && !slices.ContainsFunc(listed, o.sameCode) {
			listed = append(listed, o)
		}
	}
	add(out.chosen)
	add(s.compiler)
	for i := range out.perVF {
		// Where the plan or the compiler's choice is as good, it stands for its VF.
		o := &out.perVF[i]
		if !slices.ContainsFunc(listed, func(l *option) bool {
			return l.Plan.VF == o.Plan.VF && l.Plan.View == o.Plan.View && (l.score() <= o.score() || o.refused)
		}) {
			add(o)
		}
	}
	rank := func(o *option) int {
		if o.Plan.VF.Scalable {
			return math.MaxInt16 + o.Plan.VF.Lanes
		}
		return o.Plan.VF.Lanes
	}
	slices.SortStableFunc(listed, func(a, b *option) int { return cmp.Or(rank(a)-rank(b), a.UF-b.UF) })
	return listed
}

func choiceOf(o *option, out *outcome) Choice {
	return Choice{
		VF: o.Plan.VF.Lanes, Scalable: o.Plan.VF.Scalable, UF: o.UF, Tail: o.Tail,
		RegisterBits: o.Plan.View.RegisterBits, Speedup: rounded(out.scalar.time / o.time),
	}
}

func (w *worker) candidate(o *option, out *outcome) Candidate {
	detail := w.options.Detail
	c := Candidate{
		Choice:      choiceOf(o, out),
		Unreachable: o.refused,
		Cost:        costs.Summarize(o.Plan, detail),
		Cycles:      rounded(o.estimate.PerIteration()),
		Bounds:      bounds(&o.estimate.Step, float64(o.Plan.Lanes()*o.UF)),
		Spills:      o.estimate.Spills,
		CheckCycles: rounded(o.estimate.Checks),
	}
	if o.hinted && !o.refusal.Refuses() {
		c.Decision = o.decision
	}
	if detail {
		c.Registers = regpressure.Analyze(o.Plan, true)
	} else {
		c.Registers = o.llvm.Registers(o.Plan)
	}
	if o.Untouched() {
		return c
	}
	c.BreakEven = o.estimate.BreakEven(&out.scalar.estimate)
	for _, count := range curveCounts {
		if limit := o.Plan.Loop.Trip.Max; detail && (limit == 0 || count <= limit) {
			c.Curve = append(c.Curve, Point{count, rounded(out.scalar.estimate.Time(count) / o.estimate.Time(count))})
		}
	}
	return c
}

// bounds lists a step's limits, tightest first, for a number of iterations. That differs from the step's
// own only where LLVM unrolls the scalar loop.
func bounds(step *cycles.Step, iterations float64) []Bound {
	scale := iterations / float64(step.Lanes)
	list := append(make([]Bound, 0, 4), Bound{IssueBound, "issue width", rounded(step.Issue * scale)})
	if step.Resource > 0 {
		name := "gathers"
		if step.Busiest != nil {
			name = cmp.Or(step.Busiest.Role, step.Busiest.Name)
		}
		list = append(list, Bound{ResourceBound, name, rounded(step.Resource * scale)})
	}
	if step.Latency > 0 {
		name := "latency"
		if step.Through != nil {
			name = "latency of " + step.Through.String()
		}
		list = append(list, Bound{LatencyBound, name, rounded(step.Latency * scale)})
	}
	if step.Branches > 0 {
		list = append(list, Bound{BranchBound, "mispredicted branches", rounded(step.Branches * scale)})
	}
	slices.SortStableFunc(list, func(a, b Bound) int { return cmp.Compare(b.Cycles, a.Cycles) })
	return list
}

// rounded keeps three decimals, which is more than the model knows and the same on every machine.
func rounded(x float64) float64 { return math.Round(x*1000) / 1000 }
