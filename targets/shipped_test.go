package targets

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The quick reader of shipped files reports no mistakes, so the strict one must find none.
func TestShippedFilesReadStrictly(t *testing.T) {
	files, err := os.ReadDir("data")
	require.NoError(t, err)
	require.Len(t, files, len(Names()))
	for i, name := range Names() {
		text, _ := shippedText(name)
		strict, quick := mustRead(t, text), mustLoad(name)
		assert.Equal(t, name, quick.Name)
		assert.Equal(t, shipped[i].arch, quick.Arch, name)
		assert.True(t, strings.HasPrefix(quick.LLVM, "22."), name)
		assert.Equal(t, strict.Core, quick.Core, name)
		for key, value := range quick.Views()[0].Settings() {
			assert.True(t, value == "" || strings.Contains(text, "\n"+key+" "+value+"\n"), "%s does not state %s", name, key)
		}

		chosen, note := Choose(quick.Triple, quick.CPU, quick.Features)
		assert.Same(t, quick, chosen, name)
		assert.Empty(t, note, name)

		for v, view := range quick.Views() {
			for _, op := range []string{"add i32", "fdiv <64 x double>", "narrow.usat <4 x i64> to <4 x i32>"} {
				assert.Equal(t, priceOf(t, strict.Views()[v], op), priceOf(t, view, op), name)
			}
		}
	}
}

// Basic operations take time on every target, at every width.
func TestShippedCyclesArePlausible(t *testing.T) {
	for _, name := range Names() {
		for _, view := range mustLoad(name).Views() {
			for _, text := range []string{
				"add i32", "mul i32", "sdiv i32", "shl i32", "fadd float", "fmuladd double", "fdiv float", "load i32", "store float",
				"icmp i32", "cmp.select i32", "sitofp i32 to float", "load.zext i8 to i32", "sdot i16 to i32",
			} {
				op := mustParse(t, text)
				for op.Lanes = 1; op.Lanes <= rowLanes; op.Lanes *= 2 {
					for _, op.Scalable = range []bool{false, view.ScalableBits > 0 && op.Lanes > 1} {
						price := view.Price(op)
						if price.Cost != Impossible && (price.Fallback != "" || price.MicroOps < 1 || len(price.Uses) == 0) {
							t.Errorf("%s on %s: %+v", op, name, *price)
						}
					}
				}
			}
		}
	}
}

// Well-known latencies and instruction counts of these cores.
func TestKnownCycles(t *testing.T) {
	for _, c := range []struct {
		target, op        string
		microOps, latency float64
	}{
		{"skylake", "fadd <8 x float>", 1, 4},
		{"skylake", "mul <8 x i32>", 2, 10},
		{"skylake", "store <8 x float>", 1, 1},
		{"skylake", "average <32 x i8>", 1, 1},
		{"skylake", "smul.high <16 x i16>", 1, 5},
		{"skylake", "absdiff.sum <32 x i8> to <32 x i32>", 2, 1},
		{"skylake", "sdot <16 x i16> to <16 x i32>", 2, 1},
		{"skylake", "cmp.br i32", 1, 1},
		{"skylake-avx512", "select <8 x i32>", 1, 1},
		{"haswell", "fmuladd <8 x float>", 1, 5},
		{"znver3", "fadd <8 x float>", 1, 3},
		{"znver3", "fmul <4 x double>", 1, 3},
		{"neoverse-n1", "fadd <4 x float>", 1, 2},
		{"neoverse-n1", "select <4 x i32>", 1, 2},
		{"neoverse-n1", "udot <16 x i8> to <16 x i32>", 1, 2},
		{"neoverse-v1", "add <vscale x 4 x i32>", 1, 2},
	} {
		price := priceOf(t, mustLoad(c.target).Views()[0], c.op)
		assert.Equal(t, [2]float64{c.microOps, c.latency}, [2]float64{price.MicroOps, price.Latency}, c)
	}
}

