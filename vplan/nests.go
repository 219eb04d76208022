package vplan

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/costs/memory"
	"github.com/vplan/vplan/internal/analysis/alias"
	"github.com/vplan/vplan/internal/analysis/nest"
	"github.com/vplan/vplan/internal/frontend/lang"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

const (
	// usualSize stands for the bounds of a nest that nothing tells. It is no power of two, which would bring conflicts.
	usualSize = 1000
	// dependenceEffort keeps a report's search to about a millisecond a nest. Textbook nests need a fifth of it.
	dependenceEffort = 10_000
	// mostDependences is how many a nest lists.
	mostDependences = 12
)

// A nestPlan is a nest, or a loop that is in none, while its function is planned.
type nestPlan struct {
	code  *nest.Code // nil for one that a terse report only counts
	shape *nest.Shape
	size  int64
	told  bool // the size is the user's or a profile's
	// inner has the place of each innermost loop among its function's, and -1 for the other loops.
	inner []int
	entry *Nest // nil for a single loop
}

// A nestPlace is where an innermost loop is in a nest.
type nestPlace struct {
	*nestPlan
	index int
}

// readNests describes the function's nests, and the single loops whose data may be beyond the first cache.
func (w *worker) readNests(f *function, subjects []subject) (plans []*nestPlan) {
	var aliases *alias.Analysis
	places := make(map[*ir.Loop]int, len(f.inner))
	for i, loop := range f.inner {
		places[loop] = i
	}
	count := w.nests
	for _, root := range nest.Roots(f.ir) {
		if !root.Innermost() {
			count++
		}
		if root.Innermost() && !subjects[places[root]].mayLeaveCache(w.options.TripCount) {
			continue
		}
		if !root.Innermost() && w.terse && count > TerseNests && !w.bearsOnPlans(root, places, subjects) {
			plans = append(plans, &nestPlan{entry: &Nest{File: f.ir.Module.Path, Function: f.ir.Name}})
			continue
		}
		if aliases == nil {
			aliases = alias.New(w.options.Assume.Restrict)
		}
		first := root
		for !first.Innermost() {
			first = first.Children[0]
		}
		guard(&f.loops[places[first]], func() {
			p := &nestPlan{code: nest.Read(root, aliases, w.language == lang.Fortran), size: w.options.TripCount}
			p.place(places, subjects)
			plans = append(plans, p)
		})
	}
	return plans
}

// bearsOnPlans reports whether a nest could change the plan of a loop in it: by sizes that are known, or by strides.
func (w *worker) bearsOnPlans(root *ir.Loop, places map[*ir.Loop]int, subjects []subject) bool {
	if !root.Innermost() {
		return slices.ContainsFunc(root.Children, func(child *ir.Loop) bool { return w.bearsOnPlans(child, places, subjects) })
	}
	s := &subjects[places[root]]
	if s.loop == nil {
		return false
	}
	isSized := w.options.TripCount > 0 || len(w.options.Loops) > 0 || s.loop.Trip.Max > 0 && s.loop.Trip.Max < math.MaxInt32/2
	return isSized || s.loop.Features.Has(facts.SameObjectCheck) || len(s.loop.Checks.UnitStrides) > 0 || slices.ContainsFunc(s.loop.Accesses, isStrided)
}

// place sizes the nest by its heaviest loop whose count was seen, and tells its innermost loops where they are.
func (p *nestPlan) place(places map[*ir.Loop]int, subjects []subject) {
	weight := -1.0
	for _, loop := range p.code.IR {
		at, isInner := places[loop]
		if !isInner {
			at = -1
		} else if s := &subjects[at]; len(s.known.TripCounts) > 0 && s.known.Weight > weight && (s.loop == nil || s.loop.Trip.Exact == 0) {
			weight, p.size = s.known.Weight, slices.Sorted(slices.Values(s.known.TripCounts))[len(s.known.TripCounts)/2]
		}
		p.inner = append(p.inner, at)
	}
	p.told, p.size = p.size > 0, cmp.Or(p.size, usualSize)
	p.shape = p.code.Shape(float64(p.size))
	for index, at := range p.inner {
		if at >= 0 {
			subjects[at].nest = nestPlace{p, index}
		}
	}
	if len(p.inner) > 1 {
		p.describe()
	}
}

func (p *nestPlan) describe() {
	f := p.code.IR[0].Func()
	p.entry = &Nest{File: f.Module.Path, Function: f.Name, Loops: make([]NestLoop, len(p.inner)), Dependences: []NestDependence{}}
	if p.shape.Assumed {
		p.entry.Size = p.size
	}
	for i, l := range p.code.Loops {
		source := p.code.IR[i]
		p.entry.Loops[i] = NestLoop{Depth: l.Depth + 1, Header: source.Header.Name, Source: legality.Location(source.Location()), Trips: rounded(p.shape.Trips[i])}
	}
}

// finishNests adds the dependences. A worker never counts more nests than its file has.
func (w *worker) finishNests(f *function, nests []*nestPlan) {
	w.nests += len(nests)
	for _, p := range nests {
		if p.code != nil && (!w.terse || w.nests <= TerseNests) {
			guard(&f.loops[slices.Max(p.inner)], p.findDependences)
		}
	}
}

