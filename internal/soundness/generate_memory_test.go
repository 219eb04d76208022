package soundness

import (
	"fmt"
	"slices"
	"strings"
)

// An array is a pointer parameter or a global.
type array struct {
	base    operand
	kind    kind
	noAlias bool
	// readable is the size of a global, or the dereferenceable bytes of a parameter, or zero.
	readable int
	packed   bool // its accesses are not aligned, and may be at any byte offset
	mixed    bool // it is also accessed as other types
	home     indexing
	walker   *variable // a pointer that advances through it, once there is one
}

func (a *array) isGlobal() bool { return a.base.name[0] == '@' }

func (a *array) align() int {
	switch {
	case a.packed:
		return 1
	case a.mixed:
		return 8
	}
	return a.kind.bytes()
}

// declare writes the array's global, if it is one, and returns its parameter.
func (a *array) declare(text *strings.Builder) string {
	if a.isGlobal() {
		fmt.Fprintf(text, "%s = global [%d x i8] zeroinitializer, align 8\n", a.base.name, a.readable)
		return "ptr %unused." + a.base.name[1:]
	}
	param := "ptr"
	if a.noAlias {
		param += " noalias"
	}
	if a.readable > 0 {
		param += fmt.Sprintf(" align %d dereferenceable(%d)", a.align(), a.readable)
	}
	return param + " " + a.base.name
}

// An indexing is a way to go from the counter to an index. Accesses of one array mostly share theirs
// and differ in a constant, which gives dependences at short distances, and interleave groups.
type indexing struct {
	form   indexForm
	scale  int
	flags  string
	extend string
	narrow kind
}

type indexForm int

const (
	wideAffine     indexForm = iota // ext(i) × scale + offset
	narrowAffine                    // ext(i × scale + offset)
	truncated                       // ext(trunc(i) × scale + offset), which may wrap
	symbolicStride                  // ext(i) × s + offset
	symbolicOffset                  // ext(i) × scale + m + offset
	scrambled                       // masked, halved or the like
	fixed                           // the same in every iteration
	indirect                        // read from memory
	walking                         // by a pointer of its own
)

func (g *generator) chooseIndexing() indexing {
	if g.theme != memoryTheme && g.choose.chance(65) {
		return indexing{wideAffine, 1, "", "sext", i8}
	}
	return indexing{
		form: oneOf(g.choose, wideAffine, wideAffine, wideAffine, wideAffine, wideAffine, wideAffine, narrowAffine, narrowAffine,
			truncated, symbolicStride, symbolicOffset, scrambled, fixed, indirect, walking, walking),
		scale:  oneOf(g.choose, 1, 1, 1, 1, -1, -1, 2, 2, 3, 4, -2, -3),
		flags:  oneOf(g.choose, "", " nsw", " nsw"),
		extend: oneOf(g.choose, "sext", "zext"),
		narrow: oneOf(g.choose, i8, i8, i16, i32),
	}
}

func (g *generator) chooseArrays() {
	usual := g.anyKind()
	for _, name := range []string{"a", "b", "c"} {
		a := &array{base: operand{ptr, "%" + name}, kind: usual, noAlias: g.choose.chance(45), home: g.chooseIndexing()}
		if g.choose.chance(35) {
			a.kind = g.anyKind()
		}
		a.packed, a.mixed = g.choose.chance(10), !g.typed && g.choose.chance(12)
		if c := g.counter; c.trips > 0 && (g.theme == searchTheme || g.choose.chance(60)) {
			// About as much as the loop reads, so that being off by one shows.
			last := max(c.start, c.start+c.step*(c.trips-1)) * max(1, a.home.scale)
			a.readable = max(1, last+oneOf(g.choose, 1, 1, 2, 4, 9, 9, 0, -3)) * a.kind.bytes()
			if g.choose.chance(15) {
				a.base.name, a.noAlias = "@"+name, false
			}
		}
		g.arrays = append(g.arrays, a)
	}
}

func (g *generator) gepFlags() string {
	return oneOf(g.choose, "", " inbounds", " inbounds", " inbounds", " nusw")
}

func (g *generator) affine(x operand, scale, offset int, flags string) operand {
	switch {
	case scale == 2 && offset == 1 && g.choose.chance(50):
		return g.binary("or disjoint", g.binary("shl"+flags, x, constant(x.kind, 1)), constant(x.kind, 1))
	case scale == -1:
		return g.binary("sub"+flags, constant(x.kind, offset), x)
	case scale != 1:
		x = g.binary("mul"+flags, x, constant(x.kind, scale))
	}
	if offset != 0 {
		x = g.binary("add"+flags, x, constant(x.kind, offset))
	}
	return x
}

