package scev

import (
	"math"
	mathbits "math/bits"
	"slices"

	"github.com/vplan/vplan/internal/analysis/bits"
	"github.com/vplan/vplan/internal/ir"
)

const (
	// MaxSize bounds the nodes of an expression. A value that would need more is opaque.
	MaxSize = 200
	// maxUnknownSize is the bound for expressions over loaded data, which serve only to compare addresses.
	maxUnknownSize = 32
	// maxDepth bounds how far operands are followed before the loop, and through extensions.
	maxDepth = 32
)

// A Function holds what the analyses of one function's loops share. Only the latest Analysis made
// from it may be used.
type Function struct {
	// AsLLVM asks for LLVM's beliefs, which may be false: conditions that are known to fail are assumed, and
	// the latch's test always stays in the loop.
	AsLLVM bool

	bits   *bits.Analysis
	layout *ir.Layout
	values []described // by ir.Value.ID
	// Entries of values are current from stamp on, or from entryStamp on if they are outside the loop.
	stamp, entryStamp int32
	storage
	nameless map[nameless]uint64

	// These belong to the current loop.
	extensions map[extension]*Expr
	phis       map[*ir.Value]*Expr // header phis that are described
	casted     map[*ir.Value]castedInduction
	guarded    map[*Expr]span // by the expression without its constant
	assumed    map[NoWrap]bool
}

type described struct {
	expr  *Expr
	stamp int32
}

// Reset prepares to analyse the loops of fn, reusing memory. The zero Function is ready for it.
func (f *Function) Reset(fn *ir.Function, known *bits.Analysis) {
	f.bits, f.layout, f.nameless, f.lasting = known, fn.Module.Layout, emptied(f.nameless), memory{}
	if f.stamp > math.MaxInt32/2 {
		f.values, f.stamp = nil, 0
	}
	f.values = slices.Grow(f.values[:0], fn.NumValues)[:fn.NumValues] // old entries have old stamps
}

// An Analysis describes the values of one loop.
type Analysis struct {
	*Function
	// NoWraps are the conditions that its answers so far rest on.
	NoWraps []NoWrap
	// Assumes are calls of llvm.assume that run shortly before the loop.
	Assumes []*ir.Value
	// Overflowed: a constant needed more than 64 bits, so no answer can be trusted.
	Overflowed bool
	// MetDoomed: a value would be affine under a condition that is known to fail.
	MetDoomed bool
	// TooLarge: some value was left opaque because of MaxSize.
	TooLarge bool
	// MayOvershoot: a counter's last step might carry it past the end of its range, and no nsw or nuw
	// says otherwise. Its count rests on a check, on an object's bounds or on the loop being finite.
	MayOvershoot bool

	loop  *ir.Loop
	latch *ir.Block
	ones  []*ir.Value // taken to equal 1

	depth int

	orderings []ordering
	comparing bool  // inside guardedLE
	epoch     int32 // marks the spans that are current

	counting     bool
	abandoned    bool // the count grew too large to finish
	backedges    *Expr
	maxBackedges uint64
}

// Loop starts the analysis of an innermost loop with one latch, in which the given invariants equal 1.
// If guarded, it also learns from the conditions on the way to the loop, which takes most of its time.
func (f *Function) Loop(loop *ir.Loop, ones []*ir.Value, guarded bool) *Analysis {
	a := &Analysis{Function: f, loop: loop, latch: loop.Latch(), ones: ones, epoch: 1, maxBackedges: ^uint64(0)}
	a.reset()
	a.phis, a.casted, a.guarded, a.assumed = emptied(a.phis), emptied(a.casted), emptied(a.guarded), emptied(a.assumed)
	a.forgetAll()
	if guarded {
		a.findGuards()
	}
	if len(a.guarded) > 0 {
		a.forgetAll()
	}
	a.findInductions()
	return a
}

// emptied reuses a small map. Clearing a large one again and again would take quadratic time.
func emptied[K comparable, V any](m map[K]V) map[K]V {
	if m == nil || len(m) > 64 {
		return map[K]V{}
	}
	clear(m)
	return m
}

// forget drops the descriptions of the loop's values, so that they are made again with what is now known.
func (a *Analysis) forget() {
	a.stamp++
	a.epoch++
	a.extensions = emptied(a.extensions)
}

