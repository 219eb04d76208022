package ir

import (
	"maps"
	"math"
	"slices"
)

const (
	maxIntBits = 1 << 23 // LLVM's own limit
	// maxTypeParts bounds a type's spelling, which aliases of arrays could otherwise double per line.
	maxTypeParts = 1 << 20
)

type namedType struct {
	*Type
	offset  int // of its definition, or else of its first use
	defined bool
}

// A typeKey identifies a derived type. A list of fields is interned link by link.
type typeKey struct {
	kind   Kind
	marked bool // scalable, packed or variadic
	length int64
	elem   *Type
	fields int32
}

type fieldLink struct {
	before int32
	field  *Type
}

type typeTable struct {
	derived map[typeKey]*Type
	lists   map[fieldLink]int32
	byName  map[string]*Type
}

// derive returns the one type with the given parts.
func (p *parser) derive(key typeKey, fields []*Type) *Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	table := &p.types
	if table.derived == nil {
		table.derived, table.lists = map[typeKey]*Type{}, map[fieldLink]int32{}
	}
	for _, field := range fields {
		link := fieldLink{key.fields, field}
		if key.fields = table.lists[link]; key.fields == 0 {
			key.fields = int32(len(table.lists) + 1)
			table.lists[link] = key.fields
		}
	}
	if t := table.derived[key]; t != nil {
		return t
	}
	t := &Type{Kind: key.kind, Len: key.length, Elem: key.elem, Fields: slices.Clone(fields), parts: 1}
	t.Scalable = key.marked && key.kind == VectorKind
	t.Packed = key.marked && key.kind == StructKind
	t.Variadic = key.marked && key.kind == FunctionKind
	if t.Elem != nil {
		t.parts, t.depth = t.parts+t.Elem.parts, t.Elem.depth
	}
	for _, field := range fields {
		t.parts, t.depth = t.parts+field.parts, max(t.depth, field.depth)
	}
	if t.depth++; t.depth > maxNesting {
		failTooDeep(p.prevEnd)
	}
	if t.parts > maxTypeParts {
		failAt(p.prevEnd, "a type may have at most %d parts", maxTypeParts)
	}
	table.derived[key] = t
	return t
}

// functionType and structType take their fields off the type stack, down to base.
func (p *parser) functionType(result *Type, base int, variadic bool) *Type {
	t := p.derive(typeKey{kind: FunctionKind, marked: variadic, elem: result}, p.typeStack[base:])
	p.typeStack = p.typeStack[:base]
	return t
}

func (p *parser) structType(base int, packed bool) *Type {
	t := p.derive(typeKey{kind: StructKind, marked: packed}, p.typeStack[base:])
	p.typeStack = p.typeStack[:base]
	return t
}

// withElement returns elem, as a vector if shape is one.
func (p *parser) withElement(shape, elem *Type) *Type {
	if shape.Kind != VectorKind {
		return elem
	}
	return p.derive(typeKey{kind: VectorKind, marked: shape.Scalable, length: shape.Len, elem: elem}, nil)
}

func keywordType(word string) *Type {
	if word[0] == 'i' {
		if bits, end := scanDigits(word, 1); end == len(word) && bits > 0 && bits <= maxIntBits {
			return IntType(bits)
		}
		return nil
	}
	switch word {
	case "ptr":
		return Ptr
	case "void":
		return Void
	case "float":
		return Float
	case "double":
		return Double
	case "half":
		return Half
	case "bfloat":
		return BFloat
	case "x86_fp80":
		return X86FP80
	case "fp128":
		return FP128
	case "ppc_fp128":
		return PPCFP128
	case "label":
		return labelType
	case "metadata":
		return metadataType
	case "token":
		return tokenType
	case "x86_amx":
		return amxType
	case "x86_mmx":
		return mmxType
	}
	return nil
}

func (p *parser) readType() *Type {
	var t *Type
	if p.tok == tWord {
		t = keywordType(p.text())
	}
	if t != nil {
		p.next()
	} else {
		p.enter()
		t = p.readCompoundType()
		p.depth--
	}
	for {
		switch {
		case p.tok == '*':
			t = Ptr
			p.next()
		case p.tok == '(':
			t = p.readFunctionType(t)
		case p.atWord("addrspace"):
			space := p.readAddrSpace()
			if t != Ptr || p.tok == '*' {
				p.expect('*')
			}
			t = PointerType(space)
		default:
			return t
		}
	}
}

// readValueType reads a type that a value can have.
func (p *parser) readValueType() *Type {
	at := p.start
	t := p.readType()
	if t.Kind == VoidKind || t.Kind == FunctionKind {
		failAt(at, "no value has the type %s", t)
	}
	return t
}

func (p *parser) readAddrSpace() int {
	p.next()
	p.expect('(')
	space := 0
	if !p.accept(tString) { // "A", "G" and "P" name spaces of the layout, which are 0 on every CPU
		space = int(p.count("an address space", 1<<24-1))
	}
	p.expect(')')
	return space
}

