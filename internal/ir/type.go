package ir

import (
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// A Kind is a family of types.
type Kind uint8

// The kinds of type.
const (
	VoidKind Kind = iota
	IntKind
	FloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FunctionKind
	OtherKind // label, metadata, token, x86_amx and target types
)

// A Type is interned: within a module, two types are the same exactly when they are ==. Integer,
// floating-point and pointer types are shared by all modules. A typed pointer reads as ptr.
type Type struct {
	Kind      Kind
	Scalable  bool // a vector of vscale × Len elements
	Packed    bool
	Variadic  bool
	Opaque    bool // a named struct without a body
	Bits      int  // of an integer or floating-point type
	AddrSpace int
	Len       int64   // of a vector or array
	Elem      *Type   // of a vector or array; the result of a function
	Fields    []*Type // of a struct; the parameters of a function
	Name      string  // of a named struct, without %; the keyword of a floating-point or other type

	parts, depth int // how many derived types its spelling holds, and how deep they nest
	placed       atomic.Pointer[placement]
}

// The types that every module shares.
var (
	Void     = &Type{Kind: VoidKind, Name: "void"}
	I1       = &Type{Kind: IntKind, Bits: 1}
	I8       = &Type{Kind: IntKind, Bits: 8}
	I16      = &Type{Kind: IntKind, Bits: 16}
	I32      = &Type{Kind: IntKind, Bits: 32}
	I64      = &Type{Kind: IntKind, Bits: 64}
	I128     = &Type{Kind: IntKind, Bits: 128}
	Half     = &Type{Kind: FloatKind, Bits: 16, Name: "half"}
	BFloat   = &Type{Kind: FloatKind, Bits: 16, Name: "bfloat"}
	Float    = &Type{Kind: FloatKind, Bits: 32, Name: "float"}
	Double   = &Type{Kind: FloatKind, Bits: 64, Name: "double"}
	X86FP80  = &Type{Kind: FloatKind, Bits: 80, Name: "x86_fp80"}
	FP128    = &Type{Kind: FloatKind, Bits: 128, Name: "fp128"}
	PPCFP128 = &Type{Kind: FloatKind, Bits: 128, Name: "ppc_fp128"}
	Ptr      = &Type{Kind: PointerKind}

	labelType    = &Type{Kind: OtherKind, Name: "label"}
	metadataType = &Type{Kind: OtherKind, Name: "metadata"}
	tokenType    = &Type{Kind: OtherKind, Name: "token"}
	amxType      = &Type{Kind: OtherKind, Name: "x86_amx"}
	mmxType      = &Type{Kind: OtherKind, Name: "x86_mmx"}
)

// Rare widths and address spaces, by number.
var otherInts, otherPointers sync.Map

// IntType returns the integer type of a width.
func IntType(bits int) *Type {
	switch bits {
	case 1:
		return I1
	case 8:
		return I8
	case 16:
		return I16
	case 32:
		return I32
	case 64:
		return I64
	case 128:
		return I128
	}
	t, ok := otherInts.Load(bits)
	if !ok {
		t, _ = otherInts.LoadOrStore(bits, &Type{Kind: IntKind, Bits: bits})
	}
	return t.(*Type)
}

// PointerType returns the pointer type of an address space.
func PointerType(space int) *Type {
	if space == 0 {
		return Ptr
	}
	t, _ := otherPointers.LoadOrStore(space, &Type{Kind: PointerKind, AddrSpace: space})
	return t.(*Type)
}

// IsVoid reports whether t is void.
func (t *Type) IsVoid() bool { return t.Kind == VoidKind }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsFloat reports whether t is a scalar floating-point type of any width.
func (t *Type) IsFloat() bool { return t.Kind == FloatKind }

// IsPointer reports whether t is a scalar pointer.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a fixed or scalable vector.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsScalar reports whether t can be the element of a vector.
func (t *Type) IsScalar() bool { return IntKind <= t.Kind && t.Kind <= PointerKind }

// IsAggregate reports whether t is an array or a struct.
func (t *Type) IsAggregate() bool { return t.Kind == ArrayKind || t.Kind == StructKind }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == VectorKind {
		return t.Elem
	}
	return t
}

// String spells the type as LLVM 22 does.
func (t *Type) String() string {
	switch t.Kind {
	case IntKind:
		return "i" + strconv.Itoa(t.Bits)
	case PointerKind:
		if t.AddrSpace != 0 {
			return "ptr addrspace(" + strconv.Itoa(t.AddrSpace) + ")"
		}
		return "ptr"
	case VectorKind:
		if t.Scalable {
			return "<vscale x " + strconv.FormatInt(t.Len, 10) + " x " + t.Elem.String() + ">"
		}
		return "<" + strconv.FormatInt(t.Len, 10) + " x " + t.Elem.String() + ">"
	case ArrayKind:
		return "[" + strconv.FormatInt(t.Len, 10) + " x " + t.Elem.String() + "]"
	case StructKind:
		return t.structString()
	case FunctionKind:
		return t.Elem.String() + " (" + t.fieldList() + ")"
	}
	return t.Name
}

func (t *Type) structString() string {
	if t.Name != "" {
		return "%" + QuoteName(t.Name)
	}
	body := "{}"
	if len(t.Fields) > 0 {
		body = "{ " + t.fieldList() + " }"
	}
	if t.Packed {
		return "<" + body + ">"
	}
	return body
}

func (t *Type) fieldList() string {
	names := make([]string, 0, len(t.Fields)+1)
	for _, field := range t.Fields {
		names = append(names, field.String())
	}
	if t.Variadic {
		names = append(names, "...")
	}
	return strings.Join(names, ", ")
}
