package syntax

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Prover answers questions about one loop, and remembers what its answers take for granted.
type Prover struct {
	*Loop
	// Overlaps are the pairs of objects that it took to be apart, without proof.
	Overlaps [][2]string
	busy     map[*Node]bool
}

// Prover starts with nothing taken for granted.
func (l *Loop) Prover() *Prover { return &Prover{Loop: l, busy: map[*Node]bool{}} }

// Invariant reports whether an expression has no effect, and the same value before the loop as anywhere in it.
func (p *Prover) Invariant(n *Node) bool {
	effects := p.Effects(n)
	if !effects.Pure() || p.busy[n] {
		return false
	}
	p.busy[n] = true
	defer delete(p.busy, n)
	return !slices.ContainsFunc(effects.Accesses, p.Changes) && !p.NamesInner(n)
}

// NamesInner reports whether an expression names a variable that the loop declares.
func (l *Loop) NamesInner(n *Node) bool {
	return n.Has(func(n *Node) bool { return n.Decl != nil && l.Declared[n.Decl.ID].Within(l.Node) })
}

// Changes reports whether the loop may write what an access reads.
func (p *Prover) Changes(read Access) bool {
	if read.Variable != "" {
		return p.Does.Writes(read.Variable)
	}
	return p.Does.Opaque || slices.ContainsFunc(p.Does.Accesses, func(a Access) bool { return a.Writes && p.Meet(a, read).Ever })
}

// A Linear is Counter × i + Constant + a sum of invariant terms, in arithmetic that does not wrap.
type Linear struct {
	Counter, Constant int64
	Terms             map[string]int64
}

// Plus adds a multiple of another.
func (a Linear) Plus(b Linear, times int64) Linear {
	sum := Linear{a.Counter + times*b.Counter, a.Constant + times*b.Constant, map[string]int64{}}
	maps.Copy(sum.Terms, a.Terms)
	for term, factor := range b.Terms {
		if sum.Terms[term] += times * factor; sum.Terms[term] == 0 {
			delete(sum.Terms, term)
		}
	}
	return sum
}

// IsConstant reports whether only Constant counts.
func (a Linear) IsConstant() bool { return a.Counter == 0 && len(a.Terms) == 0 }

// maxFactor keeps the products of a Linear far from overflow.
const maxFactor = 1 << 12

// Linear describes an integer expression, if it can.
func (p *Prover) Linear(n *Node) (Linear, bool) {
	n = n.Unwrapped()
	if n == nil || p.Bits(n.Type) == 0 {
		return Linear{}, false
	}
	if value, known := n.Constant(); known && p.Bits(n.Type) >= 32 && (value >= 0 || !p.Wraps(n.Type)) {
		return Linear{Constant: value}, true
	}
	if linear, ok := p.linearParts(n); ok && max(linear.Counter, -linear.Counter) <= maxFactor {
		return linear, true
	}
	return Linear{Terms: map[string]int64{p.Key(n): 1}}, p.Invariant(n)
}

func (p *Prover) linearParts(n *Node) (Linear, bool) {
	switch operand := n.Child(0); {
	case n.IsCast("LValueToRValue") && p.IsCounter(operand):
		return Linear{Counter: 1}, true
	case n.IsCast("LValueToRValue") && p.IsFixed(operand.Variable()) && p.Declared[operand.Variable()].Within(p.Body):
		if value := p.Declared[operand.Variable()].Initializer(); !value.Mentions(operand.Variable()) {
			return p.Linear(value)
		}
	case n.IsCast("NoOp"), n.IsCast("IntegralCast") && p.keepsValue(operand.Type, n.Type):
		return p.Linear(operand)
	case n.IsOp("+", "-", "*"):
		a, knowsA := p.Linear(operand)
		b, knowsB := p.Linear(n.Child(1))
		if n.Opcode == "*" && a.IsConstant() {
			a, b = b, a
		}
		if !knowsA || !knowsB || n.Opcode == "*" && (!b.IsConstant() || max(b.Constant, -b.Constant) > maxFactor) {
			break
		}
		result := map[string]Linear{"+": a.Plus(b, 1), "-": a.Plus(b, -1), "*": Linear{}.Plus(a, b.Constant)}[n.Opcode]
		return result, !p.Wraps(n.Type) || p.staysInRange(result, n.Type)
	}
	return Linear{}, false
}

// keepsValue reports whether a conversion leaves an address as it was.
func (d Dialect) keepsValue(from, to Type) bool {
	return d.Bits(from) > 0 && (d.Bits(to) >= max(d.PointerBits, d.Bits(from)) || d.Bits(to) > d.Bits(from) && (from.IsUnsigned() || !to.IsUnsigned()))
}

// staysInRange knows that i + 1 cannot wrap under i < n, nor i - c from a start of at least c.
func (p *Prover) staysInRange(value Linear, t Type) bool {
	if !p.CountsUp() || value.Counter != 1 || len(value.Terms) > 0 || p.Count.Variable.Type.Plain() != t.Plain() {
		return false
	}
	start, known := p.Count.Start.Constant()
	return value.Constant <= 1 && p.Count.Bound.Type.Plain() == t.Plain() && (value.Constant >= 0 || known && start+value.Constant >= 0)
}

