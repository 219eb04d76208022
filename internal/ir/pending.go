package ir

import "errors"

type encoding uint8
type nodeIndex struct{}

var isNameByte [256]bool

// An MDKind names a metadata attachment.
type MDKind string

// The attachments that analysis reads.
const (
	MDDebug           MDKind = "dbg"
	MDTBAA            MDKind = "tbaa"
	MDAliasScope      MDKind = "alias.scope"
	MDNoAlias         MDKind = "noalias"
	MDAccessGroup     MDKind = "llvm.access.group"
	MDParallelLoop    MDKind = "llvm.mem.parallel_loop_access"
	MDLoop            MDKind = "llvm.loop"
	MDProf            MDKind = "prof"
	MDRange           MDKind = "range"
	MDNonTemporal     MDKind = "nontemporal"
	MDInvariantLoad   MDKind = "invariant.load"
	MDNonNull         MDKind = "nonnull"
	MDNoUndef         MDKind = "noundef"
	MDAlign           MDKind = "align"
	MDDereferenceable MDKind = "dereferenceable"
)

// A Node is a metadata node; one number is one *Node, so == works. All methods accept nil, and an
// index out of range or an operand of another kind gives the zero result.
type Node struct {
	ID   int    // N of !N; -1 for a node written in place
	Kind string // "DILocation" and the like; empty for a tuple
	Span Span   // after "!N = "
}

func (n *Node) Len() int                    { return 0 }
func (n *Node) Node(i int) *Node            { return nil }
func (n *Node) Str(i int) string            { return "" }
func (n *Node) Int(i int) (int64, bool)     { return 0, false }
func (n *Node) OperandText(i int) string    { return "" } // as written: "!5", "i32 4"
func (n *Node) Field(name string) int       { return -1 } // the index of a named field
func (m *Module) Node(id int) *Node         { return nil }
func (m *Module) ArgNode(arg *Value) *Node  { return nil }
func (v *Value) Metadata(k MDKind) *Node    { return nil }
func (f *Function) Metadata(k MDKind) *Node { return nil }

// MetadataSpan returns the span of the "!N" of an attachment. Add a new one at v.Span.End.
func (v *Value) MetadataSpan(k MDKind) (Span, bool) { return Span{}, false }

// A Bundle is an operand bundle of a call.
type Bundle struct {
	Tag  string
	Args []*Value
}

func (v *Value) Bundles() []Bundle { return nil }

// A Location is a place in source code, or zero. It converts to legality.Location.
type Location struct {
	File, Directory string
	Line, Column    int
}

// A Frame is one level of inlining.
type Frame struct {
	Location
	Function string
}

func (v *Value) Location() Location    { return Location{} } // the innermost frame in the user's code
func (v *Value) Frames() []Frame       { return nil }        // innermost first
func (l *Loop) Location() Location     { return Location{} }
func (l *Loop) Frames() []Frame        { return nil }
func (f *Function) Location() Location { return Location{} }
func (f *Function) SourceName() string { return "" } // from debug information, or ""

// Position returns the line and column, from 1, of an offset in Text.
func (m *Module) Position(offset int32) (line, column int) { return 0, 0 }

// Encode turns an edited copy of Text back into the file's encoding, with its byte-order mark.
func (m *Module) Encode(text string) []byte { return []byte(text) }

// Newline returns the file's line end, "\n" or "\r\n".
func (m *Module) Newline() string { return "\n" }

// MaxFileBytes is the size of the largest file that Parse reads.
const MaxFileBytes = 1 << 30

// A SyntaxError prints as file:line:col: message, the line and a caret.
type SyntaxError struct {
	Path string
	Diagnostic
}

func (e *SyntaxError) Error() string { return e.Message }

// Parse reads a module. It keeps data, which the caller must not change afterwards.
func Parse(path string, data []byte) (*Module, error) {
	return nil, errors.New("the parser lands next")
}
