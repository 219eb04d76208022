package cycles

import (
	"math"

	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/arena"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// A chain is work that each step must finish before the next can do its own.
type chain struct {
	latency float64
	through *ir.Value // the phi, or the load of what an earlier step stored
}

// chains holds a body's longest chain of each kind.
type chains struct {
	parallel chain // each UF part has its own: an ordinary reduction
	serial   chain // it passes through every part: an ordered reduction, or a value of the scalar loop
	memory   chain // per part, at the rate that the dependence's distance allows
	depth    float64
}

const (
	// settlingPasses is how many iterations are played through to find the pace of values that feed each
	// other. The second half is measured, so cycles over 1, 2 or 4 iterations come out exactly.
	settlingPasses = 8
	// maxMemoryChains bounds the dependences followed, nearest first, so that time stays linear.
	maxMemoryChains = 4
)

var never = math.Inf(-1)

func (g *graph) chains() chains {
	g.work.times = arena.Zeroed(g.work.times, len(g.nodes))
	var c chains
	c.depth = g.propagate(0, 0)
	g.followPhis(&c)
	g.followMemory(&c)
	return c
}

// propagate sets the time at which each recipe from first on has its result, given those of the phis and
// of the recipes before first. Inputs are ready at the given time. It returns the latest.
func (g *graph) propagate(first int, inputs float64) float64 {
	times, latest := g.work.times, 0.0
	for i := first; i < len(g.nodes); i++ {
		r := &g.plan.Recipes[i]
		if r.Kind.IsPhi() {
			continue
		}
		ready := inputs
		for _, operand := range r.Operands {
			if !operand.IsInput() {
				ready = max(ready, times[operand])
			}
		}
		times[i] = ready + g.nodes[i].latency
		latest = max(latest, times[i])
	}
	return latest
}

// carries reports whether a recipe is a phi whose next value the loop computes from data.
func carries(r *recipe.Recipe) bool {
	return (r.Kind == recipe.ReductionPhi || r.Kind == recipe.CarriedPhi) && len(r.Operands) == 2 && !r.Operands[1].IsInput()
}

func (g *graph) followPhis(c *chains) {
	type carried struct {
		at         int
		next, half float64
	}
	var buffer [8]carried
	phis, passes := buffer[:0], 1
	for i := range g.plan.Recipes {
		g.work.times[i] = never
		if r := &g.plan.Recipes[i]; carries(r) {
			phis = append(phis, carried{at: i})
			if r.Kind == recipe.CarriedPhi {
				passes = settlingPasses
			}
		}
	}
	if len(phis) == 0 {
		return
	}
	for pass := range passes {
		for k := range phis {
			if g.work.times[phis[k].at] = phis[k].next; pass == passes/2 {
				phis[k].half = phis[k].next
			}
		}
		g.propagate(0, never)
		for k := range phis {
			phis[k].next = max(g.work.times[g.plan.Recipes[phis[k].at].Operands[1]], 0)
		}
	}
	for _, phi := range phis {
		r := &g.plan.Recipes[phi.at]
		longest := &c.serial
		if r.Inst != nil && r.Kind == recipe.ReductionPhi && !isOrdered(r.Info.Reduction) {
			longest = &c.parallel
		}
		if latency := (phi.next - phi.half) / float64(passes-passes/2); latency > longest.latency {
			*longest = chain{latency, r.Inst}
		}
	}
}

func isOrdered(r *facts.Reduction) bool { return r == nil || r.Ordered }

// followMemory finds the slowest round trip from a store, through a later iteration's load, to the store.
func (g *graph) followMemory(c *chains) {
	var nearest [maxMemoryChains]*facts.Dependence
	dependences := g.plan.Loop.Dependences
	if len(dependences) == 0 {
		dependences = g.Carried
	}
	for i := range dependences {
		d := &dependences[i]
		for k := 0; k < len(nearest) && d != nil && d.StoreToLoad(); k++ {
			if nearest[k] == nil || d.Iterations < nearest[k].Iterations {
				nearest[k], d = d, nearest[k]
			}
		}
	}
	lanes := int64(g.plan.Lanes())
	for _, d := range nearest {
		if d == nil {
			return
		}
		load, store := g.plan.RecipeOf(d.Sink.Inst), g.plan.RecipeOf(d.Source.Inst)
		if load < 0 || store < 0 {
			continue
		}
		wait := g.core.ForwardLatency
		lanewise := g.plan.Recipes[store].Kind == recipe.ScalarizedMemory && g.plan.Recipes[load].Kind == recipe.ScalarizedMemory
		stalls := (d.Iterations%lanes != 0 || g.blocksForwarding(store)) && d.Iterations < int64(g.core.StoreBufferSteps)*lanes && !lanewise
		if stalls {
			wait += g.core.FailedForwardCycles
		} else if d.Iterations == lanes && g.keptInRegister(d, load, store) {
			wait = 0
		}
		latency := 0.0
		if stalls {
			latency = g.core.FailedForwardCycles
		}
		if path := g.path(load, store); path >= 0 {
			latency = max(latency, (wait+path)/float64(max(d.Iterations/lanes, 1)))
		}
		if latency > c.memory.latency {
			c.memory = chain{latency, d.Sink.Inst}
		}
	}
}

// blocksForwarding reports whether a recipe is a masked store of a fixed vector, which a load must wait out.
func (g *graph) blocksForwarding(store int) bool {
	return g.nodes[store].work.Opcode == targets.MaskedStore && !g.plan.VF.Scalable
}

// keptInRegister reports whether LLVM's load elimination passes the last step's store straight to the load.
func (g *graph) keptInRegister(d *facts.Dependence, load, store int) bool {
	plain := func(at int, access *facts.Access) bool {
		kind := g.plan.Recipes[at].Kind
		return access.Pattern == facts.Consecutive && !access.Conditional && !g.plan.Recipes[at].Masked &&
			(kind == recipe.WideMemory || kind == recipe.Scalar)
	}
	return g.plan.Loop.Legal && plain(load, d.Sink) && plain(store, d.Source) && d.Sink.Type == d.Source.Type
}

// path returns the latency from a load's result to the value that a store writes, or a negative number
// if the one does not feed the other.
func (g *graph) path(load, store int) float64 {
	if store <= load {
		return never
	}
	for i := range g.work.times {
		g.work.times[i] = never
	}
	g.work.times[load] = 0
	g.propagate(load+1, never)
	return g.work.times[store] - g.nodes[store].latency
}