// Key is the same for two expressions that compute the same thing from the same variables.
func (l *Loop) Key(n *Node) string { return KeyWith(n, func(*Node) string { return "" }) }

// KeyWith is Key, where own may give a node's key in place of the usual one.
func KeyWith(n *Node, own func(*Node) string) string {
	if n = n.Unwrapped(); n == nil {
		return "()"
	}
	if key := own(n); key != "" {
		return key
	}
	parts := []string{n.Kind, n.Opcode, n.CastKind, n.Name, n.Member, string(n.Value), n.Type.Plain(), fmt.Sprint(n.IsPostfix)}
	if n.Decl != nil {
		parts = append(parts, n.Decl.ID)
	} else if n.Is("UnaryExprOrTypeTraitExpr") {
		parts = append(parts, n.ID) // the tree leaves out which type it measures
	}
	for _, child := range n.Inner {
		parts = append(parts, KeyWith(child, own))
	}
	return "(" + strings.Join(parts, " ") + ")"
}

// A Meeting says when two accesses touch the same memory.
type Meeting struct {
	Ever bool
	// Known: they meet only where the second runs Distance iterations after the first.
	Known    bool
	Distance int64
}

// Meet compares two accesses. It takes arrays of different names to be apart, and notes that.
func (p *Prover) Meet(a, b Access) Meeting {
	switch {
	case a.Variable != "" && a.Variable == b.Variable:
		return Meeting{Ever: true, Known: p.Declared[a.Variable].Within(p.Body)}
	case a.errno || b.errno:
		return Meeting{Ever: a.errno && b.errno}
	case a.Variable != "" || b.Variable != "":
		return Meeting{}
	case p.Key(a.Root) == p.Key(b.Root) && a.Indirect == b.Indirect:
		return p.meetWithin(a, b)
	case p.Apart(a, b):
		return Meeting{}
	case p.derives(a.Root, b.Root) || p.derives(b.Root, a.Root):
		return Meeting{Ever: true}
	}
	p.assumeApart(a, b)
	return Meeting{}
}

func (p *Prover) assumeApart(a, b Access) {
	if !a.Writes {
		a, b = b, a
	}
	pair := [2]string{a.Name(), b.Name()}
	if !slices.Contains(p.Overlaps, pair) && !slices.Contains(p.Overlaps, [2]string{pair[1], pair[0]}) {
		p.Overlaps = append(p.Overlaps, pair)
	}
}

// Name is what the source calls the array or the variable.
func (a Access) Name() string {
	n := a.Node
	for n.Is("ArraySubscriptExpr") || n.Element() != nil {
		if n.Element() != nil {
			return "the elements of " + n.Element().Source()
		}
		n = n.Child(0).Bare()
	}
	if !n.Exact() && a.Root.Bare().Decl != nil {
		return a.Root.Bare().Decl.Name
	}
	return strings.Join(strings.Fields(n.Source()), " ")
}

// derives reports whether the function visibly computes one pointer from another, so that no promise could part them.
func (p *Prover) derives(from, to *Node) bool {
	source, id := from.Variable(), to.Variable()
	if source == "" || id == "" {
		return source != "" && to.Mentions(source) && !to.Has(func(n *Node) bool { return n.Is("MemberExpr") || n.IsUnary("*") || n.Is("ArraySubscriptExpr") })
	}
	isOffset := func(value *Node) bool {
		return value.Mentions(source) && !value.Bare().Is("MemberExpr", "ArraySubscriptExpr", "CallExpr")
	}
	return isOffset(p.Declared[id].Initializer()) || slices.ContainsFunc(p.uses[id], func(use *Node) bool {
		user, operand := use.User()
		return user.IsOp("=") && user.Child(0) == operand && isOffset(user.Child(1))
	})
}

func (p *Prover) meetWithin(a, b Access) Meeting {
	if a.Indirect && !p.staysPut(a) {
		return Meeting{Ever: true}
	}
	meeting := Meeting{Ever: true}
	for i := range min(len(a.Steps), len(b.Steps)) {
		x, y := a.Steps[i], b.Steps[i]
		if x.Field != nil || y.Field != nil {
			switch {
			case x.Field == nil || y.Field == nil:
				return Meeting{Ever: true}
			case x.Field.Member == y.Field.Member:
				continue
			case p.ownsStorage(x.Field):
				return Meeting{}
			case !p.CXX:
				return Meeting{Ever: true}
			}
			p.assumeApart(a, b)
			return Meeting{}
		}
		first, knowsFirst := p.sum(x.Indices)
		second, knowsSecond := p.sum(y.Indices)
		gap := first.Plus(second, -1)
		if knowsFirst && knowsSecond && (first.Counter == 0 || second.Counter == 0) && p.onlyWidens(gap) {
			p.doubtMembers(a, b)
			return Meeting{}
		}
		if !knowsFirst || !knowsSecond || !gap.IsConstant() {
			continue
		}
		pace := int64(0)
		if first.Counter != 0 {
			pace = first.Counter * p.Count.Step
		}
		switch {
		case pace == 0 && gap.Constant == 0:
		case pace == 0, gap.Constant%pace != 0, meeting.Known && meeting.Distance != gap.Constant/pace:
			p.doubtMembers(a, b)
			return Meeting{}
		default:
			meeting.Known, meeting.Distance = true, gap.Constant/pace
		}
	}
	if meeting.Known {
		p.doubtMembers(a, b)
	}
	return meeting
}

