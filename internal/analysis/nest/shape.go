package nest

import (
	"math"
	"math/bits"
	"slices"

	"github.com/vplan/vplan/internal/ir"
)

// A Shape is a nest in numbers, at some size. It serves costs, and proves nothing.
type Shape struct {
	*Nest
	// By Loop.Index: the mean iterations of a run, and the runs in one of the whole nest.
	Trips, Entries []float64
	// Ragged, also by index: the loop's count changes with each iteration of the one around it.
	Ragged []bool
	// sampledTrips has the least and the most iterations of the runs that were looked at.
	sampledTrips [][2]float64
	// Walks holds the accesses that touch memory.
	Walks []Walk
	// Assumed: some of this rests on the size given, and not only on constants.
	Assumed bool
}

// A Walk is how an access moves through its object. Distances are in bytes.
type Walk struct {
	*Access
	Object        Symbol
	Offset, Width float64
	Strides       [MaxDepth]float64 // by depth
	// Erratic: data decides its address, so it has no strides.
	Erratic bool
}

// A role says what value a size gets when nothing tells it.
type role uint8

const (
	unit   role = iota // 1, as for a stride that nothing explains
	origin             // 0: where a loop starts
	extent             // the size: where a loop ends, or the length of a row
)

const (
	// samples is how many iterations stand for a loop on which an inner bound depends. Four are within 2% on a
	// triangular matrix product.
	samples = 4
	// mostSampled keeps the samples of a deep nest to a few hundred.
	mostSampled = 4
)

// A sizer evaluates a nest's symbols.
type sizer struct {
	*Code
	shape *Shape
	size  float64
	roles []role
	// The iteration that is looked at: its loop, and its number in that and in each around it.
	loop     *Loop
	counters [MaxDepth]float64
	known    []float64 // the values of symbols since the counters were last set, or NaN
	// reached has the counters of some iteration that each loop runs, near the middle of them all.
	reached [][MaxDepth]float64
	sampled uint8 // the depths on which some count depends
}

// Shape evaluates the nest, with one size for each bound and row length that the code does not fix.
func (c *Code) Shape(size float64) *Shape {
	loops := len(c.Loops)
	z := &sizer{
		Code: c, size: size, shape: &Shape{Nest: &c.Nest, Trips: make([]float64, loops), Entries: make([]float64, loops)},
		roles: make([]role, len(c.symbols)), known: make([]float64, len(c.symbols)), reached: make([][MaxDepth]float64, loops),
	}
	z.shape.sampledTrips = slices.Repeat([][2]float64{{math.Inf(1), 0}}, loops)
	z.assignRoles()
	for i, l := range c.Loops {
		z.shape.Ragged = append(z.shape.Ragged, l.Parent != nil && z.variation(z.counts[i].left)>>l.Parent.Depth&1 != 0)
	}
	z.set(0, 0)
	z.run(c.Loops[0], 1)
	for i, entries := range z.shape.Entries {
		if z.shape.Trips[i] = max(z.shape.Trips[i], 1); entries > 0 {
			z.shape.Trips[i] /= entries
			for depth := range z.reached[i] {
				z.reached[i][depth] = math.Floor(z.reached[i][depth] / entries)
			}
		}
	}
	z.shape.Walks = make([]Walk, 0, len(c.Sites))
	for i := range c.Sites {
		if c.Sites[i].Pointer != nil {
			z.shape.Walks = append(z.shape.Walks, z.walk(c.Accesses[i], &c.Sites[i]))
		}
	}
	return z.shape
}

// Spread returns n trip counts, evenly spaced over those of a loop's runs as in a triangle. It is nil if all runs are alike.
func (s *Shape) Spread(index, n int) (counts []int64) {
	least, most := s.sampledTrips[index][0], s.sampledTrips[index][1]
	if least >= most {
		return nil
	}
	// Each sample is from the middle of its share of the runs.
	margin := (most - least) / (samples - 1) / 2
	least, most = max(least-margin, 1), most+margin
	for k := range n {
		counts = append(counts, int64(math.Round(least+(most-least)*(float64(k)+0.5)/float64(n))))
	}
	return counts
}