func (p *nestPlan) findDependences() {
	if obstacle := p.code.Obstacle; obstacle != nil {
		p.entry.Unanalyzed = whyUnanalyzed(obstacle)
		return
	}
	dependences, complete := p.code.Dependences(dependenceEffort)
	if !complete {
		p.entry.Unanalyzed = "it has too many accesses to compare"
		return
	}
	for _, l := range p.code.Loops[1:] {
		p.entry.Loops[l.Index].Interchange = p.code.CanSwap(l, dependences)
	}
	for _, d := range dependences {
		from, to := p.code.Sites[d.From.Index], p.code.Sites[d.To.Index]
		kind := kindOf(d, from.Pointer == nil)
		if d.Carrier() == len(d.Directions) || kind == "" || len(p.entry.Dependences) == mostDependences {
			continue
		}
		listed := NestDependence{
			Kind: kind, From: from.Inst.Text(), To: to.Inst.Text(),
			FromSource: legality.Location(from.Inst.Location()), ToSource: legality.Location(to.Inst.Location()),
		}
		for _, direction := range d.Directions {
			listed.Directions = append(listed.Directions, direction.String())
		}
		p.entry.Dependences = append(p.entry.Dependences, listed)
	}
}

// kindOf is empty for the dependences of a variable that only repeat its flow.
func kindOf(d nest.Dependence, isVariable bool) DependenceKind {
	switch flows := d.From.Writes && !d.To.Writes; {
	case isVariable && flows:
		return ValueDependence
	case isVariable:
		return ""
	case flows:
		return FlowDependence
	case d.From.Writes:
		return OutputDependence
	}
	return AntiDependence
}

func whyUnanalyzed(obstacle *ir.Value) string {
	switch {
	case obstacle.Op.IsCall():
		return "it has a call that may have effects"
	case obstacle.Op.IsTerminator():
		return "a loop in it can be left early"
	}
	return "it has an operation that must keep its place, such as a volatile or atomic one"
}

// time adds the nest's run on one machine. Searches are by innermost loop, and nil for one that was not priced.
func (p *nestPlan) time(target *targets.Target, searches []*search, widen bool) {
	if p.code == nil {
		return
	}
	predicted := memory.Predict(p.shape, &target.Core)
	t := NestTime{Target: target.Name, Footprint: wholeBytes(predicted.Footprint), Loops: make([]LoopTime, len(p.inner))}
	for i, at := range p.inner {
		traffic, trips, entries := &predicted.Loops[i], p.shape.Trips[i], p.shape.Entries[i]
		wait := traffic.Cycles()
		busy := p.roughCycles(i, traffic, &target.Core)
		planned := cycles.Overlapped(busy, wait) * trips
		compiled := planned
		if at >= 0 && searches[at] != nil {
			chosen, own := searches[at].at(widen).chosen.estimate.Waiting(0), searches[at].compiler.estimate.Waiting(wait)
			if s := searches[at]; s.supply.neverInLanes != "" {
				chosen, own = s.base.scalar.estimate.Waiting(0), s.base.scalar.estimate.Waiting(wait)
			}
			busy = p.meanRun(&chosen, i) / trips
			planned, compiled = cycles.Overlapped(busy, wait)*trips, p.meanRun(&own, i)
		}
		if t.Loops[i].Cycles = rounded(planned * entries); wait > busy {
			t.Loops[i].Bound = longestWait(traffic)
		}
		t.Cycles, t.CompilerCycles = t.Cycles+planned*entries, t.CompilerCycles+compiled*entries
	}
	t.Cycles, t.CompilerCycles = rounded(t.Cycles), rounded(t.CompilerCycles)
	p.entry.Times = append(p.entry.Times, t)
}

// meanRun is the cycles of a run of one loop. The rows of a triangle have every length, and so every remainder.
func (p *nestPlan) meanRun(e *cycles.Estimate, index int) (sum float64) {
	rows := p.shape.Spread(index, triangleCounts)
	if rows == nil {
		return e.Run(p.shape.Trips[index])
	}
	for _, count := range rows {
		sum += e.Run(float64(count))
	}
	// The spread is even, where the real runs may be mostly long or mostly short.
	middle := float64(rows[len(rows)/2])
	return sum / float64(len(rows)) * p.shape.Trips[index] / middle
}

// roughCycles prices an iteration of a body that has no plan, by its instructions and the bytes that they move.
func (p *nestPlan) roughCycles(index int, traffic *memory.Traffic, core *targets.Core) float64 {
	instructions := 0
	for _, block := range p.code.IR[index].Blocks {
		for _, inst := range block.Insts {
			if inst.Op != ir.Phi && inst.Op != ir.GEP && !inst.Intrinsic().IsMarker() {
				instructions++
			}
		}
	}
	return max(float64(instructions)/core.IssueWidth, traffic.Bytes[0]/core.Memory.Levels[0].Bandwidth)
}

// gatherNests lists the nests of the functions that were planned, whose loops have their ids.
func gatherNests(functions []*function, names map[*ir.Function]name) (nests []Nest) {
	for _, f := range functions {
		for i, n := range f.nests {
			n.entry.ID = names[f.ir].short + "#nest" + strconv.Itoa(i+1)
			for l, at := range n.inner {
				if at >= 0 {
					n.entry.Loops[l].Loop = f.loops[at].ID
				}
			}
			nests = append(nests, *n.entry)
		}
	}
	return nests
}

// KeepNests drops the nests that hold none of the report's loops, as after some were selected.
func (r *Report) KeepNests() {
	kept := make(map[[2]string]bool, len(r.Loops))
	for i := range r.Loops {
		kept[[2]string{r.Loops[i].File, r.Loops[i].ID}] = true
	}
	r.Nests = slices.DeleteFunc(slices.Clone(r.Nests), func(n Nest) bool {
		return !slices.ContainsFunc(n.Loops, func(l NestLoop) bool { return kept[[2]string{n.File, l.Loop}] })
	})
}
