package cycles

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

// The expected figures are Haswell's well-known ones: four micro-ops, two loads and one
// store per cycle, two multiply-adds per cycle with a latency of 5, and one port for shuffles.

// model returns the model of a loop over %i whose body has %pa, %pb and %pc pointing at elements of one type.
func model(t *testing.T, target, elem, phis, body string) *Model {
	t.Helper()
	text := fmt.Sprintf(`target triple = "x86_64-unknown-linux-gnu"
define void @f(ptr noalias %%a, ptr noalias %%b, ptr noalias %%c, i64 %%n) {
entry:
  br label %%loop
loop:
  %%i = phi i64 [ 0, %%entry ], [ %%next, %%loop ]
  %[2]s
  %%pa = getelementptr inbounds %[1]s, ptr %%a, i64 %%i
  %%pb = getelementptr inbounds %[1]s, ptr %%b, i64 %%i
  %%pc = getelementptr inbounds %[1]s, ptr %%c, i64 %%i
  %[3]s
  %%next = add nuw nsw i64 %%i, 1
  %%done = icmp eq i64 %%next, %%n
  br i1 %%done, label %%exit, label %%loop
exit:
  %[4]s
  ret void
}`, elem, phis, body, keepResult(phis))
	module, err := ir.Parse("test.ll", []byte(text))
	require.NoError(t, err)
	machine, err := targets.Load(target)
	require.NoError(t, err)
	_, loops := legality.Analyze(module.Function("f").InnermostLoops(), facts.Options{})
	return New(recipe.NewBuilder(recipe.Prepare(loops)[0], machine.View(512, 0), ""), &Workspace{})
}

func keepResult(phis string) string {
	if phis == "" {
		return ""
	}
	return "store " + strings.Fields(phis)[3] + " %sum, ptr %c"
}

func estimate(t *testing.T, m *Model, vf, uf int) *Estimate {
	t.Helper()
	plan := m.builder.Plan(recipe.VF{Lanes: vf}, recipe.Remainder)
	require.Empty(t, plan.Impossible)
	e := m.Estimate(Layout{Main: plan, UF: uf})
	return &e
}

const (
	floatSum = "%s = phi float [ 0.0, %entry ], [ %sum, %loop ]"
	intSum   = "%s = phi i32 [ 0, %entry ], [ %sum, %loop ]"
	dot      = `%x = load float, ptr %pa
  %y = load float, ptr %pb
  %p = fmul fast float %x, %y
  %sum = fadd fast float %s, %p`
	copyFloats = "%x = load float, ptr %pa\n store float %x, ptr %pb"
)

func TestInterleavingHidesAReductionsLatency(t *testing.T) {
	m := model(t, "haswell", "float", floatSum, dot)
	for _, uf := range []int{1, 4, 8} {
		e := estimate(t, m, 8, uf)
		assert.InDelta(t, 5, e.Latency, 0.01, "one fused multiply-add per chain at UF %d", uf)
		assert.Equal(t, "s", e.Through.Name)
		assert.InDelta(t, uf, e.Resource, 0.6, "two loads per part on two ports")
		assert.InDelta(t, 3*uf+2, e.MicroOps, 0.01, "per part a load, a multiply-add and its indexed operand; then an add and a branch")
	}
	assert.InEpsilon(t, 5.0/8, estimate(t, m, 8, 1).PerIteration(), 0.05)
	assert.InEpsilon(t, 1.0/8, estimate(t, m, 8, 8).PerIteration(), 0.1)
}

func TestAnOrderedSumGainsNothingFromInterleaving(t *testing.T) {
	m := model(t, "haswell", "float", floatSum, "%x = load float, ptr %pa\n %sum = fadd float %s, %x")
	scalar := estimate(t, m, 1, 1)
	for _, e := range []*Estimate{scalar, estimate(t, m, 8, 1), estimate(t, m, 8, 4)} {
		assert.InEpsilon(t, 3, e.PerIteration(), 0.15, "an add takes 3 cycles, and each waits for the last")
	}
}

func TestTheStorePortBoundsACopy(t *testing.T) {
	e := estimate(t, model(t, "haswell", "float", "", copyFloats), 8, 4)
	assert.InDelta(t, 4, e.Resource, 0.01)
	assert.Equal(t, "stores", e.Busiest.Role)
	assert.Zero(t, e.Latency)
}

