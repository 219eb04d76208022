package measure

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality"
)

// A fill is what an array holds, as c/madeup.c numbers it. Where accesses disagree, the last wins.
type fill int64

const (
	fillFixed fill = iota // a constant, which keeps its own contents
	fillFlags
	fillI8
	fillI16
	fillI32
	fillI64
	fillHalf
	fillFloat
	fillDouble
)

// An array is memory that the function reaches through one pointer or one global.
type array struct {
	id      int
	name    string
	global  *ir.Global
	fill    fill
	element int64 // the size of an access; zero while there is none
	written bool
	extent  // what is known to be used without running anything
}

// An extent is a range of bytes around an array's base.
type extent struct{ low, high int64 }

// A role is what an integer input decides. Where it has several, the last wins.
type role int

const (
	dataRole    role = iota
	modeRole         // a branch
	addressRole      // an offset or the length of a row
	sizeRole         // when a loop ends
	strideRole       // a stride that the vector loop requires to be 1
)

// A slot is a scalar input: a parameter, or a field at a fixed offset in an array.
type slot struct {
	name   string
	owner  *array // nil for a parameter
	offset int64  // for a parameter, its position
	source *ir.Value
	role   role
	target *array // what a pointer points into
	end    bool   // the pointer marks the end of target, and its value counts elements
}

// inputs is all that a function reads, when its addresses depend on no data.
type inputs struct {
	function *ir.Function
	layout   *ir.Layout
	arrays   []*array
	slots    []*slot
	positive bool // it takes roots or logarithms
	// touches maps a memory operand to the arrays that it may lie in; nil for the stack and thread-local variables.
	touches map[*ir.Value][]*array
	// irregular says why an instruction's address is unknown. It matters only if a run reaches it.
	irregular map[*ir.Value]string
	visited   map[visit]bool // by follow, without finding data
}

type visit struct {
	value *ir.Value
	role  role
}

// A NeedsDriverError says why inputs cannot be made up for a function.
type NeedsDriverError struct{ Function, Reason string }

func (e *NeedsDriverError) Error() string {
	return fmt.Sprintf("cannot make up inputs for %s: %s\nGive it a driver with --driver; see vplan measure --help", e.Function, e.Reason)
}

func (in *inputs) refuse(format string, args ...any) error {
	return &NeedsDriverError{Function: in.function.Name, Reason: fmt.Sprintf(format, args...)}
}

// maxResultBytes is the room that c/madeup.c has for a returned value.
const maxResultBytes = 64

// findInputs traces every address back to the parameters and globals.
func findInputs(function *ir.Function, verdict *legality.Result) (*inputs, error) {
	in := &inputs{
		function: function, layout: function.Module.Layout,
		touches: map[*ir.Value][]*array{}, irregular: map[*ir.Value]string{}, visited: map[visit]bool{},
	}
	if result := function.Type.Elem; function.Type.Variadic || !result.IsVoid() && in.layout.AllocSize(result) > maxResultBytes {
		return nil, in.refuse("its type is %s", function.Type)
	}
	for position, param := range function.Params {
		if !param.Type.IsScalar() || in.layout.Bits(param.Type) > 64 || param.Type.AddrSpace != 0 {
			return nil, in.refuse("its parameter %s has the type %s", param, param.Type)
		}
		in.addSlot(&slot{name: param.String(), offset: int64(position), source: param})
	}
	for inst := range instructions(function) {
		in.readAccesses(inst)
	}
	for inst := range instructions(function) {
		if (inst.Op == ir.Br || inst.Op == ir.Switch) && len(inst.Args) > 0 {
			in.readCondition(inst)
		}
	}
	in.readStrides(verdict)
	return in, nil
}

func instructions(function *ir.Function) func(yield func(*ir.Value) bool) {
	return func(yield func(*ir.Value) bool) {
		for _, block := range function.Blocks {
			for _, inst := range block.Insts {
				if !yield(inst) {
					return
				}
			}
		}
	}
}

func (in *inputs) addSlot(s *slot) *slot {
	if s.source.Type.IsPointer() {
		s.target = in.addArray(&array{name: s.name, fill: fillFlags})
		if attrs := s.source.Attrs; attrs != nil {
			s.target.high = max(attrs.Dereferenceable, attrs.DereferenceableOrNull)
		}
	}
	in.slots = append(in.slots, s)
	return s
}

func (in *inputs) addArray(a *array) *array {
	a.id = len(in.arrays)
	in.arrays = append(in.arrays, a)
	return a
}

// copiesMemory reports whether inst is a memcpy, memmove or memset.
func copiesMemory(inst *ir.Value) bool {
	return inst.Op == ir.Call && inst.Intrinsic() >= ir.IntrinsicMemcpy && inst.Intrinsic() <= ir.IntrinsicMemsetInline &&
		inst.Args[2].Type == ir.I64
}

// memoryOperands returns the addresses that inst uses, the one that it writes first.
func memoryOperands(inst *ir.Value) []*ir.Value {
	switch {
	case inst.Pointer() != nil:
		return []*ir.Value{inst.Pointer()}
	case !copiesMemory(inst):
		return nil
	case inst.Args[1].Type.IsPointer():
		return inst.Args[:2]
	}
	return inst.Args[:1]
}

