package cycles

import (
	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/arena"
	"github.com/vplan/vplan/targets"
)

// narrowestBits is the smallest vector register, into which type legalization packs a mask that no comparison sizes.
const narrowestBits = 128

// resizeMasks charges for masks on a target that keeps them in vector registers. There a mask has the lane
// width of the comparison that made it, and must be packed or extended for a user of another width.
func (g *graph) resizeMasks(b *body) {
	if !g.plan.VF.IsVector() {
		return
	}
	if g.masksInRegisters() {
		g.splitMasks(b)
		return
	}
	packed := targets.Int(min(max(narrowestBits/g.plan.Lanes(), 8), 64))
	for i := range g.nodes {
		r, n := &g.plan.Recipes[i], &g.nodes[i]
		lanes := targets.Int(r.Elem.Bits())
		switch {
		case r.Shape == recipe.PerLane || r.Shape == recipe.Single || r.Kind == recipe.ScalarizedMemory || r.Kind == recipe.Predicated:
			continue
		case n.work.Opcode == targets.ICmp || n.work.Opcode == targets.FCmp:
			n.maskLanes = max(targets.Int(n.work.Elem.Bits()), targets.I8)
			continue
		case r.Elem == targets.I1:
			if lanes = g.commonMaskLanes(r, packed); g.bits(lanes) > g.width && g.isExtended(i) {
				lanes = packed
			}
			n.maskLanes = lanes
		}
		for _, operand := range r.Operands {
			if operand.IsInput() || int(operand) >= i || n.gone {
				continue
			}
			from := g.nodes[operand].maskLanes
			if from == 0 || from == lanes || g.nodes[operand].gone {
				continue
			}
			g.resizeMask(b, from, lanes)
		}
	}
}

func (g *graph) resizeMask(b *body, from, to targets.Elem) {
	resize := targets.Operation{Opcode: targets.SExt, Elem: to, From: from, Lanes: uint16(g.plan.VF.Lanes)}
	if to < from {
		resize.Opcode = targets.NarrowSigned
	}
	if to < from && from == targets.I64 {
		// Both halves of a lane are alike, so it is packed as two, for which x86 has an instruction.
		b.part.add(g.view.Price(targets.Operation{Opcode: targets.NarrowSigned, Elem: targets.I16, From: targets.I32, Lanes: 2 * resize.Lanes}), 1)
		resize.From = targets.I32
	}
	if resize.From != to {
		b.part.add(g.view.Price(resize), 1)
	}
}

// commonMaskLanes returns the lane width that all of a recipe's masks have, or else packed.
func (g *graph) commonMaskLanes(r *recipe.Recipe, packed targets.Elem) targets.Elem {
	var common targets.Elem
	for _, operand := range r.Operands {
		if operand.IsInput() || r.Kind.IsPhi() {
			continue
		}
		if lanes := g.nodes[operand].maskLanes; common == 0 {
			common = lanes
		} else if lanes != common {
			return packed
		}
	}
	if common == 0 {
		return packed
	}
	return common
}

// isExtended reports whether the next user of a mask makes integers of it. Logic on masks that span several
// registers is then done in one.
func (g *graph) isExtended(i int) bool {
	const nearby = 4
	for user := i + 1; user < min(i+1+nearby, len(g.nodes)); user++ {
		if ops := g.plan.Recipes[user].Ops; g.operand(user, 0) == i && len(ops) > 0 {
			return ops[0].Opcode == targets.ZExt || ops[0].Opcode == targets.SExt
		}
	}
	return false
}

// splitMasks charges for masks with registers of their own. One holds the lanes of several vectors, so it is joined
// from their comparisons, and shifted for each of them to read.
func (g *graph) splitMasks(b *body) {
	if g.plan.VF.Scalable || !g.view.MaskedArithmetic {
		return
	}
	g.work.marks = arena.Zeroed(g.work.marks, len(g.nodes))
	pieces := g.work.marks // into which each mask is cut
	for i := range g.nodes {
		r := &g.plan.Recipes[i]
		for _, operand := range r.Operands {
			if !operand.IsInput() && !g.nodes[i].gone && r.Elem != targets.I1 && g.plan.Recipes[operand].Elem == targets.I1 {
				pieces[operand] = max(pieces[operand], int32(g.registersOf(g.bits(r.Elem))))
			}
		}
	}
	for i, wanted := range pieces {
		if r := &g.plan.Recipes[i]; wanted > 0 && !g.nodes[i].gone && r.Shape == recipe.Vector && len(r.Ops) > 0 {
			made := int32(g.registersOf(g.bits(r.Ops[0].Elem)))
			b.part.add(g.view.Price(targets.Operation{Opcode: targets.And, Elem: targets.I1, Lanes: 16}), float64(max(made-wanted, wanted-made)))
		}
	}
}