// forgetAll also drops those of values from before the loop.
func (a *Analysis) forgetAll() {
	a.forget()
	a.entryStamp = a.stamp
	for _, v := range a.ones {
		a.values[v.ID] = described{a.Const(1, v.Type.Bits), a.stamp}
	}
}

// Describes reports whether values of a type have expressions.
func (a *Analysis) Describes(t *ir.Type) bool { return t.IsInt() || t.IsPointer() }

func (a *Analysis) width(t *ir.Type) int {
	if t.IsPointer() {
		return a.layout.IndexBits(t.AddrSpace)
	}
	return t.Bits
}

// Of describes an integer or a pointer.
func (a *Analysis) Of(v *ir.Value) *Expr {
	outside := v.Block == nil || v.Block.Loop != a.loop
	if v.ID >= 0 {
		if known := a.values[v.ID]; known.stamp == a.stamp || outside && known.stamp >= a.entryStamp {
			return known.expr
		}
	}
	var e *Expr
	switch {
	case !outside:
		depth := a.depth
		a.depth = 0
		e = a.describe(v)
		a.depth = depth
	case a.depth <= maxDepth || v.Op == ir.ConstInt:
		a.depth++
		e = a.describe(v)
		a.depth--
	}
	if e != nil && e.size > MaxSize {
		e, a.TooLarge = nil, true
	}
	if e == nil || e.unknown && e.size > maxUnknownSize {
		e = a.opaque(v)
	}
	if v.ID >= 0 {
		a.values[v.ID] = described{e, a.stamp}
	}
	return e
}

// describe returns nil for a value that it cannot see through.
func (a *Analysis) describe(v *ir.Value) *Expr {
	width := a.width(v.Type)
	if a.AsLLVM {
		if e := a.staying(v); e != nil {
			return e
		}
	}
	switch v.Op {
	case ir.ConstInt:
		if c, ok := v.AsInt(); ok {
			return a.Const(c, width)
		}
	case ir.ConstNull:
		return a.Const(0, width)
	case ir.Add:
		if c, ok := v.Args[1].AsInt(); ok {
			return a.Offset(a.Of(v.Args[0]), c)
		}
		return a.Add(a.Of(v.Args[0]), a.Of(v.Args[1]))
	case ir.Sub:
		return a.Sub(a.Of(v.Args[0]), a.Of(v.Args[1]))
	case ir.Mul:
		return a.Mul(a.Of(v.Args[0]), a.Of(v.Args[1]))
	case ir.UDiv, ir.SDiv, ir.URem, ir.SRem:
		return a.describeDivision(v)
	case ir.Shl, ir.LShr, ir.AShr:
		return a.describeShift(v)
	case ir.And, ir.Or, ir.Xor:
		return a.describeLogic(v)
	case ir.Trunc:
		return a.truncate(a.Of(v.Args[0]), width)
	case ir.ZExt:
		return a.zeroExtended(v, width)
	case ir.SExt:
		return a.Extended(v.Args[0], width, true)
	case ir.BitCast, ir.PtrToInt, ir.PtrToAddr:
		if from := v.Args[0].Type; a.Describes(from) && a.plainAddress(from) {
			return a.Resize(a.Of(v.Args[0]), width, false)
		}
	case ir.GEP:
		return a.describeAddress(v, width)
	case ir.Select:
		return a.describeSelect(v)
	case ir.Phi:
		return a.describePhi(v)
	case ir.Call:
		return a.describeCall(v)
	}
	return nil
}

// staying describes the latch's test, or a select on it, in an iteration that is not the last.
func (a *Analysis) staying(v *ir.Value) *Expr {
	branch := a.latch.Terminator()
	if branch.Op != ir.Br || len(branch.Args) == 0 {
		return nil
	}
	isFalse := slices.Index(branch.Targets, a.loop.Header)
	switch test := branch.Args[0]; {
	case v == test:
		return a.Const(int64(isFalse-1), 1)
	case v.Op == ir.Select && v.Args[0] == test:
		return a.Of(v.Args[1+isFalse])
	}
	return nil
}

// plainAddress reports whether a value of type t has no bits but those that its expression describes.
func (a *Analysis) plainAddress(t *ir.Type) bool {
	return t.IsInt() || !a.layout.NonIntegral(t.AddrSpace) && a.layout.PointerBits(t.AddrSpace) == a.width(t)
}

