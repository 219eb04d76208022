package ir

import (
	"fmt"
	"strings"
)

// inferType sets the type of an operation that a constant expression can also have, and fails if the
// operands do not suit it. A cast comes with its type.
func (p *parser) inferType(v *Value) {
	t := p.resultType(v)
	if t != nil {
		v.Type = t
		return
	}
	if v.Op.IsCast() && len(v.Args) == 1 {
		failAt(int(v.Span.Start), "%s cannot convert %s to %s", v.Op, v.Args[0].Type, v.Type)
	}
	types := make([]string, len(v.Args))
	for i, arg := range v.Args {
		types[i] = arg.Type.String()
	}
	failAt(int(v.Span.Start), "%s cannot take operands of type %s", v.Op, abbreviate(strings.Join(types, ", ")))
}

func (p *parser) resultType(v *Value) *Type {
	args, first := v.Args, v.Args[0].Type
	scalar := first.Scalar()
	pair := len(args) == 2 && args[1].Type == first
	switch op := v.Op; {
	case op == GEP:
		return p.addressType(v)
	case op.IsIntBinary():
		return typeIf(pair && scalar.IsInt(), first)
	case op.IsFloatBinary():
		return typeIf(pair && scalar.IsFloat(), first)
	case op.IsCast():
		return typeIf(len(args) == 1 && canCast(op, first, v.Type), v.Type)
	case op.IsCompare():
		return typeIf(pair && scalar.IsScalar() && scalar.IsFloat() == (op == FCmp), p.withElement(first, I1))
	case op == Select && len(args) == 3:
		t := args[1].Type
		return typeIf(t == args[2].Type && scalar == I1 && (first == I1 || sameShape(first, t)), t)
	case op == FNeg:
		return typeIf(len(args) == 1 && scalar.IsFloat(), first)
	case op == Freeze:
		return typeIf(len(args) == 1, first)
	case op == ExtractValue:
		return p.memberAt(first, args[1:], v)
	case op == InsertValue && len(args) > 2:
		return typeIf(p.memberAt(first, args[2:], v) == args[1].Type, first)
	case first.IsVector():
		return p.vectorResultType(v)
	}
	return nil
}

func (p *parser) vectorResultType(v *Value) *Type {
	args, vector, last := v.Args, v.Args[0].Type, v.Args[len(v.Args)-1]
	switch {
	case v.Op == ExtractElement && len(args) == 2:
		return typeIf(last.Type.IsInt(), vector.Elem)
	case v.Op == InsertElement && len(args) == 3:
		return typeIf(args[1].Type == vector.Elem && last.Type.IsInt(), vector)
	case v.Op == ShuffleVector && len(args) == 3:
		mask := last.Type.IsVector() && last.Type.Elem == I32 && last.IsConst()
		return typeIf(mask && args[1].Type == vector, p.withElement(last.Type, vector.Elem))
	}
	return nil
}

func typeIf(valid bool, t *Type) *Type {
	if valid {
		return t
	}
	return nil
}

func sameShape(a, b *Type) bool {
	return a.IsVector() == b.IsVector() && (!a.IsVector() || a.Len == b.Len && a.Scalable == b.Scalable)
}

func canCast(op Op, from, to *Type) bool {
	a, b := from.Scalar(), to.Scalar()
	if op == BitCast && !a.IsPointer() && !b.IsPointer() {
		if a.Kind == OtherKind || b.Kind == OtherKind { // x86_mmx and x86_amx, to and from vectors
			return !a.IsAggregate() && !b.IsAggregate()
		}
		return a.IsScalar() && b.IsScalar() && from.Scalable == to.Scalable &&
			int64(a.Bits)*max(1, from.Len) == int64(b.Bits)*max(1, to.Len)
	}
	if op == BitCast {
		return a == b && max(1, from.Len) == max(1, to.Len)
	}
	var valid bool
	switch op {
	case Trunc:
		valid = a.IsInt() && b.IsInt() && a.Bits > b.Bits
	case ZExt, SExt:
		valid = a.IsInt() && b.IsInt() && a.Bits < b.Bits
	case FPTrunc:
		valid = a.IsFloat() && b.IsFloat() && a.Bits > b.Bits
	case FPExt:
		valid = a.IsFloat() && b.IsFloat() && a.Bits < b.Bits
	case FPToUI, FPToSI:
		valid = a.IsFloat() && b.IsInt()
	case UIToFP, SIToFP:
		valid = a.IsInt() && b.IsFloat()
	case PtrToInt, PtrToAddr:
		valid = a.IsPointer() && b.IsInt()
	case IntToPtr:
		valid = a.IsInt() && b.IsPointer()
	case AddrSpaceCast:
		valid = a.IsPointer() && b.IsPointer()
	}
	return valid && sameShape(from, to)
}

// memberAt follows the indices of extractvalue or insertvalue. It returns nil if they lead nowhere.
func (p *parser) memberAt(t *Type, indices []*Value, user *Value) *Type {
	for _, index := range indices {
		if t.Opaque {
			p.needDefinition(t, user)
		}
		if !t.IsAggregate() || index.Op != ConstInt {
			return nil
		}
		if t = t.member(index.Int); t == nil {
			return nil
		}
	}
	return typeIf(len(indices) > 0, t)
}

// needDefinition gives up on the function: a dump of one function leaves out the module's types.
func (p *parser) needDefinition(t *Type, user *Value) {
	message := fmt.Sprintf("%s needs the layout of %s, which the file does not give", user.Op, abbreviate(t.String()))
	if named := p.namedTypes[t.Name]; named == nil || !named.defined {
		message += " (dump with -print-module-scope)"
	}
	panic(&failure{offset: int(user.Span.Start), message: message, local: p.outlined})
}

func (p *parser) addressType(gep *Value) *Type {
	result, t := gep.Args[0].Type, gep.Elem
	if !result.Scalar().IsPointer() {
		return nil
	}
	if !p.outlined {
		return result
	}
	if len(gep.Args) > 1 && !p.Layout.Sized(t) {
		p.needDefinition(t, gep)
	}
	for i, index := range gep.Args[1:] {
		if !index.Type.Scalar().IsInt() {
			return nil
		}
		if index.Type.IsVector() {
			if result.IsVector() && !sameShape(result, index.Type) {
				return nil
			}
			result = p.withElement(index.Type, result.Scalar())
		}
		switch {
		case i == 0:
		case t.Kind == ArrayKind || t.Kind == VectorKind:
			t = t.Elem
		case t.Kind == StructKind:
			field := p.fieldIndex(index)
			if field == nil || t.member(field.Int) == nil {
				failAt(int(gep.Span.Start), "%s is not a field number of %s", abbreviate(index.String()), t)
			}
			gep.Args[i+1], t = field, t.member(field.Int)
		default:
			failAt(int(gep.Span.Start), "getelementptr cannot index into %s", t)
		}
	}
	return result
}

// fieldIndex returns a struct index as a scalar constant, or nil. It may be written as a splat.
func (p *parser) fieldIndex(index *Value) *Value {
	switch index.Op {
	case ConstZero:
		index = p.zero(index.Type.Scalar())
	case ConstSplat, ConstAggregate:
		index = index.Args[0]
	}
	if index.Op != ConstInt || index.Type != I32 {
		return nil
	}
	return index
}