func (z *sizer) assignRoles() {
	var bounds func(p Poly, sign int64)
	bounds = func(p Poly, sign int64) {
		for _, t := range p.terms {
			for _, s := range t.of {
				if s < firstSize {
					continue
				}
				r := origin
				if t.factor > 0 == (sign > 0) {
					r = extent
				}
				if z.roles[s-firstSize] < r {
					z.roles[s-firstSize] = r
					for _, operand := range z.symbol(s).operands {
						bounds(operand, 2*int64(r)-3)
					}
				}
			}
		}
	}
	for _, count := range z.counts {
		bounds(count.left, 1)
		z.sampled |= z.variation(count.left) | z.variation(count.first)
	}
	for i := range z.Sites {
		site := &z.Sites[i]
		bounds(site.length, 1)
		moving := z.variation(site.address.Poly)
		for _, t := range site.address.terms {
			isBound := func(s Symbol) bool { return s >= firstSize && z.roles[s-firstSize] == extent }
			if moving&(moving-1) != 0 && t.of[0] >= firstSize && t.of[1] != 0 && !slices.ContainsFunc(t.of[:], isBound) {
				bounds(t.of[0].Poly(), 1)
			}
		}
	}
}

func (z *sizer) set(depth int, counter float64) {
	z.counters[depth] = counter
	for i := range z.known {
		z.known[i] = math.NaN()
	}
}

func (z *sizer) eval(p Poly) float64 { return p.Eval(z.value) }

func (z *sizer) value(s Symbol) float64 {
	if s.IsCounter() {
		return z.counters[s-1] + z.eval(z.counts[z.loop.At(int(s-1)).Index].first)
	}
	if value := z.known[s-firstSize]; !math.IsNaN(value) {
		return value
	}
	value := z.guess(s)
	if !(math.Abs(value) < maxFactor) {
		value = 0
	}
	z.known[s-firstSize] = value
	return value
}

func (z *sizer) guess(s Symbol) float64 {
	own := z.symbol(s)
	if own.operands != nil {
		var operands [3]float64
		for i, operand := range own.operands {
			operands[i] = z.eval(operand)
		}
		return compute(own.source, operands[0], operands[1], operands[2])
	}
	z.shape.Assumed = true
	if descriptor, dimension := z.dimensionOf(s); own.source == nil {
		return z.elementBytes(s) * z.size
	} else if descriptor != 0 {
		return z.elementBytes(s) * math.Pow(z.size, float64(dimension))
	}
	return [...]float64{unit: 1, origin: 0, extent: z.size}[z.roles[s-firstSize]]
}

// elementBytes is the length of the accesses whose addresses have a symbol, or of those through a descriptor
// that it belongs to.
func (z *sizer) elementBytes(s Symbol) float64 {
	descriptor, _ := z.dimensionOf(s)
	for i := range z.Sites {
		at := z.Sites[i].address
		bytes, isConst := z.Sites[i].length.AsConst()
		if isConst && at.object != 0 && (at.Has(s) || descriptor != 0 && z.symbol(at.object).loadedFrom.object == descriptor) {
			return float64(bytes)
		}
	}
	return 1
}

// run adds some runs of a loop, at the counters that are set, to the sums of entries and iterations.
func (z *sizer) run(l *Loop, entries float64) {
	if z.loop = l; l.Parent != nil && slices.ContainsFunc(z.counts[l.Index].guards, z.bars) {
		return
	}
	trips, count := z.size, &z.counts[l.Index]
	if count.step == 0 || z.isErratic(count.left) {
		z.shape.Assumed = true
	} else {
		trips = max(math.Ceil(z.eval(count.left)/float64(count.step)), 0) + 1
	}
	seen := &z.shape.sampledTrips[l.Index]
	seen[0], seen[1] = min(seen[0], trips), max(seen[1], trips)
	z.shape.Entries[l.Index] += entries
	z.shape.Trips[l.Index] += entries * trips
	z.counters[l.Depth] = (trips - 1) / 2
	for depth, counter := range z.counters[:l.Depth+1] {
		z.reached[l.Index][depth] += entries * counter
	}
	points := 1.0
	if z.sampled>>l.Depth&1 != 0 && l.Depth < mostSampled {
		points = min(samples, trips)
	}
	for k := 0.5; k < points && len(l.Children) > 0; k++ {
		z.set(l.Depth, math.Floor(k*trips/points))
		for _, child := range l.Children {
			z.run(child, entries*trips/points)
		}
	}
}