func (g *generator) index(how indexing, offset int) operand {
	i := g.counter.operand
	wide := func(x operand) operand { return g.resize(x, i64, how.extend) }
	switch how.form {
	case narrowAffine:
		return wide(g.affine(i, how.scale, offset, how.flags))
	case truncated:
		return wide(g.affine(g.resize(i, how.narrow, how.extend), how.scale, offset, ""))
	case symbolicStride:
		stride := g.beforeLoop(func() operand { return wide(g.resize(operand{i64, "%s"}, oneOf(g.choose, i64, i64, i32), "")) })
		return g.affine(g.binary("mul"+how.flags, wide(i), stride), 1, offset, how.flags)
	case symbolicOffset:
		shift := operand{i64, oneOf(g.choose, "%m", "%m", "%n", "0")}
		return g.binary("add"+how.flags, g.affine(wide(i), how.scale, offset, how.flags), shift)
	case scrambled:
		op := oneOf(g.choose, "and", "and", "lshr", "urem", "xor", "or", "udiv", "sdiv")
		return wide(g.binary(op, g.affine(i, 1, offset, ""), constant(i.kind, oneOf(g.choose, 7, 1, 3, 2, 6))))
	case fixed:
		return oneOf(g.choose, constant(i64, offset), constant(i64, 20+offset), operand{i64, "%m"})
	case indirect:
		source := g.arrays[2]
		at := g.emit(ptr, "getelementptr %s, %s, %s", source.kind, source.base, wide(i))
		return wide(g.binary("and", g.convert(g.loadFrom(source, source.kind, at), i8), constant(i8, oneOf(g.choose, 7, 63))))
	}
	return g.affine(wide(i), how.scale, offset, how.flags)
}

// address returns a pointer into an array, and the type to access there.
func (g *generator) address(a *array) (operand, kind) {
	how, k, base := a.home, a.kind, a.base
	if g.choose.chance(12) {
		how = g.chooseIndexing()
	}
	offset := oneOf(g.choose, 0, 0, 0, 0, 0, 1, 1, 2, 3, -1, -2, 4, 5, 8, -4, 17)
	if g.theme == searchTheme || g.theme == controlTheme && g.choose.chance(50) {
		offset = oneOf(g.choose, 0, 0, 0, 1)
	}
	if other := oneOf(g.choose, g.arrays...); other.kind == k && other.align() >= a.align() && g.choose.chance(4) {
		base = g.selectOf(g.compare("icmp ne", g.binary("and", g.counter.operand, constant(g.counter.kind, 2)), constant(i8, 0)), base, other.base)
	}
	indexed := k
	if a.mixed && g.choose.chance(50) {
		if k = g.anyKind(); a.packed && g.choose.chance(50) || k.bytes() > indexed.bytes() && !a.packed {
			indexed = k
		}
	}
	var at operand
	if how.form == walking && indexed == a.kind {
		at = g.emit(ptr, "getelementptr%s %s, %s, i64 %d", g.gepFlags(), indexed, g.walker(a).phi, offset)
	} else if how.form == wideAffine && how.scale > 1 && offset >= 0 && offset < how.scale && g.choose.chance(50) {
		row := g.resize(g.counter.operand, i64, how.extend)
		at = g.emit(ptr, "getelementptr%s [%d x %s], %s, %s, i32 %d", g.gepFlags(), how.scale, indexed, base, row, offset)
	} else {
		at = g.emit(ptr, "getelementptr%s %s, %s, %s", g.gepFlags(), indexed, base, g.index(how, offset))
	}
	if a.packed && g.choose.chance(40) {
		at = g.emit(ptr, "getelementptr i8, %s, i64 %d", at, oneOf(g.choose, 1, -1, 2, 3, 6))
	}
	return at, k
}

// walker returns the array's pointer induction. Branches that are being written do not know of it, so
// it is kept apart until the loop's end; see advanceWalkers.
func (g *generator) walker(a *array) *variable {
	if a.walker == nil {
		a.walker = &variable{phi: operand{ptr, g.fresh("%walk")}, start: a.base}
	}
	return a.walker
}

func (g *generator) advanceWalkers() {
	for _, a := range g.arrays {
		if w := a.walker; w != nil {
			step := oneOf(g.choose, fmt.Sprint(a.home.scale), fmt.Sprint(a.home.scale), fmt.Sprint(a.home.scale), "%s")
			w.current = g.emit(ptr, "getelementptr%s %s, %s, i64 %s", g.gepFlags(), a.kind, w.phi, step)
			g.variables = append(g.variables, w)
		}
	}
}

var taggedKinds = []kind{i8, i16, i32, i64, f32, f64}

// typeTags gives each kind a TBAA tag, numbered by its place in taggedKinds.
func typeTags() string {
	text := "!20 = !{!\"root\"}\n"
	for i, k := range taggedKinds {
		text += fmt.Sprintf("!%d = !{!%d, !%[2]d, i64 0}\n!%[2]d = !{!\"%s\", !20, i64 0}\n", i, 10+i, k)
	}
	return text
}

func (g *generator) accessSuffix(a *array, k kind) string {
	suffix := fmt.Sprint("align ", min(k.bytes(), a.align()))
	if g.typed && !g.choose.chance(10) {
		suffix += fmt.Sprint(", !tbaa !", slices.Index(taggedKinds, k))
	}
	return suffix
}

func (g *generator) loadFrom(a *array, k kind, at operand) operand {
	return g.emit(k, "load %s, %s, %s", k, at, g.accessSuffix(a, k))
}

func (g *generator) load(a *array) operand {
	at, k := g.address(a)
	return g.loadFrom(a, k, at)
}

func (g *generator) store() {
	a := g.arrays[oneOf(g.choose, 0, 0, 0, 1)]
	at, k := g.address(a)
	value := g.value(k)
	if g.choose.chance(25) { // an update in place
		op := "add"
		if k.isFloat() {
			op = "fadd"
		}
		value = g.binary(op, g.loadFrom(a, k, at), value)
	}
	g.line("store %s, %s, %s", value, at, g.accessSuffix(a, k))
}
