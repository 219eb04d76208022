package cycles

import (
	"cmp"

	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// A body is a plan as the machine runs it, in a form that can be priced at any UF without another walk.
type body struct {
	plan *recipe.Plan

	part    demand // once per UF part
	control demand // once per step
	// gatherCycles is the least time of one part's gathers, where the target states one per lane.
	gatherCycles float64
	mispredicts  float64 // per part
	instructions int     // as an unroller would count them
	widestBits   int     // of any vector, before it is split into registers
	groupBits    int     // of the widest interleaved group, all members together

	// partPointers is how many more pointers advance above UF 1, as an address has an index or an offset but not both.
	partPointers int
	// pairing is the change in a part's micro-ops above UF 1, where its loads pair up with the next part's.
	pairing float64

	chains    chains
	registers registerUse

	setUp, finish float64 // cycles of work before the first step and after the last
	finishLatency float64
	merge         float64 // cycles of work to add one more part's reductions into the first's
	mergeLatency  float64

	single stage // the body at UF 1, once it has been asked for
}

// unknownMissRate is the share of runs in which a branch on loaded data is mispredicted when no profile
// says better. Random data would give a half and regular data none; most real data is near the latter.
const unknownMissRate = 0.03

func (m *Model) lower(plan *recipe.Plan) *body {
	g := m.newGraph(plan)
	pointers := g.foldAddresses()
	g.fuse()
	g.foldLoads()

	b := m.work.bodies.New()
	b.plan, b.part, b.control = plan, m.newDemand(), m.newDemand()
	if g.plan.VF.Scalable && g.view.ExtendingMaskedLoads {
		b.partPointers, pointers = pointers.indexable, pointerCount{own: pointers.own}
	}
	if count := pointers.own + pointers.indexable; count > 0 {
		b.control.add(m.view.Price(targets.Operation{Opcode: targets.Add, Elem: targets.I64}), float64(count))
	}
	for i := range g.nodes {
		if !g.nodes[i].gone {
			g.charge(b, i)
		}
	}
	g.resizeMasks(b)
	g.pairLoads(b)
	b.chains = g.chains()
	if plan.VF.IsVector() {
		b.registers = g.registerUse()
	}
	g.priceEnds(b)
	return b
}

// charge adds one recipe's work to b, and notes its latency.
func (g *graph) charge(b *body, i int) {
	r, n := &g.plan.Recipes[i], &g.nodes[i]
	into := &b.part
	if r.Kind == recipe.CounterStep || r.Kind == recipe.LoopBranch {
		into = &b.control
	}
	if len(r.Ops) > 0 {
		b.instructions++
	}
	if r.Shape == recipe.Vector || r.Kind == recipe.WideMemory {
		b.widestBits = max(b.widestBits, g.bits(r.Elem))
	}
	if r.Kind == recipe.InterleavedMemory && len(r.Ops) > 0 {
		b.groupBits = max(b.groupBits, g.bits(r.Elem)*int(r.Ops[0].Factor))
	}
	if r.Kind == recipe.LoopBranch {
		into.add(g.view.Price(targets.Operation{Opcode: targets.CmpBranch, Elem: targets.I64}), 1)
		if g.plan.VF.IsVector() && !g.view.ScaledVectorAddressing && g.plan.Tail != recipe.Folded {
			// No address needs the counter, so it counts down, and its step is the comparison too.
			into.add(g.view.Price(targets.Operation{Opcode: targets.Add, Elem: targets.I64}), -1)
		}
		return
	}

	if n.merged {
		n.latency = cmp.Or(n.price, r.Ops[0].Price).Latency
		return
	}
	g.copyAddend(b, i)
	if n.price != nil {
		count := 1.0
		if n.work.Opcode.Kind() != targets.KindLane && len(r.Ops) > 0 {
			count = float64(r.Ops[0].Count)
		}
		count *= float64(1 + n.repeats)
		if (n.work.Opcode == targets.LoadZExt || n.work.Opcode == targets.LoadSExt) && g.splitsOff(r) {
			into.microOps += count * float64(g.registersOf(g.bits(n.work.Elem)))
		}
		if n.resources != nil {
			into.microOps += n.price.MicroOps * count
			into.occupy(n.resources, n.pieces*count)
		} else {
			into.add(n.price, count)
		}
		if n.beside != nil {
			into.add(n.beside, count)
		}
		n.latency = n.price.Latency
	}
	for j := range r.Ops {
		op := &r.Ops[j]
		if n.price != nil && replaced(r, op) {
			continue
		}
		count := float64(op.Count)
		into.add(op.Price, count)
		if n.operand && !g.splitsOff(r) {
			into.microOps -= op.Price.MicroOps * count
		}
		if op.Opcode == targets.Branch {
			b.mispredicts += count * g.missRate(r)
		} else if op.Role != recipe.Address {
			n.latency += op.Price.Latency
		}
		if op.Opcode == targets.Gather {
			b.gatherCycles += g.core.GatherLaneCycles * float64(g.plan.Lanes())
		}
	}
	g.chargeCrossings(into, i)
}

// replaced reports whether a fused operation does the work of op. Lane-by-lane accesses keep what
// brings them their addresses.
func replaced(r *recipe.Recipe, op *recipe.Op) bool {
	return r.Kind != recipe.ScalarizedMemory || op.Role == recipe.Work ||
		op.Elem == r.Elem && (op.Role == recipe.Insert || op.Role == recipe.Extract)
}

// missRate returns how often a branch of a recipe goes the unexpected way.
func (g *graph) missRate(r *recipe.Recipe) float64 {
	if r.Kind == recipe.EarlyExit || r.Inst == nil {
		return 0
	}
	if r.Inst.Op != ir.Br {
		if above := r.Inst.Block.Idom; len(r.Inst.Block.Preds) == 1 && above != nil {
			return profiledMissRate(above.Terminator())
		}
		return unknownMissRate
	}
	loop := g.plan.Loop
	for _, target := range r.Inst.Targets {
		if !loop.IR.Contains(target) {
			return 0 // an exit is taken once
		}
	}
	if len(r.Inst.Args) == 0 || followsCounter(loop.Loop, r.Inst.Args[0]) {
		return 0
	}
	return profiledMissRate(r.Inst)
}

// profiledMissRate takes the outcomes that a profile counted to come in no order. A predictor can then do no
// better than to expect the commoner one.
func profiledMissRate(branch *ir.Value) float64 {
	if weights := branch.BranchWeights(); len(weights) == 2 && max(weights[0], weights[1]) > 0 {
		return float64(min(weights[0], weights[1])) / (float64(weights[0]) + float64(weights[1]))
	}
	return unknownMissRate
}

// followsCounter reports whether a condition is fixed, or compares only inductions and invariants.
func followsCounter(loop *facts.Loop, condition *ir.Value) bool {
	if loop.IsInvariant(condition) {
		return true
	}
	for _, operand := range condition.Args {
		if !loop.IsInvariant(operand) && loop.Info(operand).Induction == nil {
			return false
		}
	}
	return condition.Op == ir.ICmp
}

// priceEnds prices the work around the loop: broadcasts before it, and reductions after. It counts
// only issue slots, as that work shares few resources with the loop beside it.
func (g *graph) priceEnds(b *body) {
	b.setUp = float64(b.registers.constants+2*b.registers.invariants+b.registers.carried) / g.core.IssueWidth
	if len(g.plan.Finish) == 0 && len(g.plan.Loop.Reductions) == 0 {
		return
	}
	for _, op := range g.plan.Finish {
		b.finish += op.Price.MicroOps * float64(op.Count) / g.core.IssueWidth
		b.finishLatency = max(b.finishLatency, op.Price.Latency)
	}

	for i := range g.plan.Recipes {
		if r := &g.plan.Recipes[i]; r.Kind == recipe.ReductionPhi && r.Inst != nil {
			op := targets.Operation{Opcode: targets.Add, Elem: max(r.Elem, targets.I8)}
			if r.Elem.IsFloat() {
				op.Opcode = targets.FAdd
			}
			if r.Shape == recipe.Vector {
				op.Lanes, op.Scalable = uint16(max(g.plan.VF.Lanes/int(max(r.Scale, 1)), 1)), g.plan.VF.Scalable
			}
			price := g.view.Price(op)
			b.merge += price.MicroOps / g.core.IssueWidth
			b.mergeLatency = max(b.mergeLatency, price.Latency)
		}
	}
}