func TestADividerIsNotPipelinedAcrossLanes(t *testing.T) {
	m := model(t, "haswell", "float", "", "%x = load float, ptr %pa\n %y = fdiv float 1.0, %x\n store float %y, ptr %pb")
	assert.InEpsilon(t, 7.0/4, estimate(t, m, 4, 1).PerIteration(), 0.05)
	assert.InEpsilon(t, 14.0/8, estimate(t, m, 8, 4).PerIteration(), 0.05)
}

func TestValuesThatFeedEachOtherFormOneChain(t *testing.T) {
	// A multiply (3 cycles) and an xor (1) go round once in two iterations.
	m := model(t, "haswell", "i32", "%s = phi i32 [ 1, %entry ], [ %t, %loop ]\n %t = phi i32 [ 2, %entry ], [ %sum, %loop ]",
		"%x = load i32, ptr %pa\n %p = mul i32 %s, %x\n %sum = xor i32 %p, 5")
	e := estimate(t, m, 1, 1)
	assert.InDelta(t, 2, e.Latency/float64(e.Lanes), 0.01)
}

func TestAbsoluteDifferencesFuse(t *testing.T) {
	e := estimate(t, model(t, "haswell", "i8", intSum, `%x = load i8, ptr %pa
  %y = load i8, ptr %pb
  %wx = zext i8 %x to i32
  %wy = zext i8 %y to i32
  %d = sub nsw i32 %wx, %wy
  %abs = call i32 @llvm.abs.i32(i32 %d, i1 true)
  %sum = add i32 %s, %abs`), 32, 1)
	assert.LessOrEqual(t, e.MicroOps, 6.0, "two loads, vpsadbw, vpaddd, an add and a branch; its parts would take over 20")
}

func TestStoreForwarding(t *testing.T) {
	latency := func(distance, vf int) float64 {
		m := model(t, "haswell", "i32", "", fmt.Sprintf(
			"%%x = load i32, ptr %%pa\n %%y = mul i32 %%x, %%x\n %%q = getelementptr inbounds i32, ptr %%pa, i64 %d\n store i32 %%y, ptr %%q", distance))
		return estimate(t, m, vf, 1).Latency
	}
	const multiply = 10
	assert.InDelta(t, multiply, latency(8, 8), 0.01, "the last step's vector stays in its register")
	assert.InDelta(t, (multiply+6)/2.0, latency(16, 8), 1, "two chains pass through memory")
	assert.Greater(t, latency(9, 8), float64(multiply+12), "each load spans two stores")
}

func TestAccumulatorsThatDoNotFitAreSpilled(t *testing.T) {
	m := model(t, "haswell", "float", floatSum, dot)
	assert.Zero(t, estimate(t, m, 8, 8).Spills)
	spilled := estimate(t, m, 16, 8)
	assert.Positive(t, spilled.Spills, "16 accumulators leave no register for a load")
	assert.Greater(t, spilled.PerIteration(), estimate(t, m, 8, 8).PerIteration())
}

func TestAnOffsetAccessCrossesCacheLines(t *testing.T) {
	loads := func(offset int) float64 {
		m := model(t, "haswell", "float", floatSum, fmt.Sprintf(
			"%%q = getelementptr inbounds float, ptr %%pa, i64 %d\n %%x = load float, ptr %%q\n %%y = load float, ptr %%pb\n"+
				"%%p = fmul fast float %%x, %%y\n %%sum = fadd fast float %%s, %%p", offset))
		return estimate(t, m, 8, 8).Resource
	}
	assert.InDelta(t, 8, loads(8), 0.01)
	assert.InDelta(t, 10, loads(1), 0.01, "every second 32-byte load of one array takes two turns")
}

func TestARunPaysForItsRemainder(t *testing.T) {
	m := model(t, "haswell", "float", "", copyFloats)
	plain, scalar := estimate(t, m, 8, 4), estimate(t, m, 1, 1)
	assert.InDelta(t, 31, plain.Time(63)-plain.Time(32), 6, "31 scalar turns of four micro-ops")
	assert.Less(t, plain.Time(64), plain.Time(63))

	vector := m.builder.Plan(recipe.VF{Lanes: 8}, recipe.Remainder)
	withEpilogue := m.Estimate(Layout{Main: vector, UF: 4, Epilogue: vector})
	assert.Less(t, withEpilogue.Time(63), plain.Time(63)-12, "24 of the 31 go in three vector steps")

	assert.Equal(t, int64(32), plain.BreakEven(scalar), "nothing runs in lanes before one whole step")
	guarded := m.Estimate(Layout{Main: vector, UF: 1, MinTripCount: 40})
	assert.Equal(t, int64(40), guarded.BreakEven(scalar))
}