// comparable reports whether comparing two values of a type compares their expressions.
func (a *Analysis) comparable(t *ir.Type) bool {
	return t.IsInt() || t.IsPointer() && a.layout.PointerBits(t.AddrSpace) == a.width(t)
}

func shiftAmount(v *ir.Value) (int, bool) {
	n, ok := v.Args[1].AsInt()
	return int(n), ok && n >= 0 && n < int64(min(v.Type.Bits, 63))
}

// lowBits returns e modulo 2^n.
func (a *Analysis) lowBits(e *Expr, n int) *Expr {
	if n == 0 {
		return a.Const(0, e.Bits)
	}
	if a.Fits(e, n, false) {
		return e
	}
	return a.extend(a.truncate(e, n), e.Bits, false)
}

func (a *Analysis) describeDivision(v *ir.Value) *Expr {
	x, y := a.Of(v.Args[0]), a.Of(v.Args[1])
	if (v.Op == ir.SDiv || v.Op == ir.SRem) && (!a.NonNegative(x) || !a.NonNegative(y)) {
		return nil
	}
	if v.Op == ir.UDiv || v.Op == ir.SDiv {
		return a.udiv(x, y)
	}
	if c, ok := y.AsConst(); ok && c > 0 && c&(c-1) == 0 {
		return a.lowBits(x, mathbits.TrailingZeros64(uint64(c)))
	}
	remainder := a.Sub(x, a.Mul(a.udiv(x, y), y))
	if b := a.Bounds(y); !remainder.Varies && remainder.Kind == Sum && b.UMin > 0 && x.Bits <= 64 {
		a.confine(remainder, a.span(remainder).intersect(span{0, b.UMax - 1}, x.Bits))
	}
	return remainder
}

func (a *Analysis) describeShift(v *ir.Value) *Expr {
	n, ok := shiftAmount(v)
	if !ok {
		return nil
	}
	x, inner := a.Of(v.Args[0]), v.Args[0]
	switch {
	case v.Op == ir.Shl:
		return a.Scale(x, 1<<n)
	case v.Op == ir.LShr || a.NonNegative(x):
		return a.udiv(x, a.Const(1<<n, x.Bits))
	case n == 0:
		return x
	}
	// ashr (add (shl y, m), c << n), n extends the sign of (y << (m-n)) + c.
	var added int64
	if inner.Op == ir.Add {
		if c, ok := inner.Args[1].AsInt(); ok && c&(1<<n-1) == 0 {
			added, inner = c>>n, inner.Args[0]
		}
	}
	if inner.Op == ir.Shl {
		if m, ok := shiftAmount(inner); ok && m >= n {
			narrow := a.combine(1<<(m-n), a.truncate(a.Of(inner.Args[0]), x.Bits-n), 0, nil, added)
			return a.extend(narrow, x.Bits, true)
		}
	}
	return nil
}

// disjoint reports whether the operands of an or share no bit, so that it adds them.
func (a *Analysis) disjoint(or *ir.Value) bool {
	if or.Flags.Has(ir.Disjoint) {
		return true
	}
	c, ok := or.Args[1].AsInt()
	return ok && c >= 0 && mathbits.Len64(uint64(c)) <= a.TrailingZeros(a.Of(or.Args[0]))
}

func (a *Analysis) describeLogic(v *ir.Value) *Expr {
	if v.Op == ir.Or {
		if a.disjoint(v) {
			return a.Add(a.Of(v.Args[0]), a.Of(v.Args[1]))
		}
		return nil
	}
	c, ok := v.Args[1].AsInt()
	if !ok || v.Type.Bits > 64 {
		return nil
	}
	x, pattern := a.Of(v.Args[0]), v.Args[1].Uint()
	if v.Op == ir.Xor {
		if pattern&(pattern+1) == 0 && a.Bounds(x).UMax <= pattern {
			return a.combine(-1, x, 0, nil, c)
		}
		return nil
	}
	// A run of ones from bit low up to bit high. Bits that x lacks may be missing from it.
	low, high := mathbits.TrailingZeros64(pattern), mathbits.Len64(pattern)
	if pattern == 0 || (pattern|a.bits.Known(v.Args[0]).Zero|bits.Mask(low))&bits.Mask(high) != bits.Mask(high) || low >= min(x.Bits-1, 62) {
		return nil
	}
	if low <= a.TrailingZeros(x) {
		return a.lowBits(x, high)
	}
	return a.Scale(a.lowBits(a.udiv(x, a.Const(1<<low, x.Bits)), high-low), 1<<low)
}

