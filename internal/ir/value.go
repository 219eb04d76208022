package ir

// A Value is an instruction, a parameter, the address of a global or a constant.
//
// Args by operation, where the text's order does not already say:
//
//	store    value, pointer
//	call     the arguments; Callee holds the function or pointer called
//	phi      incoming values, matching Targets
//	br       the condition, if any; Targets holds the true block, then the false one
//	switch   the condition, then the case values; Targets holds the default, then the cases
//	GEP      the base, then the indices; Elem is the source element type
//
// A constant expression has an instruction's Op, ID -1 and no Block.
type Value struct {
	Op    Op
	Pred  Predicate
	Flags Flags
	ID    int32 // dense per function over parameters and instructions, in text order; otherwise -1
	Type  *Type
	Args  []*Value
	Users []*Value // of a parameter or instruction, once per use
	Block *Block
	Name  string // without % or quotes; empty when there is no result
	// Int is a ConstInt sign-extended from its width (i1 true is -1), the float64 bits of a
	// ConstFloat, or the alignment of a load, store or alloca.
	Int     int64
	Elem    *Type
	Targets []*Block
	Callee  *Value
	Func    *Function // what a FunctionRef names
	Global  *Global   // what a GlobalRef names
	Attrs   *Attrs    // of a parameter or a call site; may be nil
	Span    Span
}
