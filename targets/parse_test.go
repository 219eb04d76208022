package targets

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// toy is small enough to work every price out by hand.
const toy = `vplan-target 1
triple x86_64
issue-width 4
scalar-registers 16
vector-registers 16
width 128
resource any units=4 everything
resource vec units=2 within=any vectors
resource div divider
library svml 4,8 sinf
library sleef vscale4-masked sinf
add i64: 1/1/1/any
add i32: 1/1/1/any 1/1/2/vec = 2 4 8 16
sdiv i32: 5/2/20/div*10+vec
sdiv i32 constant: 3/3/4/any*3
fadd float: 2/1/3/vec = = x
extract.all i32: 0/0/0 2/2/2/vec*2 4
insert.all i32: 0/0/0 3/2/3/vec*2 6
gather i32: ~1/1/5 ~9/9/9 7/4/12/vec*4
interleaved.load i32 factor=5: 5/5/5 20/10/7 40
interleaved.load i32 factor=5 members=1: 1/1/5 6/2/7 12
end
`

func mustRead(t testing.TB, text string) *Target {
	t.Helper()
	target, err := Parse("mine.target", []byte(text))
	require.NoError(t, err)
	return target
}

func priceOf(t testing.TB, view *View, text string) *Price {
	t.Helper()
	return view.Price(mustParse(t, text))
}

func extending(base, lines string) string {
	return "vplan-target 1\nextends " + base + "\n" + lines + "\nend\n"
}

func TestCells(t *testing.T) {
	target := mustRead(t, toy)
	view := target.Views()[0]
	assert.Equal(t, "mine", target.Name)
	for text, want := range map[string]struct {
		cost   Cost
		cycles Cycles
	}{
		"add i32":                {1, Cycles{1, 1, []Use{{0, 0.25}}}},
		"add ptr":                {1, Cycles{1, 1, []Use{{0, 0.25}}}},
		"add <4 x i32>":          {1, Cycles{1, 2, []Use{{0, 0.25}, {1, 0.5}}}},
		"add <16 x i32>":         {4, Cycles{4, 2, []Use{{0, 1}, {1, 2}}}},
		"sdiv i32 uniform":       {5, Cycles{2, 20, []Use{{0, 0.25}, {1, 0.5}, {2, 10}}}},
		"sdiv i32 pow2":          {3, Cycles{3, 4, []Use{{0, 0.75}}}},
		"fadd <8 x float>":       {Impossible, Cycles{}},
		"add <vscale x 4 x i32>": {Impossible, Cycles{}},
	} {
		price := priceOf(t, view, text)
		assert.Equal(t, want.cost, price.Cost, text)
		assert.Equal(t, want.cycles, price.Cycles, text)
		assert.Empty(t, price.Fallback, text)
	}
	assert.False(t, view.Legal(mustParse(t, "gather <2 x i32>")))
	assert.True(t, view.Legal(mustParse(t, "gather <4 x i32> masked-index32")))
}

func TestFallbacks(t *testing.T) {
	view := mustRead(t, toy).Views()[0].Counting()
	for _, want := range []struct {
		text string
		rule Rule
		cost Cost
	}{
		{"add <256 x i32>", RuleSplit, 64},
		{"interleaved.load <2 x i32> factor=5 members=3", RuleMembers, 13},
		{"fadd <2 x bfloat>", RuleSimilar, 2},
		{"sdiv <4 x i32>", RuleScalarized, 4*5 + 4 + 6},
		{"ctpop i32", RuleDefault, 1},
	} {
		price := priceOf(t, view, want.text)
		assert.Equal(t, want.rule, price.Fallback, want.text)
		assert.Equal(t, want.cost, price.Cost, want.text)
	}
	priceOf(t, view, "ctpop i32")
	priceOf(t, view, "add i32")
	stats := view.Stats()
	assert.EqualValues(t, 7, stats.Lookups)
	assert.Equal(t, map[Kind]int64{KindInteger: 1}, stats.Hits)
	require.Len(t, stats.Fallbacks, 5)
	assert.Equal(t, Fallback{"ctpop i32", RuleDefault, 2}, stats.Fallbacks[1])
	assert.Equal(t, Impossible, view.Price(Operation{Opcode: 255, Elem: 255}).Cost)
}