func (in *inputs) readAccesses(inst *ir.Value) {
	if callee := inst.CalledFunction(); callee != nil {
		name := strings.TrimPrefix(callee.Name, "llvm.")
		// The root of a sum, such as one of squares, needs no help.
		root := strings.HasPrefix(name, "sqrt") && len(inst.Args) == 1 && inst.Args[0].Op != ir.Call && inst.Args[0].Op != ir.FAdd
		in.positive = in.positive || root || strings.HasPrefix(name, "log") || strings.HasPrefix(name, "pow")
	}
	for position, pointer := range memoryOperands(inst) {
		arrays, reason := in.origins(pointer)
		if reason == "" && copiesMemory(inst) {
			reason = in.follow(inst.Args[2], addressRole)
		}
		if reason != "" {
			in.irregular[inst] = fmt.Sprintf("the address in `%s` %s", inst.Text(), reason)
			return
		}
		in.touches[pointer] = arrays
		for _, a := range arrays {
			a.written = a.written || inst.Op != ir.Load && position == 0
			if inst.Pointer() != nil {
				in.noteElement(a, inst)
			}
		}
	}
}

func (in *inputs) noteElement(a *array, access *ir.Value) {
	size := in.layout.StoreSize(access.AccessType())
	a.element = max(a.element, size)
	if owner, offset := in.fixedAddress(access.Pointer()); owner == a {
		a.low, a.high = min(a.low, offset), max(a.high, offset+size)
	}
	isFlag := access.Op == ir.Load && slices.Equal(access.Ranges(), []ir.Range{{Low: 0, High: 2}})
	if a.fill != fillFixed && !isFlag {
		a.fill = max(a.fill, fillFor(access.AccessType()))
	}
}

func fillFor(t *ir.Type) fill {
	for t.Elem != nil || len(t.Fields) > 0 {
		if t.Elem != nil {
			t = t.Elem
		} else {
			t = t.Fields[0]
		}
	}
	switch {
	case t == ir.Float:
		return fillFloat
	case t == ir.Double:
		return fillDouble
	case t.IsFloat():
		return fillHalf
	case t.IsPointer() || t.Bits > 32:
		return fillI64
	case t.Bits > 16:
		return fillI32
	case t.Bits > 8:
		return fillI16
	case t.Bits > 1:
		return fillI8
	}
	return fillFlags
}

// origins returns the arrays that a pointer may lie in, or the end of a sentence on why that is unknown.
func (in *inputs) origins(pointer *ir.Value) (arrays []*array, reason string) {
	onStack := false
	seen := map[*ir.Value]bool{}
	for work := []*ir.Value{pointer}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] {
			continue
		}
		seen[v] = true
		switch v.Op {
		case ir.GEP:
			for _, index := range v.Args[1:] {
				if reason := in.follow(index, addressRole); reason != "" {
					return nil, reason
				}
			}
			work = append(work, v.Args[0])
		case ir.Phi, ir.BitCast, ir.Freeze:
			work = append(work, v.Args...)
		case ir.Select:
			work = append(work, v.Args[1:]...)
		case ir.Alloca:
			onStack = true
		case ir.ConstNull, ir.ConstUndef, ir.ConstPoison:
		default:
			if v.Intrinsic() == ir.IntrinsicThreadLocalAddress {
				onStack = true
				continue
			}
			a := in.arrayAt(v)
			if a == nil {
				return nil, fmt.Sprintf("comes from `%s`, not from an argument or a global", v.Text())
			}
			if !slices.Contains(arrays, a) {
				arrays = append(arrays, a)
			}
		}
	}
	if onStack && len(arrays) > 0 {
		return nil, "may be on the stack or off it"
	}
	return arrays, ""
}

// arrayAt returns the array whose base is v, or nil.
func (in *inputs) arrayAt(v *ir.Value) *array {
	if v.Op != ir.GlobalRef {
		if s := in.slotOf(v); s != nil {
			return s.target
		}
		return nil
	}
	if v.Global.Alias || v.Global.ThreadLocal || !v.Global.Defined {
		return nil
	}
	if known := slices.IndexFunc(in.arrays, func(a *array) bool { return a.global == v.Global }); known >= 0 {
		return in.arrays[known]
	}
	a := &array{name: v.String(), global: v.Global, fill: fillFlags}
	if v.Global.Constant {
		a.fill = fillFixed
	}
	return in.addArray(a)
}

// slotOf returns the input that v is, if it is a parameter or is loaded from a fixed, writable place.
func (in *inputs) slotOf(v *ir.Value) *slot {
	if v.Op == ir.Param {
		return in.slots[slices.Index(in.function.Params, v)]
	}
	if v.Op != ir.Load || !v.Type.IsPointer() && (!v.Type.IsInt() || v.Type.Bits > 64) {
		return nil
	}
	owner, offset := in.fixedAddress(v.Pointer())
	if owner == nil || owner.fill == fillFixed {
		return nil
	}
	if known := slices.IndexFunc(in.slots, func(s *slot) bool { return s.owner == owner && s.offset == offset }); known >= 0 {
		return in.slots[known]
	}
	name := fmt.Sprintf("[%s%+d]", owner.name, offset)
	if offset == 0 {
		name = "[" + owner.name + "]"
	}
	return in.addSlot(&slot{name: name, owner: owner, offset: offset, source: v})
}

