package cycles

import (
	"slices"

	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/analysis/scev"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// maxTrackedSteps bounds the search for equal steps, so that time stays linear in the accesses.
const maxTrackedSteps = 16

// foldAddresses does what strength reduction and instruction selection do to addresses. An affine one
// becomes a base, the counter and an offset; the last add of any other goes into the access. It returns
// how many pointers the loop must advance besides its counter.
func (g *graph) foldAddresses() (count pointerCount) {
	type stream struct {
		step *scev.Expr
		base *ir.Value // nil where one index serves every array of that step
	}
	var buffer [maxTrackedSteps]stream
	streams := buffer[:0]
	for i := len(g.nodes) - 1; i >= 0; i-- {
		r := &g.plan.Recipes[i]
		if g.nodes[i].gone {
			for _, operand := range r.Operands {
				g.release(operand)
			}
			continue
		}
		access := g.access(r)
		if access == nil {
			continue
		}
		pointer, computed := address(r)
		switch {
		case !computed:
		case access.Pattern == facts.Irregular || r.Kind == recipe.GatherMemory:
			g.foldIndex(int(pointer))
		case r.Kind == recipe.ScalarizedMemory && g.comesFromLanes(int(pointer)):
		default:
			g.release(pointer)
			s := stream{step: access.Step}
			if g.plan.VF.IsVector() && !g.view.ScaledVectorAddressing {
				s.base = access.Base
			}
			if !g.needsOwnPointer(access) || len(streams) == cap(streams) || slices.Contains(streams, s) {
				continue
			}
			if streams = append(streams, s); r.Kind == recipe.WideMemory {
				count.indexable++
			} else {
				count.own++
			}
		}
	}
	return count
}

// comesFromLanes reports whether an address is taken out of a vector, where strength reduction cannot follow it.
func (g *graph) comesFromLanes(pointer int) bool {
	for ; pointer >= 0; pointer = g.operand(pointer, 0) {
		r := &g.plan.Recipes[pointer]
		if r.Inst == nil || r.Inst.Op != ir.GEP {
			return false
		}
		if r.Shape == recipe.Vector || hasRole(r, recipe.Extract) {
			return true
		}
	}
	return false
}

// A pointerCount tells the pointers of consecutive accesses, for which a scalable access may use the counter, from the rest.
type pointerCount struct{ indexable, own int }

// splitsOff reports whether a load takes an issue slot of its own although an instruction has it as an operand.
func (g *graph) splitsOff(r *recipe.Recipe) bool {
	if !g.core.IndexedOperandsSplit || r.Shape != recipe.Vector && !r.Elem.IsFloat() {
		return false
	}
	access := g.access(r)
	return access != nil && (access.Pattern == facts.Irregular || access.Pattern != facts.Uniform && !g.needsOwnPointer(access))
}

// release takes one user from an operand, and drops the operand with its last.
func (g *graph) release(operand recipe.Ref) {
	if operand.IsInput() {
		return
	}
	n := &g.nodes[operand]
	r := &g.plan.Recipes[operand]
	if n.users--; n.users == 0 && !r.Kind.IsPhi() && g.access(r) == nil {
		n.gone = true
	}
}

// foldIndex makes base + index × size free where the target's accesses can compute it.
func (g *graph) foldIndex(pointer int) {
	r := &g.plan.Recipes[pointer]
	if r.Inst != nil && r.Inst.Op == ir.GEP && len(r.Inst.Args) == 2 && g.view.ScaledAddressing &&
		isScale(g.plan.Loop.IR.Func().Module.Layout.AllocSize(r.Inst.Elem)) && !hasRole(r, recipe.Extract) {
		g.nodes[pointer].price = &free
	}
}

// free is the price of an operation that leaves no instruction.
var free targets.Price

func (g *graph) needsOwnPointer(access *facts.Access) bool {
	if access.Pattern == facts.Uniform {
		return false
	}
	scaled := g.view.ScaledAddressing
	if g.plan.VF.IsVector() {
		scaled = g.view.ScaledVectorAddressing
	}
	step, constant := access.Step.AsConst()
	return !scaled || !constant || !isScale(step)
}

func isScale(bytes int64) bool { return bytes == 1 || bytes == 2 || bytes == 4 || bytes == 8 }

func hasRole(r *recipe.Recipe, role recipe.Role) bool {
	for i := range r.Ops {
		if r.Ops[i].Role == role {
			return true
		}
	}
	return false
}

// chargeCrossings adds the further turns that a recipe's registers take where they span two cache lines.
func (g *graph) chargeCrossings(into *demand, i int) {
	r := &g.plan.Recipes[i]
	first, lanes := g.access(r), g.plan.VF.Lanes
	if first == nil || len(r.Ops) == 0 || g.nodes[i].work.Opcode == 0 {
		return
	}
	if r.Kind == recipe.InterleavedMemory && first.Group != nil && !g.plan.VF.Scalable {
		first, lanes = first.Group.Members[0], lanes*first.Group.Factor
	} else if r.Kind != recipe.WideMemory && r.Kind != recipe.ReversedMemory {
		return
	}
	plain, turns := g.like(i, targets.PlainLoad, r.Elem, 0), g.core.CrossingLoadTurns
	if first.Store {
		plain.Opcode, turns = targets.PlainStore, g.core.CrossingStoreTurns
	}
	factor := lanes / g.plan.VF.Lanes
	if share := g.lineCrossings(first, factor); share > 0 {
		into.occupy(g.view.Price(plain), share*max(turns-1, 0)*float64(factor))
	}
}

// lineCrossings returns the share of a wide access's registers that span two cache lines, where it moves so many
// elements a lane. Arrays are taken to start on a line; an offset that is not a constant may be anything.
func (g *graph) lineCrossings(access *facts.Access, perLane int) float64 {
	bytes := int64(min(g.plan.Lanes()*perLane*int(access.Size), g.width/8))
	if access.Start == nil || bytes <= access.Size || g.core.CacheLineBytes == 0 {
		return 0
	}
	misaligned := 0.0
	if start := access.Start; start.Kind == scev.Sum {
		switch {
		case len(start.Ops) > 1:
			misaligned = 1 - float64(access.Size)/float64(bytes)
		case start.Const%bytes != 0:
			misaligned = 1
		}
	}
	return misaligned * min(float64(bytes)/float64(g.core.CacheLineBytes), 1)
}

// pairLoads loads neighbouring registers two at a time, where the core can.
func (g *graph) pairLoads(b *body) {
	if g.core.PairedLoadMicroOps == 0 || g.plan.VF.Scalable {
		return
	}
	for i := range g.nodes {
		if r := &g.plan.Recipes[i]; r.Kind == recipe.WideMemory && g.is(i, targets.PlainLoad) && !g.nodes[i].gone && g.bits(r.Elem) >= g.width {
			change := float64(g.registers(r))*g.core.PairedLoadMicroOps/2 - r.Ops[0].Price.MicroOps
			if g.registers(r) > 1 {
				b.part.microOps += change
			} else {
				b.pairing += change
			}
		}
	}
}