func TestStatsMergeInAnyOrder(t *testing.T) {
	view := mustRead(t, toy).Views()[0]
	count := func(texts ...string) Stats {
		counting := view.Counting()
		for _, text := range texts {
			priceOf(t, counting, text)
		}
		return counting.Stats()
	}
	var forwards, backwards Stats
	forwards.Merge(count("ctpop i32", "add i32"))
	forwards.Merge(count("abs i8", "ctpop i32"))
	backwards.Merge(count("abs i8", "ctpop i32"))
	backwards.Merge(count("ctpop i32", "add i32"))
	assert.Equal(t, count("ctpop i32", "add i32", "abs i8", "ctpop i32"), forwards)
	assert.Equal(t, forwards, backwards)
}

func TestVectorFunction(t *testing.T) {
	target := mustRead(t, toy)
	has := func(library, function string, lanes int, scalable bool) [2]bool {
		exists, masked := target.VectorFunction(library, function, lanes, scalable)
		return [2]bool{exists, masked}
	}
	assert.Equal(t, [2]bool{true, false}, has("svml", "sinf", 8, false))
	assert.Equal(t, [2]bool{true, true}, has("sleef", "sinf", 4, true))
	assert.Zero(t, has("svml", "sinf", 16, false))
	assert.Zero(t, has("svml", "cosf", 8, false))
	assert.Zero(t, has("sleef", "sinf", 4, false))
}

func TestExtendingChangesOnlyWhatItNames(t *testing.T) {
	base := mustLoad("skylake-avx512")
	mine := mustRead(t, extending("skylake-avx512", `issue-width 5
max-interleave 2
resource gather units=2 the gather unit
adjust gather per-lane=gather*3
adjust kind=float bits=512 latency=2
fdiv <8 x float>: ./2/13/gather
mul i64: 7 .
add i32 constant: 9
prices 512
xor <16 x i32>: 5`))
	assert.Equal(t, []string{"mine", "skylake-avx512"}, []string{mine.Name, mine.Extends})
	assert.Equal(t, []float64{5, 4}, []float64{mine.Core.IssueWidth, base.Core.IssueWidth})
	narrow, wide, was := mine.View(0, 0), mine.View(512, 0), base.View(0, 0)
	assert.Equal(t, 2, wide.MaxInterleave)

	unit := len(mine.Core.Resources) - 1
	assert.Contains(t, priceOf(t, narrow, "gather <8 x float>").Uses, Use{unit, 12})
	assert.Equal(t, priceOf(t, was, "fdiv <8 x float>").Cost, priceOf(t, narrow, "fdiv <8 x float>").Cost)
	assert.Equal(t, Cycles{4, 13, []Use{{unit, 1}}}, priceOf(t, narrow, "fdiv <16 x float>").Cycles, "two of the new halves")
	assert.EqualValues(t, 7, priceOf(t, narrow, "mul i64").Cost)
	assert.Equal(t, priceOf(t, was, "mul i64").Cycles, priceOf(t, narrow, "mul i64").Cycles)
	for _, same := range []string{"mul <2 x i64>", "add i32", "add <4 x i32> constant", "xor <16 x i32>", "fadd <16 x float>"} {
		assert.Equal(t, priceOf(t, was, same), priceOf(t, narrow, same), same)
	}
	assert.EqualValues(t, 9, priceOf(t, narrow, "add i32 constant").Cost)
	assert.EqualValues(t, 5, priceOf(t, wide, "xor <16 x i32>").Cost)
	assert.EqualValues(t, 8, priceOf(t, wide, "fadd <16 x float>").Latency)
}