func TestKnownCosts(t *testing.T) {
	skx := mustLoad("skylake-avx512")
	assert.EqualValues(t, 2, priceOf(t, skx.View(256, 0), "fadd <16 x float>").Cost)
	assert.EqualValues(t, 1, priceOf(t, skx.View(256, 512), "fadd <16 x float>").Cost)
	for _, c := range []struct {
		target, op string
		want       Cost
	}{
		{"x86-64-v3", "interleaved.load <16 x i8> factor=3", 13}, // its parts add up to 23
		{"x86-64-v3", "extract.all <8 x i32>", 9},                // eight lanes, and the upper half once
		{"x86-64-v3", "address <4 x i64>", 0},
		{"x86-64", "address <4 x i64>", 10},
		{"neoverse-n1", "address <4 x i64>", 10},
		{"neoverse-n1", "address i64", 1},
		{"neoverse-n1", "interleaved.load <16 x i8> factor=3", 3}, // one ld3
		{"neoverse-n1", "add <vscale x 4 x i32>", Impossible},
		{"neoverse-v1", "add <vscale x 8 x i32>", 2},
		{"z16", "trunc i64 to i32", 0},
	} {
		assert.Equal(t, c.want, priceOf(t, mustLoad(c.target).Views()[0], c.op).Cost, c)
	}
}

func TestKnownLegality(t *testing.T) {
	for op, targets := range map[string]map[string]bool{
		"masked.load <8 x float>":     {"x86-64": false, "haswell": true, "neoverse-n1": false, "spacemit-x60": true},
		"masked.store <16 x i8>":      {"haswell": false, "skylake-avx512": true},
		"gather <8 x float>":          {"haswell": false, "znver3": false, "skylake": true, "znver4": true},
		"gather <2 x double>":         {"skylake-avx512": false},
		"scatter <8 x i32>":           {"skylake": false, "icelake-server": true},
		"gather <vscale x 4 x float>": {"neoverse-n1": false, "neoverse-v2": true},
	} {
		for name, want := range targets {
			assert.Equal(t, want, mustLoad(name).Views()[0].Legal(mustParse(t, op)), "%s on %s", op, name)
		}
	}
}

func TestKnownFacts(t *testing.T) {
	facts := func(name string) Facts { return mustLoad(name).Views()[0].Facts }
	assert.Equal(t, []int{2, 4, 2}, []int{facts("x86-64").MaxInterleave, facts("haswell").MaxInterleave, facts("neoverse-n1").MaxInterleave})
	assert.Equal(t, []int{0, 2, 1, 4}, []int{facts("neoverse-n1").VScale, facts("neoverse-v1").VScale, facts("neoverse-v2").VScale, facts("spacemit-x60").VScale})
	assert.True(t, facts("neoverse-n1").MaximizeBandwidth && facts("neoverse-n1").OrderedReductions)
	assert.False(t, facts("haswell").MaximizeBandwidth || facts("haswell").OrderedReductions)
	assert.True(t, facts("spacemit-x60").FoldTail && facts("pwr10").AggressiveInterleave && facts("neoverse-v2").PreferFixedOnTie)
	assert.Equal(t, []bool{false, true}, []bool{facts("neoverse-v1").MaximizeScalableBandwidth, facts("neoverse-v2").MaximizeScalableBandwidth})
	assert.Equal(t, "znver4", mustLoad("znver5").Core.Model)
	assert.Empty(t, mustLoad("znver4").Core.Model)

	exists, masked := mustLoad("neoverse-v1").VectorFunction("sleef", "llvm.sin.f32", 4, true)
	assert.True(t, exists && masked)
}

func TestPricingDoesNotAllocate(t *testing.T) {
	view := mustLoad("x86-64-v3").Views()[0].Counting()
	stored, estimated := mustParse(t, "add <8 x i32> pow2"), mustParse(t, "fadd <8 x bfloat>")
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		view.Price(stored)
		view.Price(estimated)
	}))
}

func BenchmarkFirstPrice(b *testing.B) {
	for b.Loop() {
		text, _ := shippedText("skylake-avx512")
		r := newReader()
		require.NoError(b, r.readShipped(text))
		target, err := r.finish()
		require.NoError(b, err)
		target.Views()[0].Price(Operation{Opcode: Add, Elem: I32})
	}
}

func BenchmarkPrice(b *testing.B) {
	view := mustLoad("skylake-avx512").Views()[0]
	for b.Loop() {
		view.Price(Operation{Opcode: FAdd, Elem: Float, Lanes: 8})
	}
}

func TestEveryShippedCPUHasVectorsByItsOwnFeatures(t *testing.T) {
	for _, name := range Names() {
		target, err := Load(name)
		require.NoError(t, err)
		assert.True(t, Attributes{CPU: target.CPU, Features: target.Features}.HasVectors(target.Arch), name)
	}
	assert.True(t, Attributes{Features: "+power8-altivec,+vsx"}.HasVectors(PowerPC))
	assert.False(t, Attributes{Features: "+fpu,-altivec,-power8-altivec"}.HasVectors(PowerPC))
}