func (p *parser) readCompoundType() *Type {
	switch {
	case p.tok == tLocal:
		return p.readNamedType()
	case p.tok == '{':
		return p.structType(p.readFields(false), false)
	case p.accept('['):
		length := min(p.count("the length of the array", math.MaxUint64), math.MaxInt64)
		p.expectWord("x")
		elem := p.readValueType()
		p.expect(']')
		return p.derive(typeKey{kind: ArrayKind, length: int64(length), elem: elem}, nil)
	case p.accept('<'):
		if p.tok == '{' {
			return p.structType(p.readFields(true), true)
		}
		return p.readVectorType()
	case p.atWord("target"):
		return p.readTargetType()
	}
	p.expected("a type")
	return nil
}

func (p *parser) readNamedType() *Type {
	name := p.name()
	named := p.namedTypes[name]
	if named == nil && p.outlined {
		named = &namedType{Type: p.typeByName("%"+name, &Type{Kind: StructKind, Name: name, Opaque: true})}
	} else if named == nil {
		named = &namedType{Type: &Type{Kind: StructKind, Name: name, Opaque: true}, offset: p.start}
		p.namedTypes[name] = named
	}
	p.next()
	return named.Type
}

// typeByName interns a type that has no parts: one that the file never defines, or a target's.
func (p *parser) typeByName(key string, fresh *Type) *Type {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.types.byName == nil {
		p.types.byName = map[string]*Type{}
	}
	if p.types.byName[key] == nil {
		p.types.byName[key] = fresh
	}
	return p.types.byName[key]
}

func (p *parser) readTargetType() *Type {
	start := p.start
	if p.next(); p.tok != '(' {
		p.expected(`"("`)
	}
	p.skipItem()
	name := p.src[start:p.prevEnd]
	return p.typeByName(name, &Type{Kind: OtherKind, Name: name})
}

func (p *parser) readVectorType() *Type {
	scalable := p.acceptWord("vscale")
	if scalable {
		p.expectWord("x")
	}
	at := p.start
	length := p.count("the length of the vector", math.MaxUint32)
	p.expectWord("x")
	elem := p.readType()
	if length == 0 || !elem.IsScalar() {
		failAt(at, "a vector needs one or more integers, floating-point numbers or pointers")
	}
	p.expect('>')
	return p.derive(typeKey{kind: VectorKind, marked: scalable, length: int64(length), elem: elem}, nil)
}

// readFields pushes the fields of a struct on the type stack, and returns where they start.
func (p *parser) readFields(packed bool) (base int) {
	base = len(p.typeStack)
	p.expect('{')
	for more := p.tok != '}'; more; more = p.accept(',') {
		field := p.readValueType()
		p.typeStack = append(p.typeStack, field)
	}
	if p.expect('}'); packed {
		p.expect('>')
	}
	return base
}

func (p *parser) readFunctionType(result *Type) *Type {
	if result.Kind == FunctionKind {
		failAt(p.start, "a function cannot return a function")
	}
	p.enter()
	p.next()
	base, variadic := len(p.typeStack), false
	for more := p.tok != ')'; more; more = p.accept(',') {
		if variadic = p.acceptWord("..."); variadic {
			break
		}
		param := p.readValueType()
		p.typeStack = append(p.typeStack, param)
	}
	p.expect(')')
	p.depth--
	return p.functionType(result, base, variadic)
}

func (p *parser) readTypeDefinition() {
	at, name := p.start, p.name()
	usedBefore := p.namedTypes[name] != nil
	t := p.readNamedType()
	named := p.namedTypes[name]
	if named.defined {
		failAt(at, "the type %%%s is defined twice", abbreviate(QuoteName(name)))
	}
	named.defined, named.offset = true, at
	p.expect('=')
	p.expectWord("type")
	if p.acceptWord("opaque") {
		return
	}
	start := p.start
	if t.Packed = p.accept('<'); p.tok == '{' {
		base := p.readFields(t.Packed)
		t.Fields, t.Opaque = slices.Clone(p.typeStack[base:]), false
		p.typeStack = p.typeStack[:base]
		return
	}
	p.seek(start)
	if named.Type = p.readValueType(); usedBefore {
		failAt(at, "the type %%%s is not a struct, so it must be defined before its use", abbreviate(QuoteName(name)))
	}
}

// checkTypeNesting fails on a type that contains itself, or that nests too deeply through names.
func (p *parser) checkTypeNesting() {
	const open = -1
	heights := map[*Type]int{}
	var root *namedType
	var height func(t *Type, depth int) int
	height = func(t *Type, depth int) int {
		if !t.IsAggregate() {
			return 0
		}
		h := heights[t]
		if h == open {
			failAt(root.offset, "the type %s contains itself", abbreviate(t.String()))
		}
		if depth+h > maxNesting {
			failTooDeep(root.offset)
		}
		if h == 0 {
			heights[t] = open
			if t.Elem != nil {
				h = height(t.Elem, depth+1)
			}
			for _, field := range t.Fields {
				h = max(h, height(field, depth+1))
			}
			h++
			heights[t] = h
		}
		return h
	}
	inOrder := slices.SortedFunc(maps.Values(p.namedTypes), func(a, b *namedType) int { return a.offset - b.offset })
	for _, root = range inOrder {
		height(root.Type, 0)
	}
}
