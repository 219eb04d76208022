package recipe

import (
	"slices"

	"github.com/vplan/vplan/internal/facts"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/targets"
)

// finish prices the nodes that are left and copies them into the plan.
func (w *lowering) finish() {
	p := w.plan
	recipes, operands := 0, 0
	for i := range w.nodes {
		n := &w.nodes[i]
		if n.live || n.charged {
			n.place = Ref(recipes)
			recipes++
		}
		if n.live {
			operands += int(n.count)
			w.foldNegation(n)
		}
	}
	p.Recipes = make([]Recipe, 0, recipes)
	refs := make([]Ref, 0, operands+len(w.insts))
	w.renumbered = zeroed(w.renumbered, len(w.inputs))
	used := len(w.inputs) // the inputs that the plan reads are appended in order
	w.stack = w.stack[:0] // where each recipe's operations end
	var total cost
	for i := range w.nodes {
		n := &w.nodes[i]
		if !n.live && !n.charged {
			continue
		}
		r := w.recipeOf(n)
		total += cost(r.Cost)
		if r.Cost >= targets.Impossible && p.Impossible == "" {
			p.Impossible = w.whyImpossible(n)
		}
		if n.live {
			from := len(refs)
			for k, operand := range w.operands(n) {
				refs = append(refs, w.place(operand, n, k, used))
			}
			r.Operands = refs[from:len(refs):len(refs)]
			w.expand(n)
		}
		p.Recipes = append(p.Recipes, r)
		w.stack = append(w.stack, Ref(len(w.ops)))
	}
	p.Cost, p.Inputs = clamp(total), slices.Clone(w.inputs[used:])
	ops, from := slices.Clone(w.ops), Ref(0)
	for i, to := range w.stack {
		p.Recipes[i].Ops, from = ops[from:to:to], to
	}
	p.byInst = refs[len(refs):len(refs)]
	for i := range w.insts {
		p.byInst = append(p.byInst, w.placeOfInst(i))
	}
}

func (w *lowering) placeOfInst(i int) Ref {
	value := w.values[i]
	if scalar := w.scalars[i]; scalar != 0 && !w.nodes[value].live {
		value = scalar
	}
	// A narrowed result may be read only without the extension that follows it.
	if !value.IsInput() && !w.nodes[value].live && w.nodes[value].inst < 0 && w.nodes[value].op.Opcode == targets.ZExt {
		value = w.operands(&w.nodes[value])[0]
	}
	if value.IsInput() || !w.nodes[value].live {
		return none
	}
	return w.nodes[value].place
}

// place returns the plan's name for operand k of n.
func (w *lowering) place(operand Ref, n *node, k, used int) Ref {
	if !operand.IsInput() {
		return w.nodes[operand].place
	}
	if w.renumbered[operand.Input()] == 0 {
		input := w.inputs[operand.Input()]
		input.Start = true
		w.renumbered[operand.Input()] = w.input(input) + Ref(used)
	}
	placed := w.renumbered[operand.Input()]
	input := &w.inputs[used+placed.Input()]
	input.Start = input.Start && n.kind.IsPhi() && k == 0
	scalarFlag := k == 0 && n.op.Opcode == targets.Select && n.op.Form == targets.Uniform
	scalarPart := n.inst >= 0 && (w.insts[n.inst].Op == ir.GEP && n.kind == Widened || n.kind == Intrinsic && w.insts[n.inst].Intrinsic().ScalarArg(k))
	input.Vector = input.Vector || n.wants(k) == wholeVector && !scalarFlag && !scalarPart
	return placed
}

func (w *lowering) recipeOf(n *node) Recipe {
	if n.kind == ScalarSteps && n.demand >= everyLane {
		n.shape = PerLane
	}
	r := Recipe{
		Kind: n.kind, Shape: n.shape, Elem: n.elem, Masked: n.masked, Scale: n.scale,
		Cost: clamp(w.costOf(n)), Probability: float32(w.Loop.blocks[n.block].probability),
	}
	if n.inst >= 0 {
		r.Inst = w.insts[n.inst].Value
	}
	if !n.live {
		r.Kind, r.Shape, r.Masked = Bookkeeping, NoResult, false
	}
	return r
}

