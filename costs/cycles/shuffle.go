package cycles

import (
	"slices"

	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/targets"
)

// The patterns here move lanes about, in ways that merge or cancel.

// fuseLanes matches scalar loads that go straight into a vector, and stores that come straight from one.
func (g *graph) fuseLanes(i int) {
	r := &g.plan.Recipes[i]
	if r.Masked {
		return
	}
	fused, transfer := targets.LoadLanes, targets.InsertAll
	if r.Inst.Op == ir.Store {
		fused, transfer = targets.StoreLanes, targets.ExtractAll
	}
	for j := range r.Ops {
		if op := r.Ops[j].Operation; op.Opcode == transfer && op.Elem == r.Elem {
			op.Opcode = fused
			g.replace(i, op)
			return
		}
	}
}

// fuseRegrouping matches an interleaved store of nothing but the members of an interleaved load of the same
// shape. Their shuffles cancel, all but one within each register.
func (g *graph) fuseRegrouping(i int) {
	store := g.nodes[i].work
	factor := int(store.Factor)
	if !g.is(i, targets.InterleavedStore) || store.Form != targets.Plain || store.Scalable || factor&(factor-1) != 0 ||
		len(g.plan.Recipes[i].Operands) != factor+1 {
		return
	}
	load := g.operand(g.operand(i, 1), 0)
	if !g.is(load, targets.InterleavedLoad) || g.nodes[load].work.Factor != store.Factor || g.nodes[load].users > int32(factor) {
		return
	}
	for n := 1; n <= factor; n++ {
		if member := g.only(i, n); member < 0 || g.plan.Recipes[member].Kind != recipe.Member || g.operand(member, 0) != load {
			return
		}
	}
	whole := targets.Operation{Opcode: targets.PlainLoad, Elem: store.Elem, Lanes: store.Lanes * uint16(factor)}
	if g.replace(load, whole) {
		whole.Opcode = targets.PlainStore
		g.replace(i, whole)
		whole.Opcode = targets.Reverse
		g.replace(g.operand(i, 1), whole)
	}
}

// fuseRepetition matches an interleaved store whose members are all one value. Each register of it is one
// permutation of that value.
func (g *graph) fuseRepetition(i int) bool {
	const widestBits = 256 // beyond it, LLVM 22 builds the registers from halves
	store, members := g.nodes[i].work, g.plan.Recipes[i].Operands
	if !g.is(i, targets.InterleavedStore) || store.Form != targets.Plain || store.Scalable || len(members) != int(store.Factor)+1 ||
		slices.ContainsFunc(members[2:], func(member recipe.Ref) bool { return member != members[1] }) {
		return false
	}
	if store.Elem == targets.I8 && store.Factor == 3 && g.bits(store.Elem) == narrowestBits {
		return false // LLVM has a fixed sequence for three registers of bytes, and uses it whatever they hold
	}
	permutation := g.permutation(store.Elem, int(store.Lanes))
	if permutation == nil || g.bits(store.Elem) > widestBits || !g.replace(i, g.like(i, targets.PlainStore, store.Elem, 0)) {
		return false
	}
	g.nodes[i].repeats, g.nodes[i].beside = int(store.Factor)-1, permutation
	return true
}

// permutation is the price of putting a vector's lanes in any order, or nil if a register takes more than one micro-op.
func (g *graph) permutation(elem targets.Elem, lanes int) *targets.Price {
	if lanes*elem.Bits() > g.width {
		return nil
	}
	if price := g.view.Price(targets.Operation{Opcode: targets.Permute, Elem: elem, Lanes: uint16(lanes)}); price.MicroOps == 1 && price.Fallback == "" {
		return price
	}
	return nil
}

// fuseMemberExtension matches a pair of fields in a register whose lanes can be permuted at once. The back end then
// sees that each need only be masked or shifted where it lies:
//
//	zext (member (interleaved.load factor=2)), to twice the width
func (g *graph) fuseMemberExtension(i int) bool {
	work, member := g.nodes[i].work, g.only(i, 0)
	load := g.operand(member, 0)
	if load < 0 || g.plan.Recipes[member].Kind != recipe.Member || g.view.WideningArithmetic || work.Opcode != targets.ZExt {
		return false
	}
	group := g.plan.Recipes[load].Ops
	if len(group) != 1 || group[0].Factor != 2 || work.Elem.Bits() != 2*work.From.Bits() {
		return false
	}
	if bits := min(g.bits(work.Elem), g.width); bits > narrowestBits && g.permutation(work.From, bits/work.From.Bits()) == nil {
		return false
	}
	g.replace(load, g.like(i, targets.PlainLoad, work.Elem, 0))
	return g.replace(i, g.like(i, targets.And, work.Elem, 0))
}

// cancelReversals matches a loop that walks all its arrays downwards, and does the same in every lane. The
// reversals after its loads and before its stores then cancel.
func (g *graph) cancelReversals() {
	stores := false
	for i := range g.plan.Recipes {
		switch r := &g.plan.Recipes[i]; {
		case g.nodes[i].gone:
		case r.Masked:
			return
		case r.Kind == recipe.ReversedMemory:
			stores = stores || r.Inst.Op == ir.Store
		case g.access(r) != nil, r.Shape == recipe.Vector && r.Kind != recipe.Reverse && r.Kind != recipe.Widened && r.Kind != recipe.Intrinsic:
			return
		}
	}
	for i := range g.plan.Recipes {
		if stores && g.plan.Recipes[i].Kind == recipe.Reverse && !g.plan.VF.Scalable {
			g.nodes[i].price = &free
		}
	}
}