func (a *Analysis) describeAddress(gep *ir.Value, width int) *Expr {
	return a.Address(gep, a.Of(gep.Args[0]), func(index *ir.Value) *Expr { return a.Extended(index, width, true) })
}

// Address describes a getelementptr, given its base and a way to describe its indices in the base's
// width. It returns nil if a size is not known.
func (a *Analysis) Address(gep *ir.Value, base *Expr, describe func(index *ir.Value) *Expr) *Expr {
	t := gep.Elem
	for i, index := range gep.Args[1:] {
		if i > 0 && t.Kind == ir.StructKind {
			base, t = a.Offset(base, a.layout.FieldOffset(t, int(index.Int))), t.Fields[index.Int]
			continue
		}
		if i > 0 {
			t = t.Elem
		}
		if !a.layout.Sized(t) || a.layout.IsScalable(t) {
			return nil
		}
		if size := a.layout.AllocSize(t); index.Op == ir.ConstInt && base.Bits <= 64 {
			base = a.Offset(base, size*index.Int)
		} else {
			base = a.combine(1, base, size, describe(index), 0)
		}
	}
	return base
}

// describeSelect recognises select (icmp x, y), x + c, y + c as a minimum or maximum.
func (a *Analysis) describeSelect(v *ir.Value) *Expr {
	test := v.Args[0]
	if test.Op != ir.ICmp || test.Args[0].Type != v.Type || !v.Type.IsInt() {
		return nil
	}
	x, y := a.Of(test.Args[0]), a.Of(test.Args[1])
	yes, no := a.Of(v.Args[1]), a.Of(v.Args[2])
	if test.Pred.IsEquality() {
		if test.Pred == ir.IntNE {
			yes, no = no, yes
		}
		if y.IsConst(0) && yes.IsConst(1) && no == x {
			return a.extreme(UMax, x, yes)
		}
		return nil
	}
	if !isGreater(test.Pred) {
		x, y = y, x
	}
	kind := maxKind(test.Pred.IsSigned())
	if offset := a.Sub(yes, x); offset.Kind == Constant && offset == a.Sub(no, y) {
		return a.Add(a.extreme(kind, x, y), offset)
	}
	if offset := a.Sub(yes, y); offset.Kind == Constant && offset == a.Sub(no, x) {
		return a.Add(a.extreme(minKind(test.Pred.IsSigned()), x, y), offset)
	}
	return nil
}

func (a *Analysis) describePhi(phi *ir.Value) *Expr {
	switch {
	case phi.Block == a.loop.Header:
		return a.phis[phi]
	case a.loop.Invariant(phi):
		if leader, gap := leaderOf(phi); leader != nil {
			return a.Offset(a.Of(leader), gap)
		}
		if len(phi.Args) == 1 && phi.Args[0].Block != nil && phi.Args[0].Block.Loop != phi.Block.Loop || len(phi.Args) > 1 {
			return nil
		}
	}
	first := a.Of(phi.Args[0])
	for _, in := range phi.Args[1:] {
		if a.Of(in) != first {
			return nil
		}
	}
	return first
}

func (a *Analysis) describeCall(call *ir.Value) *Expr {
	var kind Kind
	switch call.Intrinsic() {
	case ir.IntrinsicUMin:
		kind = UMin
	case ir.IntrinsicUMax:
		kind = UMax
	case ir.IntrinsicSMin:
		kind = SMin
	case ir.IntrinsicSMax:
		kind = SMax
	case ir.IntrinsicUSubSat:
		x, y := a.Of(call.Args[0]), a.Of(call.Args[1])
		return a.Sub(x, a.extreme(UMin, x, y))
	case ir.IntrinsicExpect:
		return a.Of(call.Args[0])
	default:
		return nil
	}
	return a.extreme(kind, a.Of(call.Args[0]), a.Of(call.Args[1]))
}
