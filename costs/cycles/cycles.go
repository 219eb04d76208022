// Package cycles predicts how long a loop takes, so that the planner can tell which candidate is fastest.
//
// One step of a loop takes the longest of three bounds: its micro-ops against the issue width, its
// busiest execution resource, and the longest chain that it carries into the next step. A whole run adds
// set-up, runtime checks, the remainder and the final reduction. Data is in the first-level
// cache unless the caller gives a wait for it. The package prices what it is given and chooses nothing.
//
// It can be imported, but is no part of the Go API and may change in any release.
package cycles

import (
	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/arena"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// A Model prices the plans of one loop on one view. It is for one goroutine.
type Model struct {
	// Carried stands for the loop's own dependences where it has none that are proved. Set it before any Estimate.
	Carried []facts.Dependence

	builder *recipe.Builder
	view    *targets.View
	core    *targets.Core
	bodies  []*body
	checks  float64 // negative until it is known
	work    *Workspace
}

// A Workspace is memory that the models of one goroutine share, one after another.
type Workspace struct {
	nodes   []node
	times   []float64
	marks   []int32
	scratch []float64
	uses    arena.Arena[float64]
	bodies  arena.Arena[body]
}

// Reset takes back the memory of the models made so far. They and their estimates must not be used again.
func (w *Workspace) Reset() {
	w.uses.Reset()
	w.bodies.Reset()
}

// New returns a model of the loop that builder lowers.
func New(builder *recipe.Builder, work *Workspace) *Model {
	return &Model{builder: builder, view: builder.View, core: &builder.View.Target.Core, work: work, checks: -1}
}

// A Layout is the code that runs a loop: a main loop, perhaps a vector epilogue, and the scalar loop
// for what is left unless the main loop's tail is folded.
type Layout struct {
	Main     *recipe.Plan
	UF       int
	Epilogue *recipe.Plan
	// MinTripCount is the count below which only the scalar loop runs.
	MinTripCount int64
}

// registerBits returns the width of the registers that hold vectors of a VF. A preference for narrow ones
// does not split a wider vector, and fixed vectors may not fill a scalable register.
func (m *Model) registerBits(vf recipe.VF) int {
	switch {
	case vf.Scalable:
		return m.view.RegisterBits
	case m.view.ScalableBits > 0:
		return min(m.view.RegisterBits, m.view.LegalBits)
	}
	return m.view.LegalBits
}

func (m *Model) body(plan *recipe.Plan) *body {
	for _, b := range m.bodies {
		if b.plan == plan {
			return b
		}
	}
	b := m.lower(plan)
	m.bodies = append(m.bodies, b)
	return b
}