func TestAdjustSelectsCellsOfOneRow(t *testing.T) {
	base := mustLoad("skylake-avx512")
	mine := mustRead(t, extending("skylake-avx512", `adjust mul latency=2
adjust mul <4 x i32>: up-to=8 latency=3
adjust udiv <8 x i32> constant: legal=512 latency=5`))
	factor := func(bits int, op string) float64 {
		return priceOf(t, mine.View(bits, 0), op).Latency / priceOf(t, base.View(bits, 0), op).Latency
	}
	for op, want := range map[string]float64{
		"mul <2 x i32>": 2, "mul <4 x i32>": 6, "mul <8 x i32>": 6, "mul <16 x i32>": 2, "mul <4 x i64>": 2,
		"udiv <8 x i32> constant": 5, "udiv <16 x i32> constant": 1, "udiv <8 x i32>": 1,
	} {
		assert.InDelta(t, want, factor(512, op), 1e-9, op)
	}
	assert.InDelta(t, 1, factor(256, "udiv <8 x i32> constant"), 1e-9)
}

func TestTheManualsExampleReads(t *testing.T) {
	manual, err := os.ReadFile("../docs/targets.md")
	require.NoError(t, err)
	_, example, _ := strings.Cut(string(manual), "```\nvplan-target")
	example, _, _ = strings.Cut(example, "```")
	assert.Equal(t, "my-skylake", mustRead(t, "vplan-target"+example).Name)
}

func TestRulesFollowTheInstructionSetUnlessStated(t *testing.T) {
	rules := func(text string) ISA { return mustRead(t, text).Views()[0].ISA }
	assert.Equal(t, ISA{NarrowestInteger: 8, MaskedFixedGroups: true, ConvertingLoads: true, NarrowProducts: true}, rules(toy))
	early := rules(strings.Replace(toy, "triple", "narrow-products no\nvector-length yes\ntriple", 1))
	assert.Equal(t, ISA{NarrowestInteger: 8, MaskedFixedGroups: true, ConvertingLoads: true, VectorLength: true}, early)
	assert.False(t, rules(extending("neoverse-n1", "")).MixedSignDotProducts)
	assert.True(t, rules(extending("neoverse-n1", "features +dotprod,+i8mm")).MixedSignDotProducts)

	_, err := Parse("mine.target", []byte(extending("haswell", "foreseen-steps 200")))
	assert.ErrorContains(t, err, "unforeseen-steps must be more than foreseen-steps")
}

func TestMistakesNameTheirLine(t *testing.T) {
	for line, want := range map[string]string{
		"isue-width 4":              `unknown setting "isue-width"; did you mean issue-width?`,
		"issue-width 0":             "issue-width must be at least 0.01",
		"issue-width NaN":           `issue-width must be a number from 0 to 1000000, not "NaN"`,
		"fold-tail true":            `fold-tail must be yes or no, not "true"`,
		"min-vf 4":                  "min-vf is not modelled: remove the line",
		"max-interleave 0":          "max-interleave must be at least 1",
		"extends znver3":            `"extends" must come once, before every line but name and description`,
		"fadd float 1":              `a row needs ":" between the operation and its cells`,
		"fadd float:":               "the row has no cells",
		"fadd i32: 1":               "fadd does not apply to i32",
		"fadd float: -1":            `cell "-1": the cost must be a whole number from 0 to 1000000, not "-1"`,
		"fadd float: 1/2":           `cell "1/2": write COST or COST/MICRO-OPS/LATENCY/RESOURCES`,
		"fadd float: =":             `"=" repeats the cell before it, and there is none`,
		"fadd <64 x float>: 1 2":    `too many cells: "2" would be for more than 64 lanes`,
		"fadd <128 x float>: 1":     "rows stop at 64 lanes",
		"prices 512":                "no width has 512-bit legal vectors",
		"width 512":                 "x86-64-v3 has no prices for 512-bit vectors",
		"width 100":                 `the width must be a power of two from 8 to 65536 bits, not "100"`,
		"resource a units=0":        "units must be at least 1",
		"library svml 3 sinf":       `"3" is not a library form like 8 or vscale4-masked`,
		"fadd float: 1/1/1/nowhere": `cell "1/1/1/nowhere": unknown resource "nowhere"`,
	} {
		_, err := Parse("mine.target", []byte(extending("x86-64-v3", line)))
		assert.ErrorContains(t, err, "mine.target:3: "+want)
	}
}

