package vplan

import (
	"math"
	"slices"

	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/internal/analysis/nest"
	"github.com/vplan/vplan/legality/facts"
)

// This file holds what a nest shows about its innermost loop, which that loop's own analysis cannot.

const (
	onlyAtUnitStride = "its vector code runs only where a stride is 1, but the nest walks down a column"
	checksAllRows    = "its vector code never runs, as LLVM checks for an overlap over the whole of the outer loop at once"

	// farthestCarried iterations apart, a store and its load no longer hold up a scalar loop.
	farthestCarried = 8
	// mostPaired keeps the search for such pairs quick. A longer body is not bound by one chain.
	mostPaired = 64
	// triangleCounts is odd, so that the counts of a round size have different remainders.
	triangleCounts = 15
)

// workloadAt prefers the counts that a profile saw to a size. A size is a triangle's longest run, and not its only one.
func (s *subject) workloadAt(size int64) cycles.Workload {
	if counts := s.known.TripCounts; len(counts) > 0 {
		return cycles.NewWorkload(s.loop.Trip, counts...)
	}
	if p := s.nest; p.nestPlan != nil && p.size == size && p.told {
		if rows := p.shape.Spread(p.index, triangleCounts); rows != nil {
			triangle := cycles.NewWorkload(s.loop.Trip, rows...)
			triangle.Together = true
			return triangle
		}
	}
	return cycles.NewWorkload(s.loop.Trip, size)
}

func (s *subject) whyChecksFail() string {
	switch {
	case s.betsOnAColumn():
		return onlyAtUnitStride
	case s.checksRowsTogether():
		return checksAllRows
	}
	return ""
}

// betsOnAColumn reports whether a stride check is for a walk down a column, as in a[i*pitch + j] inside the loop over j.
// Reading so while writing along a row may also be a filter, out[i] += in[i*step + j], whose step is often 1.
func (s *subject) betsOnAColumn() bool {
	if len(s.loop.Checks.UnitStrides) == 0 {
		return false
	}
	var readsColumn, writesRow bool
	for _, w := range s.nest.shape.Walks {
		if w.Loop.Index != s.nest.index || w.Erratic {
			continue
		}
		along, inst := math.Abs(w.Strides[w.Loop.Depth]), s.nest.code.Sites[w.Index].Inst
		isColumn := slices.ContainsFunc(w.Strides[:w.Loop.Depth], func(outer float64) bool { return outer != 0 && math.Abs(outer) < along }) &&
			slices.ContainsFunc(s.loop.Accesses, func(a *facts.Access) bool { return a.Inst == inst && !isStrided(a) })
		if isColumn && w.Writes {
			return true
		}
		readsColumn, writesRow = readsColumn || isColumn, writesRow || w.Writes && along == w.Width
	}
	return readsColumn && !writesRow
}

// walks returns those of the loop's accesses that follow no data, or nil if it has too many.
func (s *subject) walks() map[*facts.Access]*nest.Walk {
	if len(s.loop.Accesses) > mostPaired {
		return nil
	}
	found := map[*facts.Access]*nest.Walk{}
	for i := range s.nest.shape.Walks {
		if w := &s.nest.shape.Walks[i]; w.Loop.Index == s.nest.index && !w.Erratic {
			if access := s.loop.Info(s.nest.code.Sites[w.Index].Inst).Access; access != nil {
				found[access] = w
			}
		}
	}
	return found
}

// checksRowsTogether reports whether LLVM checks two parts of one row against each other, as in a[i][j] -= a[i][k] * a[k][j].
// It lifts a range of constant length out of the loop around, where it takes in all of that loop's iterations, and the two overlap.
func (s *subject) checksRowsTogether() bool {
	shape, own := s.nest.shape, s.nest.code.Loops[s.nest.index]
	if !s.loop.Features.Has(facts.SameObjectCheck) || own.Parent == nil {
		return false
	}
	reach := func(w *nest.Walk, l *nest.Loop) float64 {
		return math.Abs(w.Strides[l.Depth]) * (shape.Trips[l.Index] - 1) / 2
	}
	lifted := func(w *nest.Walk) float64 {
		if shape.Ragged[own.Index] && w.Strides[own.Depth] != 0 {
			return 0
		}
		return reach(w, own.Parent)
	}
	walks := s.walks()
	for store, a := range walks {
		for _, b := range walks {
			// Equal steps are checked by their distance, which is not lifted.
			if !store.Store || a.Object != b.Object || a.Strides[own.Depth] == b.Strides[own.Depth] {
				continue
			}
			// The offsets are those of a middle iteration, so only a clear overlap counts.
			if gap := math.Abs(a.Offset-b.Offset) - reach(a, own) - reach(b, own); max(gap, 0) < (lifted(a)+lifted(b))/2 {
				return true
			}
		}
	}
	return false
}

// carriedThroughRows finds the loads of what was stored a few rows before, as in a[i][j] = a[i-1][j] / 2 down a column.
func (s *subject) carriedThroughRows() (found []facts.Dependence) {
	if len(s.loop.Dependences) > 0 {
		return nil
	}
	walks := s.walks()
	for _, store := range s.loop.Accesses {
		to := walks[store]
		if to == nil || !store.Store || to.Strides[to.Loop.Depth] == 0 {
			continue
		}
		for _, load := range s.loop.Accesses {
			if from := walks[load]; from != nil && !load.Store && from.Object == to.Object && from.Strides == to.Strides {
				if back := (to.Offset - from.Offset) / to.Strides[to.Loop.Depth]; back >= 1 && back < farthestCarried && back == math.Floor(back) {
					found = append(found, facts.Dependence{Source: store, Sink: load, Iterations: int64(back)})
				}
			}
		}
	}
	return found
}