// costOf is what LLVM charges for a node.
func (w *lowering) costOf(n *node) cost {
	switch {
	case w.vf.Scalable && n.live && (n.shape == PerLane || n.kind == ScalarizedMemory):
		return impossible
	case n.priced:
		return n.cost
	case n.kind == Blend && n.shape == Single:
		return 0
	case n.kind == Blend:
		return cost(n.count/2) * w.vectorCost(n.op)
	case n.inst < 0:
		return w.vectorCost(n.op)
	}
	in := &w.insts[n.inst]
	switch n.kind {
	case Uniform:
		return w.plainCost(in)
	case Replicated:
		if in.info.Induction != nil && !w.decisions[n.inst].feedsAddress {
			return w.plainCost(in) // all lanes advance by one addition
		}
		return cost(w.vf.Lanes) * w.plainCost(in)
	case Widened:
		return w.widenedCost(in, n.op)
	}
	return w.vectorCost(n.op)
}

func (w *lowering) whyImpossible(n *node) string {
	if n.inst >= 0 && (n.shape == PerLane || n.kind == ScalarizedMemory || n.op.Opcode == 0) {
		return "a scalable vector cannot run lane by lane, as this needs: " + w.insts[n.inst].Text()
	}
	return "the target cannot do " + at(n.op, w.vf).String()
}

func (b *Builder) operation(op targets.Operation, role Role, count float32) Op {
	return Op{Operation: op, Role: role, Count: count, Price: b.View.Price(op)}
}

func (w *lowering) run(op targets.Operation, role Role, count float32) {
	if op.Opcode == 0 {
		return
	}
	if priced := w.operation(op, role, count); priced.Price.Cost < targets.Impossible {
		w.ops = append(w.ops, priced)
	}
}

// expand lists what the machine runs for a node.
func (w *lowering) expand(n *node) {
	lanes := float32(w.vf.Lanes)
	often := float32(1)
	if !w.vf.IsVector() || n.masked && n.wants(0) == everyLane {
		often = float32(w.Loop.blocks[n.block].probability)
	}
	w.expandOperands(n)
	switch {
	case n.inst >= 0 && w.insts[n.inst].Op == ir.GEP && n.kind != CounterStep:
		w.expandAddress(n, often)
	case n.kind == ScalarSteps:
		w.expandSteps(n)
	case n.kind == LoopBranch || n.op.Opcode == targets.Branch:
		w.run(n.op, Branch, often)
	case n.kind == CounterStep && n.op.Opcode == 0:
		w.run(of(targets.Add, targets.I64), Work, 1)
	case n.kind == EarlyExit:
		w.run(at(n.op, w.vf), Mask, 1)
		w.run(of(targets.Branch, targets.I1), Branch, 1)
	case n.kind == LibraryCall:
		w.run(of(targets.Call, n.elem), Work, 1)
	case n.wants(0) == everyLane:
		w.run(n.op, Work, lanes*often)
	case n.kind == Scalar, n.kind == Uniform, n.kind == UniformMemory, n.kind == CounterStep, n.kind == MaskLogic && n.shape == Single:
		w.run(n.op, Work, often)
	default:
		w.expandVector(n)
	}
	if w.vf.IsVector() && n.demand == wholeVector && n.kind != ReductionPhi && n.kind != MaskLogic {
		switch n.shape {
		case PerLane:
			w.run(at(of(targets.InsertAll, n.elem), w.vf), Insert, often)
		case Single:
			w.run(at(of(targets.Broadcast, n.elem), w.vf), Shuffle, 1)
		}
	}
}

