package ir

import (
	"cmp"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// An Option changes what Parse keeps.
type Option uint8

// LoopsOnly checks every function but keeps Blocks only for those that have a loop, which saves most
// of the memory.
const LoopsOnly Option = 1

// Parse reads a module. It keeps data, which the caller must not change afterwards. The error is a
// *SyntaxError.
func Parse(path string, data []byte, options ...Option) (*Module, error) {
	m := &Module{Path: path, AttrGroups: map[int]Span{}, symbols: map[string]*Value{}}
	if problem := m.decode(data); problem != "" {
		return nil, &SyntaxError{Path: path, Diagnostic: Diagnostic{Message: problem}}
	}
	f := &file{
		Module:     m,
		loopsOnly:  slices.Contains(options, LoopsOnly),
		namedTypes: map[string]*namedType{},
		groups:     map[int]*Attrs{},
		undeclared: map[undeclaredKey]*Value{},
	}
	outline := newParser(f)
	if failed := catch(outline.readOutline); failed != nil {
		return nil, f.explain(failed)
	}
	if f.entities == 0 {
		return nil, &SyntaxError{Path: path, Diagnostic: Diagnostic{Message: "the file has only comments and no IR"}}
	}
	f.readBodies(outline)
	for _, b := range f.bodies {
		if b.failed != nil && !b.failed.local {
			return nil, f.explain(b.failed)
		} else if b.failed != nil {
			f.warnAt(b.failed.offset, "%s; @%s is skipped", b.failed.message, QuoteName(b.fn.Name))
		}
	}
	f.reportAssumptions()
	return m, nil
}

// A file is the state that the parsers of one module share. Reading goes in two passes: the outline
// takes in everything but the bodies of functions, which are then read in parallel.
type file struct {
	*Module
	loopsOnly     bool
	entities      int  // top-level items read so far
	isDump        bool // has the banner of a pass dump
	layoutAssumed bool
	namedTypes    map[string]*namedType
	groups        map[int]*Attrs
	bodies        []body
	groupUses     []groupUse
	sizedParams   []sizedParam
	outlined      bool

	missingGroups, missingMetadata atomic.Bool

	mu         sync.Mutex // guards the fields below
	types      typeTable
	undeclared map[undeclaredKey]*Value
}

type body struct {
	fn     *Function
	start  int // just after the opening brace
	failed *failure
}

// An undeclared function is known by its name and the type that it is called with.
type undeclaredKey struct {
	name     string
	function *Type
}

// A parser reads the outline or one body at a time, and reuses its memory for the next.
type parser struct {
	lexer
	*file
	scope
	graph flowGraph

	values    slab[Value]
	constants slab[Value] // never taken back, since cachedInts points into it
	valueRefs slab[*Value]
	blocks    slab[Block]
	blockRefs slab[*Block]
	attrs     slab[Attrs]

	valueStack []*Value
	blockStack []*Block
	typeStack  []*Type
	cachedInts [256]*Value
	plainAttrs map[Attr]*Attrs
}

func newParser(f *file) *parser {
	return &parser{lexer: lexer{src: f.Text}, file: f, plainAttrs: map[Attr]*Attrs{}}
}

// bytesPerWorker is about 2 ms of reading: below that, another thread costs more than it saves.
const bytesPerWorker = 256 << 10

func (f *file) readBodies(first *parser) {
	size := 0
	for _, b := range f.bodies {
		size += int(b.fn.Span.End) - b.start
	}
	var next atomic.Int64
	work := func(p *parser) {
		for i := next.Add(1) - 1; i < int64(len(f.bodies)); i = next.Add(1) - 1 {
			p.readBody(&f.bodies[i])
		}
	}
	var workers errgroup.Group
	for range min(runtime.GOMAXPROCS(0), size/bytesPerWorker, len(f.bodies)) - 1 {
		workers.Go(func() error {
			work(newParser(f))
			return nil
		})
	}
	work(first)
	_ = workers.Wait() // failures are kept with their bodies
}

// assume stands in for a symbol whose declaration was filtered out: a function of the given type that
// may do anything, or, without a type, a global that may be any memory.
func (f *file) assume(name string, function, pointer *Type) *Value {
	f.mu.Lock()
	defer f.mu.Unlock()
	key := undeclaredKey{name, cmp.Or(function, pointer)}
	v := f.undeclared[key]
	if v != nil {
		return v
	}
	v = &Value{Op: GlobalRef, ID: -1, Name: name, Type: pointer}
	if function == nil {
		v.Global = &Global{Name: name, Type: &Type{Kind: StructKind, Opaque: true}, Alias: true, Weak: true}
	} else {
		v.Op, v.Func = FunctionRef, &Function{Module: f.Module, Name: name, Type: function, Attrs: &Attrs{}}
		for i, t := range function.Fields {
			v.Func.Params = append(v.Func.Params, &Value{Op: Param, ID: int32(i), Type: t, Func: v.Func})
		}
		v.Func.NumValues = len(function.Fields)
		v.Func.recogniseIntrinsic()
	}
	f.undeclared[key] = v
	return v
}

// recogniseIntrinsic leaves a function with the wrong signature opaque, so that analyses may index the
// arguments of any intrinsic that they know.
func (f *Function) recogniseIntrinsic() {
	if f.Intrinsic = LookupIntrinsic(f.Name); f.Intrinsic == NotIntrinsic {
		return
	}
	if f.Defined || !f.Intrinsic.accepts(f.Type) {
		f.Intrinsic = OtherIntrinsic
	}
	f.Intrinsic.impliedAttrs(f.Attrs)
}

func (f *file) warnAt(offset int, format string, args ...any) {
	line, column := f.Position(int32(offset))
	f.Warnings = append(f.Warnings, Diagnostic{line, column, fmt.Sprintf(format, args...)})
}

func (f *file) warn(message string) { f.Warnings = append(f.Warnings, Diagnostic{Message: message}) }

// reportAssumptions warns of each kind of thing that the file uses but does not define.
func (f *file) reportAssumptions() {
	var names []string
	for _, v := range slices.SortedFunc(maps.Values(f.undeclared), compareAssumed) {
		if v.Func != nil {
			f.Functions = append(f.Functions, v.Func)
		} else {
			f.Globals = append(f.Globals, v.Global)
		}
		if v.Func == nil || v.Func.Intrinsic == NotIntrinsic { // LLVM too lets intrinsics go undeclared
			names = append(names, abbreviate(v.String()))
		}
	}
	before := len(f.Warnings)
	if names = slices.Compact(names); len(names) > 0 {
		const shown = 3
		list := strings.Join(names[:min(shown, len(names))], ", ")
		if len(names) > shown {
			list += fmt.Sprintf(" and %d more", len(names)-shown)
		}
		f.warn("no declaration of " + list + ": assuming that such functions may touch any memory and such globals may overlap")
	}
	if f.missingGroups.Load() {
		f.warn("attribute groups are used but not defined: assuming that they are empty, so they name no CPU")
	}
	if f.missingMetadata.Load() {
		f.warn("metadata is used but not defined: assuming that it gives no alias information, loop hints or source lines")
	}
	if len(f.Warnings) > before && f.SourceFile != "" && len(f.groups)+f.NextMetadata == 0 {
		f.warn("the file starts like a compiler's whole output, but lacks its end; is it cut off?")
	}
	if f.layoutAssumed && f.Triple == "" && (len(f.Warnings) > before || len(f.namedTypes) > 0) {
		f.warn("no target datalayout: assuming that of x86-64")
	}
}

func compareAssumed(a, b *Value) int {
	spell := func(v *Value) string {
		if v.Func != nil {
			return v.Func.Type.String()
		}
		return v.Type.String()
	}
	if a.Name != b.Name {
		return strings.Compare(a.Name, b.Name)
	}
	return strings.Compare(spell(a), spell(b))
}