// onlyWidens reports whether a gap is open in the first iteration and grows from there, as that of j from k + 1 to k does.
func (p *Prover) onlyWidens(gap Linear) bool {
	if gap.Counter == 0 || !p.CountsUp() || !p.Counted() || p.Count.Start == nil {
		return false
	}
	start, known := p.Linear(p.Count.Start)
	first := Linear{Constant: gap.Constant, Terms: gap.Terms}.Plus(start, gap.Counter)
	return known && first.IsConstant() && first.Constant != 0 && max(first.Constant, -first.Constant) <= maxFactor && first.Constant > 0 == (gap.Counter > 0)
}

// doubtMembers notes that in C++ a member may be static or a reference, and so shared by two elements.
func (p *Prover) doubtMembers(a, b Access) {
	last := slices.IndexFunc(a.Steps, func(s Step) bool { return s.Field != nil })
	if p.CXX && last > 0 && len(a.Steps[last-1].Indices) > 0 {
		p.assumeApart(a, b)
	}
}

// staysPut reports whether an access's root leads to the same object in every iteration.
func (p *Prover) staysPut(a Access) bool {
	if a.Root.Is("DeclRefExpr", "MemberExpr") { // a reference, or a container, which only opaque code can resize
		return !p.NamesInner(a.Root) && !p.Does.Opaque && (a.Root.Is("DeclRefExpr") || p.Invariant(a.Root.Child(0)))
	}
	return p.Invariant(a.Root)
}

func (p *Prover) sum(indices []*Node) (total Linear, known bool) {
	for _, index := range indices {
		part, known := p.Linear(index)
		if !known {
			return total, false
		}
		total = total.Plus(part, 1)
	}
	return total, true
}

// Regular reports whether an access's address moves by a fixed number of elements, perhaps none, in each iteration.
func (p *Prover) Regular(a Access) bool {
	return a.InMemory() && (!a.Indirect || p.staysPut(a)) && !slices.ContainsFunc(a.Steps, func(s Step) bool {
		_, known := p.sum(s.Indices)
		return !known
	})
}

// ownsStorage reports whether a member is known to have bytes of its own: it is in a struct of C.
func (p *Prover) ownsStorage(member *Node) bool {
	return !p.CXX && strings.HasPrefix(member.Child(0).Type.Plain(), "struct ")
}

// Apart reports whether accesses with different roots are proved never to meet.
func (p *Prover) Apart(a, b Access) bool {
	classA, classB := p.classOf(a), p.classOf(b)
	return classA != "" && classB != "" && classA != classB || p.isObject(a) && p.isObject(b) || p.excludes(a, b) || p.excludes(b, a)
}

func (p *Prover) classOf(a Access) string {
	switch {
	case isContainer(a.Node) && p.StrictAliasing && strings.HasPrefix(a.Node.Type.Plain(), "std::vector<"):
		return "*"
	case slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Field != nil && !p.ownsStorage(s.Field) }):
		return "" // the members of a union may be read as each other
	}
	return p.aliasClass(a.Node.Type)
}

func (p *Prover) hasOwnBytes(a Access) bool {
	return !p.CXX || !slices.ContainsFunc(a.Steps, func(s Step) bool { return s.Field != nil })
}

func (p *Prover) isObject(a Access) bool { return !a.Indirect && p.hasOwnBytes(a) }

func (p *Prover) isArgument(a Access) bool {
	id := a.Root.Variable()
	return a.Indirect && a.Root.IsCast("LValueToRValue") && p.IsFixed(id) && p.Declared[id].Is("ParmVarDecl")
}

// excludes reports whether a is a local, or reached through restrict, and b's pointer cannot come from it.
func (p *Prover) excludes(a, b Access) bool {
	id := a.Root.Variable()
	isLocal := p.isObject(a) && isAutomatic(p.Declared[id])
	if !isLocal && (!p.isArgument(a) || !p.Declared[id].Type.IsRestrict()) || !p.hasOwnBytes(a) ||
		closure(a.Node) != closure(p.Declared[id]) { // a lambda's argument may point to what it captures
		return false
	}
	return p.isObject(b) || p.isArgument(b) && p.hasOwnBytes(b) || !slices.ContainsFunc(p.uses[id], func(use *Node) bool {
		user, _ := use.User()
		return !user.Is("ArraySubscriptExpr") && !user.IsUnary("*") || escapes(user) || closure(use) != closure(p.Declared[id])
	})
}