// expandOperands takes the lanes out of vectors that n reads as scalars, and branches on its mask.
func (w *lowering) expandOperands(n *node) {
	if !w.vf.IsVector() {
		return
	}
	for k, operand := range w.operands(n) {
		level := n.wants(k)
		if operand.IsInput() || level == wholeVector {
			continue
		}
		source := &w.nodes[operand]
		if source.shape != Vector || source.extracted {
			continue
		}
		if level == firstLane {
			w.run(at(of(targets.Extract, source.elem), w.vf), Extract, 1)
			continue
		}
		source.extracted = true
		role := Extract
		if n.masked && k == int(n.count)-1 {
			role = Mask
		}
		w.run(at(of(targets.ExtractAll, source.elem), w.vf), role, 1)
	}
	if n.masked && n.wants(0) == everyLane && w.decisions[n.inst].predicated {
		w.run(of(targets.Branch, targets.I1), Branch, float32(w.vf.Lanes))
	}
}

func (w *lowering) expandVector(n *node) {
	role, count := Work, float32(1)
	switch n.kind {
	case Reverse, Splice:
		role = Shuffle
	case MaskLogic:
		role = Mask
	case Blend:
		count = float32(n.count / 2)
	case ReversedMemory:
		if n.masked && !w.usesVectorLength() {
			w.run(at(of(targets.Reverse, targets.I1), w.vf), Mask, 1)
		}
	case InLoopReduction, OrderedReduction, PartialReduction:
		if n.masked && !w.usesVectorLength() { // idle lanes add nothing
			w.run(at(of(targets.Select, w.elemOf(w.operands(n)[1])), w.vf), Mask, 1)
		}
	case InterleavedMemory:
		if g := w.insts[n.inst].info.Access.Group; g.Reverse {
			w.run(at(of(targets.Reverse, n.elem), w.vf), Shuffle, float32(g.Count))
		}
	}
	if n.shape == Single && n.kind == Blend {
		w.run(n.op, role, count)
		return
	}
	w.run(at(n.op, w.vf), role, count)
}

// expandSteps computes an induction from the counter. One that only makes affine addresses ends up in
// addressing modes, and one that only makes its first lane is the counter itself or one more addition.
func (w *lowering) expandSteps(n *node) {
	if n.shape != PerLane || n.elem == targets.Ptr {
		return
	}
	if !slices.ContainsFunc(w.insts[n.inst].Users, func(user *ir.Value) bool { return w.Loop.Contains(user) && !w.isAffine(user) }) {
		return
	}
	w.run(n.op, Work, float32(w.vf.Lanes-1))
}

// isAffine reports whether v is loop control, or an address that advances by a fixed step.
func (w *lowering) isAffine(v *ir.Value) bool {
	if w.insts[w.Loop.index(v)].control {
		return true
	}
	return v.Op == ir.GEP && !slices.ContainsFunc(v.Users, func(user *ir.Value) bool {
		access := w.Loop.Info(user).Access
		return user.Op != ir.GEP && (access == nil || access.Pointer != v || access.Pattern == facts.Irregular)
	})
}

// largestScale is the largest element size that addressing modes multiply an index by.
const largestScale = 8

// expandAddress adds the arithmetic of a getelementptr that an addressing mode does not absorb.
func (w *lowering) expandAddress(n *node, often float32) {
	gep := &w.insts[n.inst]
	if n.shape != Vector && w.isAffine(gep.Value) {
		return
	}
	var additions float32
	for _, index := range gep.Args[1:] {
		if !index.IsConst() {
			additions++
		}
	}
	size := w.Loop.IR.Func().Module.Layout.AllocSize(gep.Elem)
	scales := size == 1 || w.View.ScaledAddressing && (len(gep.Args) > 2 || size <= largestScale && size&(size-1) == 0)
	if additions > 0 && scales && (n.shape != Vector || gep.args[0].IsInput()) {
		additions--
	} else if n.shape == Vector {
		additions = max(additions, 1)
	}
	switch add := of(targets.Add, targets.I64); {
	case additions == 0:
	case n.shape == Vector:
		w.run(at(add, w.vf), Address, additions)
	case n.shape == PerLane:
		w.run(add, Address, additions*often*float32(w.vf.Lanes))
	default:
		w.run(add, Address, additions*often)
	}
}