// bars reports whether the sizes alone decide a guard, and against its loop.
func (z *sizer) bars(g guard) bool {
	var isSized func(Poly) bool
	seen := 0
	isSized = func(p Poly) bool {
		return p.Known() && !p.any(func(s Symbol) bool {
			if s.IsCounter() {
				return false
			}
			if seen++; z.symbol(s).operands != nil && seen < maxNesting {
				return slices.ContainsFunc(z.symbol(s).operands, func(operand Poly) bool { return !isSized(operand) })
			}
			descriptor, _ := z.dimensionOf(s)
			return z.symbol(s).erratic || z.roles[s-firstSize] == unit && descriptor == 0
		})
	}
	if z.variation(g.value)&^z.sampled != 0 || !isSized(g.value) {
		return false
	}
	return z.eval(g.value) != 0 != g.taken
}

func (z *sizer) walk(a *Access, site *Site) Walk {
	at := site.address
	w := Walk{Access: a, Object: at.object, Width: 1, Erratic: at.object == 0 || z.isErratic(at.Poly) || z.symbol(at.object).erratic}
	z.loop, z.counters = a.Loop, z.reached[a.Loop.Index]
	z.set(0, z.counters[0])
	if !z.isErratic(site.length) {
		w.Width = max(z.eval(site.length), 1)
	}
	if w.Erratic {
		return w
	}
	w.Offset = z.eval(at.Poly)
	for depth := range bits.Len8(z.variation(at.Poly)) {
		z.set(depth, z.counters[depth]+1)
		w.Strides[depth] = z.eval(at.Poly) - w.Offset
		z.set(depth, z.counters[depth]-1)
	}
	return w
}

// isComputable reports whether compute knows an instruction.
func isComputable(v *ir.Value) bool {
	switch v.Intrinsic() {
	case ir.IntrinsicSMax, ir.IntrinsicSMin, ir.IntrinsicUMax, ir.IntrinsicUMin:
		return v.Type.IsInt()
	}
	switch v.Op {
	case ir.ICmp, ir.Select, ir.SExt, ir.ZExt, ir.Trunc, ir.Freeze:
		return v.Type.IsInt()
	}
	return v.Op.IsIntBinary()
}

// compute evaluates an instruction on operands that are far from the ends of their types. True is -1.
func compute(v *ir.Value, a, b, c float64) float64 {
	switch v.Intrinsic() {
	case ir.IntrinsicSMax, ir.IntrinsicUMax:
		return max(a, b)
	case ir.IntrinsicSMin, ir.IntrinsicUMin:
		return min(a, b)
	}
	switch v.Op {
	case ir.Add:
		return a + b
	case ir.Sub:
		return a - b
	case ir.Mul:
		return a * b
	case ir.Shl:
		return math.Ldexp(a, int(b))
	case ir.LShr, ir.AShr:
		return math.Floor(math.Ldexp(a, -int(b)))
	case ir.SDiv, ir.UDiv:
		return math.Trunc(a / b)
	case ir.SRem, ir.URem:
		return math.Mod(a, b)
	case ir.And:
		return float64(int64(a) & int64(b))
	case ir.Or:
		return float64(int64(a) | int64(b))
	case ir.Xor:
		return float64(int64(a) ^ int64(b))
	case ir.Select:
		if a != 0 {
			return b
		}
		return c
	case ir.ICmp:
		if compares(v.Pred, int64(a), int64(b)) {
			return -1
		}
		return 0
	case ir.ZExt:
		if v.Args[0].Type.Bits == 1 {
			return -a
		}
	}
	return a
}

func compares(predicate ir.Predicate, a, b int64) bool {
	if predicate.IsEquality() {
		return a == b == (predicate == ir.IntEQ)
	}
	if predicate.IsUnsigned() && a < 0 != (b < 0) {
		a, b = b, a
	}
	_, gap, _ := ordering(predicate, Const(a), Const(b))
	return gap.constant() >= 0
}
