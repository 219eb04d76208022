package ir

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/llir/llvm/asm"
	llir "github.com/llir/llvm/ir"
	"github.com/llir/llvm/ir/types"
	"github.com/llir/llvm/ir/value"
	"github.com/stretchr/testify/require"
)

// opaqueSpelling spells one of llir's types with opaque pointers.
func opaqueSpelling(t types.Type) string {
	list := func(fields []types.Type) []*Type {
		out := make([]*Type, len(fields))
		for i, field := range fields {
			out[i] = &Type{Kind: OtherKind, Name: opaqueSpelling(field)}
		}
		return out
	}
	switch t := t.(type) {
	case *types.PointerType:
		return PointerType(int(t.AddrSpace)).String()
	case *types.ArrayType:
		return fmt.Sprintf("[%d x %s]", t.Len, opaqueSpelling(t.ElemType))
	case *types.VectorType:
		return fmt.Sprintf("<%d x %s>", t.Len, opaqueSpelling(t.ElemType))
	case *types.FuncType:
		return (&Type{Kind: FunctionKind, Elem: list([]types.Type{t.RetType})[0], Fields: list(t.Params), Variadic: t.Variadic}).String()
	case *types.StructType:
		if t.Name() == "" {
			return (&Type{Kind: StructKind, Fields: list(t.Fields), Packed: t.Packed}).String()
		}
	}
	return t.String()
}

// outlineByLlir lists a function's blocks, opcodes and types as llir/llvm reads them.
func outlineByLlir(fn *llir.Func) []string {
	lines := []string{fn.Ident() + " " + opaqueSpelling(fn.Sig)}
	add := func(inst llir.LLStringer) {
		text, t := inst.LLString(), "void"
		if v, ok := inst.(value.Named); ok {
			text, t = strings.TrimPrefix(text, v.Ident()+" = "), opaqueSpelling(v.Type())
		}
		words := strings.Fields(text)
		if isCallPrefix(words[0]) {
			words = words[1:]
		}
		if !strings.Contains(text, "@llvm.dbg.") {
			lines = append(lines, strings.TrimSuffix(words[0], ",")+" "+t)
		}
	}
	for _, b := range fn.Blocks {
		lines = append(lines, b.Ident())
		for _, inst := range b.Insts {
			add(inst)
		}
		add(b.Term)
	}
	return lines
}

func outline(fn *Function) []string {
	lines := []string{"@" + QuoteName(fn.Name) + " " + fn.Type.String()}
	for _, b := range fn.Blocks {
		lines = append(lines, b.String())
		for _, v := range b.Insts {
			lines = append(lines, v.Op.String()+" "+v.Type.String())
		}
	}
	return lines
}

// VPLAN_LLVM14_FILES may hold a pattern of more files to compare.
func TestLLVM14TextReadsAsInLlir(t *testing.T) {
	more, err := filepath.Glob(os.Getenv("VPLAN_LLVM14_FILES"))
	require.NoError(t, err)
	summaries := regexp.MustCompile(`(?m)^\^.*\n`) // which llir does not read
	for _, path := range append(more, frontends+"shapes-llvm14.ll", frontends+"kernels-llvm14.ll") {
		text := readFile(t, path)
		theirs, err := asm.ParseString(path, summaries.ReplaceAllString(text, ""))
		require.NoError(t, err)
		ours := parse(t, text)
		require.Len(t, ours.Functions, len(theirs.Funcs))
		require.Len(t, ours.Globals, len(theirs.Globals)+len(theirs.Aliases))
		for i, fn := range theirs.Funcs {
			require.Equal(t, outlineByLlir(fn), outline(ours.Functions[i]), path)
		}
	}
}