func TestTheMeanTimeIsThatOverAllRemainders(t *testing.T) {
	m := model(t, "haswell", "float", floatSum, dot)
	vector := m.builder.Plan(recipe.VF{Lanes: 8}, recipe.Remainder)
	folded := m.builder.Plan(recipe.VF{Lanes: 8}, recipe.Folded)
	for _, layout := range []Layout{{Main: vector, UF: 4}, {Main: vector, UF: 4, Epilogue: vector}, {Main: folded, UF: 2}} {
		e, sum := m.Estimate(layout), 0.0
		for count := range int64(64) {
			sum += e.Time(4096 - 32 + count)
		}
		assert.InEpsilon(t, sum/64, e.meanTime(4096), 0.005)
	}
}

func TestWideVectorsLowerTheClock(t *testing.T) {
	m := model(t, "skylake-avx512", "float", "", copyFloats)
	gain := estimate(t, m, 8, 4).PerIteration() / estimate(t, m, 16, 4).PerIteration()
	assert.InDelta(t, 2*m.core.WideClock, gain, 0.01, "one store per cycle at either width")
	assert.Less(t, m.core.WideClock, 1.0)
}

func TestWorkloads(t *testing.T) {
	assert.Equal(t, Workload{Counts: []int64{64}, Exact: true}, NewWorkload(facts.Trip{Exact: 64, Max: 64}, 1000), "the IR outranks the user")
	assert.Equal(t, Workload{Counts: []int64{255}, Exact: true}, NewWorkload(facts.Trip{Max: 255}, 1000))
	assert.Equal(t, Workload{Counts: []int64{50}, Exact: true}, NewWorkload(facts.Trip{Estimate: 9}, 50))
	assert.Equal(t, Workload{Counts: []int64{9}}, NewWorkload(facts.Trip{Estimate: 9}, 0))
	assert.Equal(t, Workload{Counts: []int64{256, 1024, 4096}}, NewWorkload(facts.Trip{Max: 1 << 31}, 0))
	assert.Equal(t, []int64{1, 2, 3, 4, 5, 6, 7}, NewWorkload(facts.Trip{Max: 7}, 0).Counts)
	for limit := int64(1); limit < 4096; limit++ {
		counts := NewWorkload(facts.Trip{Max: limit}, 0).Counts
		require.IsIncreasing(t, counts)
		require.True(t, counts[0] >= 1 && counts[len(counts)-1] <= limit, "%v under %d", counts, limit)
	}
}

func TestReversalsCancelWhereEveryArrayIsWalkedDownwards(t *testing.T) {
	shuffles := func(store string) float64 {
		return estimate(t, model(t, "haswell", "float", "", `%back = sub nsw i64 %n, %i
  %qa = getelementptr inbounds float, ptr %a, i64 %back
  %qb = getelementptr inbounds float, ptr %b, i64 %back
  %x = load float, ptr %qa
  %y = fadd float %x, 1.0
  store float %y, ptr `+store), 8, 1).MicroOps
	}
	assert.Less(t, shuffles("%qb"), shuffles("%pb"))
}

func TestAProductOfHalvesIsOneMultiplication(t *testing.T) {
	e := estimate(t, model(t, "haswell", "i64", "", `%x = load i64, ptr %pa
  %low = and i64 %x, 4294967295
  %y = mul i64 %low, 12345
  store i64 %y, ptr %pb`), 4, 4)
	assert.InDelta(t, 4, e.Resource, 0.01, "one vpmuludq and one store for each part")
}

