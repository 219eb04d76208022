package cycles

import (
	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/arena"
	"github.com/vplan/vplan/targets"
)

// registerUse counts the vector registers of a body once patterns are fused, by how they grow with UF
// and by what it costs to do without them.
type registerUse struct {
	constants  int // shared by the parts, and cheap to load again
	invariants int // shared by the parts
	carried    int // per part, for the whole loop
	stored     int // per part: all parts compute their results before any stores one
	temporary  int // at the peak; the scheduler runs the parts in turn when registers are short
}

func (g *graph) registerUse() registerUse {
	var use registerUse
	for _, input := range g.plan.Inputs {
		// Every register of a split broadcast holds the same bits, so one serves.
		switch {
		case !input.Vector || input.Start:
		case input.Origin == recipe.Constant:
			use.constants++
		default:
			use.invariants++
		}
	}

	g.work.marks = arena.Zeroed(g.work.marks, len(g.nodes))
	seen := g.work.marks
	for i := range g.plan.Recipes {
		switch r := &g.plan.Recipes[i]; r.Kind {
		case recipe.ReductionPhi:
			use.carried += g.registers(r)
			if carries(r) {
				seen[r.Operands[1]] = 1 // it takes the phi's registers
			}
		case recipe.WideInduction, recipe.RecurrencePhi:
			use.invariants += g.registers(r)
		}
	}
	live := 0
	for i := len(g.nodes) - 1; i >= 0; i-- {
		r := &g.plan.Recipes[i]
		if seen[i] > 1 {
			live -= int(seen[i] - 1)
		}
		for _, operand := range r.Operands {
			if operand.IsInput() || int(operand) >= i || seen[operand] > 0 {
				continue
			}
			count := g.heldIn(int(operand))
			seen[operand] = int32(count) + 1
			live += count
		}
		if access := g.access(r); access != nil && access.Store {
			use.stored = max(use.stored, live)
		}
		use.temporary = max(use.temporary, live)
	}
	return use
}

// heldIn returns the registers that a temporary result occupies.
func (g *graph) heldIn(i int) int {
	if r, n := &g.plan.Recipes[i], &g.nodes[i]; !n.gone && !n.operand && !r.Kind.IsPhi() {
		return g.registers(r)
	}
	return 0
}

// A shortage is what a body does about the registers that it lacks at one UF.
type shortage struct {
	reloads int  // constants and invariants that are read from memory in every step
	spills  int  // values that are stored and loaded again in every step
	carried bool // accumulators are among them
}

func (use registerUse) shortage(uf, available int) shortage {
	shared := use.constants + use.invariants
	own := use.carried*uf + use.temporary + use.stored*(uf-1)
	excess := shared + own - available
	if excess <= 0 {
		return shortage{}
	}
	s := shortage{reloads: min(excess, shared), spills: max(own-available, 0)}
	s.carried = s.spills > 0 && use.carried*uf > available-min(use.temporary, available/2)
	return s
}

// memoryPrices returns the prices of loading and storing a whole register.
func (m *Model) memoryPrices(vf recipe.VF) (load, store *targets.Price) {
	op := targets.Operation{Opcode: targets.PlainLoad, Elem: targets.I32, Lanes: uint16(m.registerBits(vf) / 32)}
	if vf.Scalable {
		op.Lanes, op.Scalable = uint16(max(m.view.GranuleBits/32, 1)), true
	}
	load = m.view.Price(op)
	op.Opcode = targets.PlainStore
	return load, m.view.Price(op)
}
