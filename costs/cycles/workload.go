package cycles

import (
	"math"
	"slices"

	"github.com/vplan/vplan/legality/facts"
)

// A Workload is the trip counts over which candidates are compared.
type Workload struct {
	Counts []int64
	// Exact: the counts are met exactly. Otherwise each stands for those around it, with any remainder.
	Exact bool
	// Together: every count is met in one job, as the rows of a triangle are, so it is their sum that matters.
	Together bool
}

// unknownCounts is the spread assumed of a loop whose trip count nothing tells: long enough to be worth
// tuning, and short enough to stay in cache.
var unknownCounts = []int64{256, 1024, 4096}

const (
	// boundedSamples is how many counts stand for a loop with a small bound. Below it, every count does.
	boundedSamples = 15
	// longestCount keeps the arithmetic on counts far from overflow; nothing changes beyond it.
	longestCount = 1 << 40
)

// NewWorkload returns the counts for a loop, given what the IR says and the equally likely counts that the
// user expects, if any.
func NewWorkload(trip facts.Trip, expected ...int64) Workload {
	limit := int64(longestCount)
	if trip.Max > 0 {
		limit = min(limit, trip.Max)
	}
	switch {
	case trip.Exact > 0:
		return Workload{Counts: []int64{min(trip.Exact, limit)}, Exact: true}
	case len(expected) > 0 && expected[0] > 0:
		sorted := slices.Sorted(slices.Values(expected))
		counts := make([]int64, min(len(sorted), boundedSamples))
		for k := range counts {
			counts[k] = min(sorted[(2*k+1)*len(sorted)/(2*len(counts))], limit)
		}
		return Workload{Counts: counts, Exact: true}
	case trip.Estimate > 0:
		return Workload{Counts: []int64{min(trip.Estimate, limit)}}
	case limit >= unknownCounts[len(unknownCounts)-1]:
		return Workload{Counts: unknownCounts}
	}
	samples := min(limit, boundedSamples)
	counts := make([]int64, samples)
	for k := range counts {
		// Odd offsets keep the samples of a round bound from all being multiples of a step.
		counts[k] = (int64(k)+1)*limit/samples - int64(k*7)%(limit/samples)
	}
	return Workload{Counts: counts, Exact: true}
}

// Typical returns the workload's middle count.
func (w Workload) Typical() int64 { return w.Counts[len(w.Counts)/2] }

// Longest returns the workload's greatest count.
func (w Workload) Longest() int64 { return w.Counts[len(w.Counts)-1] }

// Over returns the mean cycles that a run takes over a workload. For counts that are alternatives the mean is geometric.
func (e *Estimate) Over(w Workload) float64 {
	if w.Together {
		sum := 0.0
		for _, count := range w.Counts {
			sum += e.withWait(e.Time(count), float64(count))
		}
		return sum / float64(len(w.Counts))
	}
	product := 1.0
	for _, count := range w.Counts {
		if w.Exact {
			product *= e.withWait(e.Time(count), float64(count))
		} else {
			product *= e.withWait(e.meanTime(count), float64(count))
		}
	}
	switch len(w.Counts) {
	case 1:
		return product
	case 3:
		return math.Cbrt(product)
	}
	return math.Pow(product, 1/float64(len(w.Counts)))
}