func TestAProfiledBranchMissesAsOftenAsItsRarerSide(t *testing.T) {
	for weights, want := range map[string]float64{"i32 50, i32 50": 0.5, "i32 1, i32 9": 0.1} {
		module, err := ir.Parse("test.ll", []byte(`define void @f(i1 %c) {
  br i1 %c, label %a, label %b, !prof !0
a:
  ret void
b:
  ret void
}
!0 = !{!"branch_weights", `+weights+"}"))
		require.NoError(t, err)
		assert.InDelta(t, want, profiledMissRate(module.Function("f").Blocks[0].Terminator()), 1e-9)
	}
}

func TestPairsOfBytesNeedNoShuffleWhereBytesPermute(t *testing.T) {
	const pairs = `%p0 = getelementptr inbounds [2 x i8], ptr %a, i64 %i
  %p1 = getelementptr inbounds i8, ptr %p0, i64 1
  %x = load i8, ptr %p0
  %y = load i8, ptr %p1
  %wx = zext i8 %x to i16
  %wy = zext i8 %y to i16
  %z = add i16 %wx, %wy
  store i16 %z, ptr %pb`
	assert.InDelta(t, 1.25, estimate(t, model(t, "icelake-server", "i16", "", pairs), 16, 1).Resource, 0.01,
		"a mask, a shift, an add, the counter and the branch on four ports")
	assert.Greater(t, estimate(t, model(t, "haswell", "i16", "", pairs), 16, 1).Resource, 3.0, "shuffles and extensions on one")
}

func TestARepeatedValueTakesOnePermutationARegister(t *testing.T) {
	m := model(t, "icelake-server", "i8", "", `%x = load i8, ptr %pa
  %p0 = getelementptr inbounds [3 x i8], ptr %b, i64 %i
  %p1 = getelementptr inbounds i8, ptr %p0, i64 1
  %p2 = getelementptr inbounds i8, ptr %p0, i64 2
  store i8 %x, ptr %p0
  store i8 %x, ptr %p1
  store i8 %x, ptr %p2`)
	assert.InDelta(t, 3, estimate(t, m, 32, 1).Resource, 0.01)
	assert.GreaterOrEqual(t, estimate(t, m, 16, 1).Resource, 4.0, "at 16 lanes clang emits eight alignments besides")
}

func TestEveryResultOfAPartWaitsInARegister(t *testing.T) {
	m := model(t, "haswell", "float", "", `%x = load float, ptr %pa
  %y = load float, ptr %pb
  %plus = fadd float %x, %y
  %minus = fsub float %x, %y
  store float %plus, ptr %pa
  store float %minus, ptr %pb`)
	assert.Zero(t, estimate(t, m, 8, 4).Spills)
	assert.Positive(t, estimate(t, m, 8, 8).Spills, "sixteen results leave no register for an operand")
}

func TestAGroupAtAnOffsetCrossesCacheLines(t *testing.T) {
	loads := func(field int) float64 {
		return estimate(t, model(t, "znver5", "i64", "", fmt.Sprintf(
			"%%q = getelementptr inbounds [2 x i64], ptr %%a, i64 %%i, i64 %d\n %%x = load i64, ptr %%q\n store i64 %%x, ptr %%pb", field)), 8, 1).Resource
	}
	assert.InDelta(t, 1, loads(0), 0.01, "two lines on two ports")
	assert.InDelta(t, 2, loads(1), 0.01, "each of which takes two turns")
}

func TestAMaskOfDoublesIsPackedWithoutLeavingItsRegisters(t *testing.T) {
	e := estimate(t, model(t, "haswell", "double", "", `%x = load double, ptr %pa
  %y = load double, ptr %pb
  %less = fcmp olt double %x, %y
  %flag = zext i1 %less to i8
  %q = getelementptr inbounds i8, ptr %c, i64 %i
  store i8 %flag, ptr %q`), 16, 1)
	assert.InDelta(t, 8, e.Resource, 1, "clang emits eight shuffles")
}

func TestAnAddressOutOfAVectorIsMovedLaneByLane(t *testing.T) {
	e := estimate(t, model(t, "znver5", "i8", "", `%twice = shl nuw nsw i64 %i, 1
  %p0 = getelementptr inbounds i8, ptr %a, i64 %twice
  %p1 = getelementptr inbounds i8, ptr %p0, i64 1
  %x = load i8, ptr %p0
  %y = xor i8 %x, 7
  store i8 %y, ptr %p1`), 16, 1)
	assert.GreaterOrEqual(t, e.Resource, 16.0, "one move out of a vector a cycle")
}
