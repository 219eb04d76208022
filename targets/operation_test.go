package targets

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func mustParse(t testing.TB, text string) Operation {
	t.Helper()
	op, err := ParseOperation(text)
	require.NoError(t, err)
	return op
}

func TestOperationText(t *testing.T) {
	for text, want := range map[string]Operation{
		"fdiv <8 x float>": {Opcode: FDiv, Elem: Float, Lanes: 8},
		"sdiv i32 pow2":    {Opcode: SDiv, Elem: I32, Form: PowerOfTwo},
		"zext <vscale x 4 x i8> to <vscale x 4 x i32>":  {Opcode: ZExt, Elem: I32, From: I8, Lanes: 4, Scalable: true},
		"icmp <2 x i64> uge constant":                   {Opcode: ICmp, Elem: I64, Lanes: 2, Predicate: UnsignedOrEqual, Form: UniformConstant},
		"interleaved.load <8 x i16> factor=3 members=2": {Opcode: InterleavedLoad, Elem: I16, Lanes: 8, Factor: 3, Members: 2},
	} {
		assert.Equal(t, want, mustParse(t, text))
		assert.Equal(t, text, want.String())
	}
	assert.Equal(t, mustParse(t, "icmp <2 x i64> uge"), mustParse(t, " icmp\tule < 2 x i64 > "))
	assert.Equal(t, mustParse(t, "sqrt float"), mustParse(t, "llvm.sqrt float"))
}

func TestOperationMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "no operation given",
		"fdvi float":                   "did you mean fdiv",
		"fdiv":                         "fdiv needs a type",
		"fdiv i32":                     "fdiv does not apply to i32",
		"fdiv <8 x float":              "no closing '>'",
		"fdiv <3 x float>":             "must be a power of two",
		"fdiv <8 x flaot>":             `unknown element type "flaot"`,
		"fdiv float float":             "too many types",
		"fdiv float eq":                "takes no predicate",
		"fdiv float to double":         "takes one type",
		"add i32 quickly":              `"quickly" is not a type`,
		"add i32 factor=2":             "takes no factor",
		"zext i32":                     "needs two types",
		"zext i32 to i8":               "cannot turn i32 into i8",
		"zext <4 x i8> to <8 x i32>":   "the same lanes",
		"interleaved.load <4 x i8>":    "needs factor=N",
		"interleaved.load i8 factor=x": "factor must be a number",
	} {
		_, err := ParseOperation(text)
		assert.ErrorContains(t, err, want, text)
	}
}

func TestEveryOpcodeIsNamedAndDocumented(t *testing.T) {
	manual, err := os.ReadFile("../docs/targets.md")
	require.NoError(t, err)
	assert.Len(t, opcodeByName(), int(opcodeCount)-1, "names are distinct")
	for o := Opcode(1); o < opcodeCount; o++ {
		assert.NotEmpty(t, o.Kind(), o)
		assert.Contains(t, string(manual), "`"+o.String()+"`")
	}
}

func TestInt(t *testing.T) {
	for bits, want := range map[int]Elem{1: I1, 2: I8, 8: I8, 24: I32, 33: I64, 65: I128, 256: I128} {
		assert.Equal(t, want, Int(bits))
	}
}
