package recipe

import (
	"slices"

	"github.com/vplan/vplan/internal/analysis/bits"
	"github.com/vplan/vplan/internal/analysis/scev"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// A Loop is a loop's facts with the work that no VF changes. The loops of one function share state, so
// they are for one goroutine.
type Loop struct {
	*facts.Loop

	function *function
	insts    []inst // parallel to Insts
	inputs   []Input
	blocks   []block // parallel to IR.Blocks
	widths   map[int][]targets.Elem
	scalar   *Plan // the latest at VF 1

	// These are nil in most loops.
	unitStrides map[*ir.Value]bool
	delays      map[*ir.Value][]*facts.Recurrence // by the value that they delay
	cases       map[[2]*ir.Block][]int            // by edge: the indices in its switch's Targets
}

// An inst is an instruction with its operands resolved.
type inst struct {
	*ir.Value
	info  *facts.Info
	args  []Ref             // indices in Loop.insts, or inputs of the loop
	op    targets.Operation // as a scalar; the opcode is zero where there is none
	elem  targets.Elem      // of the result, or of the value stored
	block int32
	dead  bool // nothing needs it, at any VF
	// control: it only serves to advance an induction or to test a countable exit. LLVM charges for such
	// an instruction even where the vector loop does without it.
	control  bool
	exitTest bool
	delayed  bool // a recurrence holds its value from the iteration before
	isolated bool // a load from one address, which overlap checks part from every store
}

// Prepare does the per-loop work for innermost loops of one function, legal or not.
func Prepare(loops []*facts.Loop) []*Loop {
	if len(loops) == 0 {
		return nil
	}
	shared := newFunction(loops[0].IR.Func())
	stored, prepared := make([]Loop, len(loops)), make([]*Loop, len(loops))
	for i, known := range loops {
		l := &stored[i]
		l.Loop, l.function = known, shared
		l.weighBlocks()
		l.markUnitStrides()
		l.resolveOperands()
		l.markDead()
		if l.Legal {
			l.markControl()
			l.markDelayed()
			l.listCases()
			l.markIsolated()
			l.noteLocalArrays()
		}
		prepared[i] = l
	}
	return prepared
}

func (l *Loop) index(v *ir.Value) int { return int(l.Info(v).Index) }

func (l *Loop) blockOf(b *ir.Block) *block { return &l.blocks[l.function.blockIndex[b.ID]] }

func (l *Loop) isHeaderPhi(v *ir.Value) bool { return v.Op == ir.Phi && v.Block == l.IR.Header }

// constantKey tells constants apart well enough to count the registers that hold them.
type constantKey struct {
	typ    *ir.Type
	global *ir.Global
	bits   int64
}

func (l *Loop) resolveOperands() {
	total := 0
	for _, v := range l.Insts {
		total += len(v.Args)
	}
	f := l.function
	refs := f.refs.Take(total)[:0]
	clear(f.constants)
	l.insts, l.inputs = f.insts.Take(len(l.Insts)), f.lowering.inputs[:0]
	for i, v := range l.Insts {
		from := len(refs)
		for _, arg := range v.Args {
			refs = append(refs, l.resolve(arg))
		}
		in := &l.insts[i]
		*in = inst{Value: v, info: l.Info(v), args: refs[from:], block: l.function.blockIndex[v.Block.ID], elem: elemOf(v.Type)}
		if v.Op == ir.Store {
			in.elem = elemOf(v.Args[0].Type)
		}
		if in.op = l.operationOf(in); l.Features.Has(facts.Vectorized) {
			in.op = asWritten(v, in.op)
		}
	}
	f.lowering.inputs, l.inputs = l.inputs, f.inputs.Of(l.inputs...)
	for _, input := range l.inputs {
		if input.Value.ID >= 0 {
			l.function.inputOf[input.Value.ID] = 0
		}
	}
}

func (l *Loop) resolve(v *ir.Value) Ref {
	if l.Contains(v) {
		return Ref(l.index(v))
	}
	next := ^Ref(len(l.inputs))
	origin := Argument
	if v.ID >= 0 {
		if known := l.function.inputOf[v.ID]; known != 0 {
			return known
		}
		l.function.inputOf[v.ID] = next
		if l.isUnitStride(v) {
			origin = Constant
		} else if v.Block != nil {
			origin = Instruction
		}
	} else {
		key := constantKey{v.Type, v.Global, v.Int}
		if v.Op != ir.GlobalRef && len(v.Args) == 0 {
			origin = Constant
		}
		if known, ok := l.function.constants[key]; ok && len(v.Args) == 0 {
			return known
		}
		l.function.constants[key] = next
	}
	l.inputs = append(l.inputs, Input{Value: v, Origin: origin, Elem: elemOf(v.Type)})
	return next
}

// isUnitStride reports whether a runtime check makes v 1 in the vector loop.
func (l *Loop) isUnitStride(v *ir.Value) bool {
	return l.unitStrides != nil && (l.unitStrides[v] || isExtension(v) && l.unitStrides[v.Args[0]])
}

func (l *Loop) markUnitStrides() {
	for _, stride := range l.Checks.UnitStrides {
		if l.unitStrides == nil {
			l.unitStrides = map[*ir.Value]bool{}
		}
		l.unitStrides[stride] = true
	}
}

func (l *Loop) listCases() {
	for _, from := range l.IR.Blocks {
		if branch := from.Terminator(); branch.Op == ir.Switch {
			if l.cases == nil {
				l.cases = map[[2]*ir.Block][]int{}
			}
			for k, to := range branch.Targets {
				l.cases[[2]*ir.Block{from, to}] = append(l.cases[[2]*ir.Block{from, to}], k)
			}
		}
	}
}

func hasEffect(v *ir.Value) bool {
	return v.Op.IsTerminator() || v.Memory().Writes() || v.Op == ir.Fence
}

func (l *Loop) markDead() {
	for i := len(l.insts) - 1; i >= 0; i-- {
		in := &l.insts[i]
		in.dead = in.info.Free || !hasEffect(in.Value) && !l.isHeaderPhi(in.Value) &&
			!slices.ContainsFunc(in.Users, func(user *ir.Value) bool { return !l.Contains(user) || !l.insts[l.index(user)].dead })
	}
}

// markControl marks induction updates, exit tests, and what feeds nothing else.
func (l *Loop) markControl() {
	for _, induction := range l.Inductions {
		if l.Contains(induction.Update) {
			l.insts[l.index(induction.Update)].control = true
		}
	}
	for _, exit := range l.Exits {
		branch := exit.Block.Terminator()
		if branch.Op == ir.Br && len(branch.Args) == 1 && l.Contains(branch.Args[0]) {
			test := &l.insts[l.index(branch.Args[0])]
			test.control = true
			test.exitTest = exit.Backedges != nil && len(test.Users) == 1
		}
	}
	for i := len(l.insts) - 1; i >= 0; i-- {
		if in := &l.insts[i]; !in.control && len(in.Users) > 0 && !l.isHeaderPhi(in.Value) {
			in.control = !slices.ContainsFunc(in.Users, func(user *ir.Value) bool {
				return !l.Contains(user) || !l.insts[l.index(user)].control
			})
		}
	}
}

func (l *Loop) markDelayed() {
	for _, r := range l.Recurrences {
		if l.Contains(r.Previous) {
			if l.delays == nil {
				l.delays = map[*ir.Value][]*facts.Recurrence{}
			}
			l.insts[l.index(r.Previous)].delayed, l.delays[r.Previous] = true, append(l.delays[r.Previous], r)
		}
	}
}

// markIsolated finds the loads that can leave the vector loop. Checks of differences prove too little for that.
func (l *Loop) markIsolated() {
	if l.Features.Has(facts.SameObjectCheck) && l.isolateAll() || l.Checks.Differences || len(l.Checks.Overlaps) == 0 {
		return
	}
	stores := countStores(l.Accesses)
	parted := map[*facts.Region]int{} // from how many stores
	for _, check := range l.Checks.Overlaps {
		parted[check.A] += countStores(check.B.Accesses)
		parted[check.B] += countStores(check.A.Accesses)
	}
	for region, count := range parted {
		for _, a := range region.Accesses {
			if count >= stores && !a.Store && a.Pattern == facts.Uniform {
				l.insts[l.index(a.Inst)].isolated = true
			}
		}
	}
}

// isolateAll covers a loop in which LLVM has given up on the distances in one object. It then checks every pair there,
// even an invariant load that is proved to lie apart from the stores.
func (l *Loop) isolateAll() (found bool) {
	written := map[*ir.Value]bool{}
	for _, a := range l.Accesses {
		written[a.Base] = written[a.Base] || a.Store
	}
	for _, a := range l.Accesses {
		if !a.Store && a.Pattern == facts.Uniform && a.Base != nil && written[a.Base] {
			l.insts[l.index(a.Inst)].isolated, found = true, true
		}
	}
	return found
}

func countStores(accesses []*facts.Access) int {
	count := 0
	for _, a := range accesses {
		if a.Store {
			count++
		}
	}
	return count
}

func (l *Loop) noteLocalArrays() {
	for _, a := range l.Accesses {
		if a.Base == nil || a.Base.Op != ir.Alloca || isContiguous(a) || a.Pattern == facts.Uniform {
			continue
		}
		if l.function.indexed == nil {
			l.function.indexed = map[*ir.Value][]*Loop{}
		}
		if loops := l.function.indexed[a.Base]; len(loops) == 0 || loops[len(loops)-1] != l {
			l.function.indexed[a.Base] = append(loops, l)
		}
	}
}

// SharesLocalTable reports whether the loop accesses a local array at irregular places, and another loop
// of the function accesses that array lane by lane.
func (l *Loop) SharesLocalTable() bool {
	return slices.ContainsFunc(l.Accesses, func(a *facts.Access) bool {
		return a.Pattern == facts.Irregular && len(l.function.indexed[a.Base]) > 1
	})
}

// narrowed returns, per instruction, the element type that its demanded bits allow, or zero. It returns
// nil when nothing narrows. LLVM only undoes promotions from types that the machine lacks.
func (l *Loop) narrowed(narrowest int) []targets.Elem {
	native := func(width int) bool { return width >= narrowest && width <= 64 && width&(width-1) == 0 }
	elems, known := l.widths[narrowest]
	if known || !slices.ContainsFunc(l.Insts, func(v *ir.Value) bool { return isExtension(v) && !native(v.Args[0].Type.Bits) }) {
		return elems
	}
	if widths := l.knownBits().MinimalWidths(l.Insts, native); len(widths) > 0 {
		elems = make([]targets.Elem, len(l.insts))
		for i, v := range l.Insts {
			if width := widths[v]; width > 0 {
				elems[i] = targets.Int(width)
			}
		}
	}
	if l.widths == nil {
		l.widths = map[int][]targets.Elem{}
	}
	l.widths[narrowest] = elems
	return elems
}

func (l *Loop) knownBits() *bits.Analysis {
	if l.function.bits == nil {
		l.function.bits = bits.New(l.IR.Func())
	}
	return l.function.bits
}

func isExtension(v *ir.Value) bool { return v.Op == ir.ZExt || v.Op == ir.SExt }

// onlyUser returns the one instruction that uses v, however often, or nil.
func onlyUser(v *ir.Value) *ir.Value {
	if len(v.Users) == 0 || slices.ContainsFunc(v.Users, func(user *ir.Value) bool { return user != v.Users[0] }) {
		return nil
	}
	return v.Users[0]
}

// ExpectedTrips is the trip count that LLVM reckons with: the exact one, an estimate from a profile, or
// else a bound. It is zero when there is none.
func (l *Loop) ExpectedTrips() int64 {
	for _, count := range [...]int64{l.Trip.Exact, l.Trip.Estimate, l.Trip.Max} {
		if count > 0 && count <= largestTripCount {
			return count
		}
	}
	// A count that is a 32-bit number has a bound, however loose.
	if e := l.Trip.Backedges; e != nil && e.Kind == scev.Sum && len(e.Ops) == 1 && e.Ops[0].Kind == scev.ZExt && e.Ops[0].Ops[0].Bits <= 32 {
		return largestTripCount
	}
	return 0
}

// MaxTrips is the bound on the trip count that LLVM reckons with, or zero.
func (l *Loop) MaxTrips() int64 {
	for _, count := range [...]int64{l.Trip.Exact, l.Trip.Max} {
		if count > 0 && count <= largestTripCount {
			return count
		}
	}
	return 0
}

// largestTripCount is the most that LLVM's cost model, which counts in 32 bits, takes for known.
const largestTripCount = 1<<32 - 1