// fixedAddress splits a pointer into an array and a constant offset, or returns nil.
func (in *inputs) fixedAddress(pointer *ir.Value) (*array, int64) {
	var offset int64
	for pointer.Op == ir.GEP || pointer.Op == ir.BitCast {
		t := pointer.Elem
		for position, index := range pointer.Args[1:] {
			n, constant := index.AsInt()
			switch {
			case !constant || n > math.MaxInt32 || n < math.MinInt32:
				return nil, 0
			case position == 0:
				offset += n * in.layout.AllocSize(t)
			case t.Kind == ir.StructKind:
				offset, t = offset+in.layout.FieldOffset(t, int(n)), t.Fields[n]
			default:
				t = t.Elem
				offset += n * in.layout.AllocSize(t)
			}
		}
		pointer = pointer.Args[0]
	}
	return in.arrayAt(pointer), offset
}

// leaves returns the parameters, loads, calls and pointers that an integer is computed from.
// It enters a value only if enter allows.
func leaves(v *ir.Value, enter func(*ir.Value) bool) []*ir.Value {
	var found []*ir.Value
	for work := []*ir.Value{v}; len(work) > 0; {
		v, work = work[len(work)-1], work[:len(work)-1]
		switch {
		case v.IsConst() || !enter(v):
		case v.Op == ir.Param, v.Op == ir.Load, v.Type.IsPointer(), v.Op.IsCall() && v.Intrinsic() == ir.NotIntrinsic:
			found = append(found, v)
		default:
			work = append(work, v.Args...)
		}
	}
	return found
}

// follow gives a role to the inputs behind an index, and says so if it depends on data as well.
func (in *inputs) follow(index *ir.Value, as role) (reason string) {
	var entered []visit
	defer func() {
		for _, v := range entered {
			in.visited[v] = reason == ""
		}
	}()
	for _, leaf := range leaves(index, func(v *ir.Value) bool {
		fresh := !in.visited[visit{v, as}]
		if fresh {
			in.visited[visit{v, as}], entered = true, append(entered, visit{v, as})
		}
		return fresh
	}) {
		if leaf.Type.IsPointer() {
			continue
		}
		if s := in.slotOf(leaf); s != nil {
			s.role = max(s.role, as)
		} else if !in.readsConstant(leaf) {
			return fmt.Sprintf("depends on `%s`, so it is not affine", leaf.Text())
		}
	}
	return ""
}

// readsConstant reports whether v is loaded from a constant table, whose contents are the author's.
func (in *inputs) readsConstant(v *ir.Value) bool {
	if v.Op != ir.Load {
		return false
	}
	arrays, reason := in.origins(v.Pointer())
	return reason == "" && len(arrays) == 1 && arrays[0].fill == fillFixed
}

// readCondition finds the sizes that end loops, the modes that pick branches, and end pointers.
func (in *inputs) readCondition(branch *ir.Value) {
	loop := branch.Block.Loop
	exits := loop != nil && slices.ContainsFunc(branch.Targets, func(b *ir.Block) bool { return !loop.Contains(b) })
	seen := map[*ir.Value]bool{}
	var integers []*slot
	var pointers []*array
	for _, leaf := range leaves(branch.Args[0], func(v *ir.Value) bool {
		fresh := !seen[v]
		seen[v] = true
		return fresh
	}) {
		if leaf.Type.IsPointer() {
			arrays, _ := in.origins(leaf)
			pointers = append(pointers, arrays...)
		} else if s := in.slotOf(leaf); s != nil {
			integers = append(integers, s)
		} else {
			return // a threshold for data is data
		}
	}
	for _, s := range integers {
		if s.role = max(s.role, modeRole); exits {
			s.role = max(s.role, sizeRole)
		}
	}
	walked := slices.IndexFunc(pointers, func(a *array) bool { return a.element > 0 })
	for _, s := range in.slots {
		if exits && walked >= 0 && s.target != nil && s.target.element == 0 && slices.Contains(pointers, s.target) {
			s.target, s.end, s.role = pointers[walked], true, sizeRole
		}
	}
}

// readStrides keeps the inputs on the side of the runtime checks that runs the vector loop.
func (in *inputs) readStrides(verdict *legality.Result) {
	var names []string
	for _, check := range verdict.RuntimeChecks {
		for _, name := range check.Values {
			if check.Kind == legality.Stride {
				names = append(names, strings.TrimPrefix(name, "%"))
			}
		}
	}
	for _, v := range slices.AppendSeq(slices.Clone(in.function.Params), instructions(in.function)) {
		if v.Type.IsInt() && slices.Contains(names, v.Name) {
			in.follow(v, strideRole)
		}
	}
}