func TestFilesOfOtherKinds(t *testing.T) {
	for text, want := range map[string]string{
		"":                              "f: the file is empty",
		"\xef\xbb\xbf\r\n":              "f: the file is empty",
		"# nothing\n":                   "f:1: the file has nothing but comments",
		"\x7fELF\x02\x01\x01\x00\x00":   "f: this is a binary file",
		`{"schema": 1}`:                 "f:1: this looks like JSON",
		"; ModuleID = 'a.c'\n":          "f:1: this looks like LLVM IR",
		"hello\n":                       `f:1: not a target file: its first line must be "vplan-target 1"`,
		"vplan-target 2\nend\n":         `f:1: this vplan reads version 1 of the target format, not "2"`,
		"vplan-target 1\nend\n":         "f: the target lacks a triple",
		"vplan-target 1\nextends zen3":  `cannot extend "zen3"`,
		toy[:len(toy)-len("end\n")]:     "f:21: the file is cut off",
		toy[:strings.Index(toy, "/20")]: "f:14: the file seems cut off in this line",
		toy + "more\n":                  `f:23: there is more after the "end" line`,
	} {
		_, err := Parse("f", []byte(text))
		assert.ErrorContains(t, err, want)
	}
}

func TestEncodingsReadTheSame(t *testing.T) {
	windows := strings.ReplaceAll(toy, "\n", "\r\n")
	utf16 := func(order unicode.Endianness, mark unicode.BOMPolicy) string {
		text, err := unicode.UTF16(order, mark).NewEncoder().String(windows)
		require.NoError(t, err)
		return text
	}
	want := mustRead(t, toy)
	for _, text := range []string{
		windows, "\xef\xbb\xbf" + toy, strings.ReplaceAll(toy, " ", "\t"), strings.TrimSpace(toy),
		strings.ReplaceAll(toy, "\n", "\r"), strings.ReplaceAll(toy, " ", "\u00a0"),
		utf16(unicode.LittleEndian, unicode.UseBOM), utf16(unicode.BigEndian, unicode.UseBOM),
	} {
		got := mustRead(t, text)
		assert.Equal(t, want.Core, got.Core)
		assert.Equal(t, want.Views()[0].Facts, got.Views()[0].Facts)
		assert.Equal(t, priceOf(t, want.Views()[0], "add <64 x i32>"), priceOf(t, got.Views()[0], "add <64 x i32>"))
	}
	_, err := Parse("f", []byte(utf16(unicode.LittleEndian, unicode.IgnoreBOM)))
	assert.ErrorContains(t, err, "UTF-16 without a byte-order mark")
}

func TestLoadFromFile(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "my cpu.target")
	require.NoError(t, os.WriteFile(path, []byte(toy), 0o600))
	target, err := Load(path)
	require.NoError(t, err)
	assert.Equal(t, "my cpu", target.Name)

	_, err = Load(filepath.Join(folder, "absent.target"))
	assert.ErrorIs(t, err, os.ErrNotExist)
	_, err = Load(folder)
	assert.ErrorContains(t, err, "cannot read the target")
	_, err = Load("skylak")
	assert.ErrorContains(t, err, "did you mean skylake")
}

func FuzzTarget(f *testing.F) {
	f.Add([]byte(toy))
	f.Add([]byte(extending("neoverse-v1", "adjust kind=load vector pressure=2\nwidth 128\nfadd <vscale x 2 x float>: ./1/2/v = x\nresource v units=3")))
	f.Fuzz(func(t *testing.T, data []byte) {
		target, err := Parse("f", data)
		if err != nil {
			require.True(t, strings.HasPrefix(err.Error(), "f:"), err)
			return
		}
		target.VectorFunction("svml", "sinf", 4, false)
		view := target.View(256, 512)
		for opcode := range opcodeCount {
			for _, lanes := range []uint16{1, 4, 256} {
				price := view.Price(Operation{Opcode: opcode, Elem: I32, Lanes: lanes})
				if price.Cost < 0 || price.Cost > Impossible || !(price.MicroOps >= 0 && price.MicroOps < 1e100) {
					t.Fatalf("%s on %d lanes: %+v", opcode, lanes, price)
				}
			}
		}
	})
}
