// Package ir reads textual LLVM IR, versions 14 to 22, into functions, blocks, dominators and loops.
//
// It keeps what analysis needs and byte offsets for the rest. It does not verify a module as LLVM
// would, and it knows nothing of vectorization. Once parsed, a module is safe for concurrent reading.
package ir

// A Span is a range of bytes in Module.Text.
type Span struct{ Start, End int32 }

// A Module is one parsed file.
type Module struct {
	Path      string // as the user named it
	Text      string // decoded to UTF-8; names are slices of it
	Triple    string
	Layout    *Layout
	Functions []*Function // definitions and declarations, in file order
	Globals   []*Global
	Warnings  []Diagnostic
}

// A Diagnostic is a message about one place in the text.
type Diagnostic struct {
	Line, Column int // from 1; zero when it concerns the whole file
	Message      string
}

// A Global is a variable, alias or ifunc.
type Global struct {
	Name     string
	Type     *Type // of its contents
	Align    int64
	Constant bool
	Alias    bool // may name the same memory as another global
	Weak     bool // extern_weak, so its address may be null
}

// A Function is a definition or a declaration.
type Function struct {
	Module *Module
	Name   string // without @ or quotes
	Type   *Type
	Params []*Value
	Attrs  *Attrs   // never nil
	Blocks []*Block // entry first; empty for a declaration or a body that could not be read
	// NumValues bounds Value.ID, so that results can live in slices beside the IR.
	NumValues int
	Intrinsic Intrinsic
	Span      Span
}

// A Block is a basic block. Its phis come first and its terminator last.
type Block struct {
	Func         *Function
	ID           int32 // index in Func.Blocks
	Name         string
	Insts        []*Value
	Preds, Succs []*Block // without repeats
	Loop         *Loop    // the innermost loop around it, or nil
}

// A Loop is a natural loop. It need not have a preheader, one latch or dedicated exits.
type Loop struct {
	Header   *Block
	Parent   *Loop
	Children []*Loop
	Blocks   []*Block // of an innermost loop: in reverse postorder, header first
	Latches  []*Block
	Exiting  []*Block // inside, with a successor outside
}
