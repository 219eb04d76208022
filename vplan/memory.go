package vplan

import (
	"slices"

	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/costs/memory"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

const (
	// farSize stands for unknown bounds where a hint must also win out of cache: a column of so many rows is
	// beyond any first cache, and a square of them beyond any last.
	farSize = 4000
	// fewBytes fit any first cache, and are within a line of any CPU.
	fewBytes, narrowestLine = 8 << 10, 32
	// mostBytes keeps a guessed footprint within an int64.
	mostBytes = 1 << 60

	onlyInCache = "is faster only while the data is in cache, and the loop takes a line for each element"
)

var levelNames = [...]string{"the L1 cache", "the L2 cache", "the L3 cache", "main memory"}

// A supply is what is known of where a loop's data comes from, on one target.
type supply struct {
	// known is at the sizes that are known, and with the least data where they are not.
	known     memory.Traffic
	footprint float64
	// far is at large sizes. It is zero where they are all known, or do not matter to the choice of a plan.
	far memory.Traffic
	// neverInLanes says why the nest fails the checks of the vector code on every entry. It is empty if it does not.
	neverInLanes string
	// carried holds the stores that a later iteration loads, at distances that only the nest shows.
	carried []facts.Dependence
}

// mayLeaveCache reports whether a loop that is in no nest could wait for its data at a known count, or strides far.
func (s *subject) mayLeaveCache(tripCount int64) bool {
	if s.loop == nil {
		return false
	}
	count := s.loop.Trip.Exact
	if count == 0 {
		count = slices.Max(append([]int64{tripCount}, s.known.TripCounts...))
	}
	var bytes float64
	for _, access := range s.loop.Accesses {
		step, _ := access.Step.AsConst()
		if step >= narrowestLine || step <= -narrowestLine {
			return true
		}
		bytes += float64(max(step, -step, access.Size))
	}
	return bytes*float64(count) > fewBytes
}

func (s *search) findSupply(core *targets.Core) (found supply) {
	if p := s.nest; p.nestPlan != nil {
		found.neverInLanes, found.carried = s.whyChecksFail(), s.carriedThroughRows()
		isKnown := p.told || !p.shape.Assumed
		if isKnown || s.loop.Trip.Exact > 0 {
			shape := p.shape
			if !isKnown {
				shape = p.code.Shape(1)
			}
			predicted := memory.Predict(shape, core)
			found.known, found.footprint = predicted.Loops[p.index], predicted.Footprint
		}
		if !isKnown && slices.ContainsFunc(s.loop.Accesses, isStrided) {
			found.far = memory.Predict(p.code.Shape(farSize), core).Loops[p.index]
		}
	}
	if seen := float64(s.known.Footprint); seen > found.footprint {
		if stream := memory.Stream(seen, float64(s.workload.Typical()), core); stream.Cycles() > found.known.Cycles() {
			stream.Scattered = found.known.Scattered
			found.known, found.footprint = stream, seen
		}
	}
	return found
}

func isStrided(a *facts.Access) bool {
	return a.Pattern == facts.Strided || a.Pattern == facts.Irregular
}

// waitOf is the cycles per iteration that an option waits under some traffic. Vector code that takes a line for
// each lane hides none of its work behind that: it keeps fewer misses in flight than scalar loads do, and its
// gathers train no prefetcher.
func waitOf(o *option, traffic *memory.Traffic) float64 {
	wait := traffic.Cycles()
	if wait > 0 && traffic.Scattered && o.isVector() {
		unhindered := o.estimate.Waiting(0)
		wait += min(unhindered.PerIteration(), wait)
	}
	return wait
}

// farGain is how much faster an option is than another on data that may be out of cache, and whether that could
// differ from the gain in cache by more than coming closer to 1.
func (s *search) farGain(o, other *option) (gain float64, matters bool) {
	if !s.supply.far.Scattered {
		return 0, false
	}
	time := func(o *option) float64 {
		far := o.estimate.Waiting(waitOf(o, &s.supply.far))
		return far.Over(s.workload)
	}
	return time(other) / time(o), true
}

// needsCachedData reports whether an option's gain over another is lost where the data is out of cache.
func (s *search) needsCachedData(o, other *option) bool {
	gain, matters := s.farGain(o, other)
	return matters && gain < s.margin()
}

func longestWait(t *memory.Traffic) string {
	names := append(levelNames[:], "the TLB", "cache conflicts")
	waits := append(t.Waits[:], t.Pages, t.Conflicts)
	return names[slices.Index(waits, slices.Max(waits))]
}

// withMemory puts an option's wait for a number of iterations among its bounds.
func (s *search) withMemory(o *option, list []Bound, iterations float64) []Bound {
	wait := rounded(waitOf(o, &s.supply.known) * iterations)
	if wait == 0 {
		return list
	}
	at := slices.IndexFunc(list, func(b Bound) bool { return b.Cycles < wait })
	if at < 0 {
		at = len(list)
	}
	return slices.Insert(list, at, Bound{MemoryBound, longestWait(&s.supply.known), wait})
}

// describeMemory is nil for a loop that is not known to wait.
func (s *search) describeMemory(chosen *option) *Memory {
	traffic, core := &s.supply.known, chosen.estimate.Waiting(0)
	if rounded(traffic.Cycles()) == 0 {
		return nil
	}
	m := &Memory{
		Footprint: wholeBytes(s.supply.footprint), Bound: longestWait(traffic), Operations: s.operations(),
		Cycles: rounded(waitOf(chosen, traffic)), CoreCycles: rounded(core.PerIteration()),
	}
	for level, bytes := range traffic.Bytes {
		if rounded(bytes) > 0 {
			m.Levels = append(m.Levels, MemoryLevel{levelNames[level], rounded(bytes), s.machine.own.Target.Core.Memory.Levels[level].Bandwidth})
		}
	}
	return m
}

// operations counts a fused product and sum as two.
func (s *subject) operations() (count int) {
	for _, inst := range s.loop.Insts {
		isAddress := slices.ContainsFunc(inst.Users, func(user *ir.Value) bool { return user.Op == ir.GEP })
		switch in := inst.Intrinsic(); {
		case in == ir.IntrinsicFMA || in == ir.IntrinsicFMulAdd:
			count += 2
		case (inst.Op.IsBinary() || in.Lanewise()) && !isAddress && s.loop.Info(inst).Induction == nil:
			count++
		}
	}
	return count
}

func wholeBytes(bytes float64) int64 { return int64(min(bytes, mostBytes)) }

// waiting prices a layout with the wait that is known.
func (s *search) waiting(o *option) cycles.Estimate {
	return o.estimate.Waiting(waitOf(o, &s.supply.known))
}
