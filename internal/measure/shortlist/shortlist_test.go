package shortlist

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/vplan"
)

func TestOnlySafePlansThatARunCanReachAreListed(t *testing.T) {
	module, err := ir.Parse("k.ll", []byte(testtools.CompileC(t, `
void plain(int *restrict a, int *b, long n) { for (long i = 0; i < n; i++) a[i] += b[i]; }
void four(int *a, long n) { for (long i = 0; i < n; i++) a[i + 4] = a[i] * 3; }
float strict(float *a, long n) { float s = 0; for (long i = 0; i < n; i++) s += a[i]; return s; }`, "-march=skylake-avx512")))
	require.NoError(t, err)
	report, err := vplan.PlanParsed(t.Context(), module, vplan.Options{})
	require.NoError(t, err)
	plain, four, strict := report.Loops[0].Key, report.Loops[1].Key, report.Loops[2].Key
	lists, err := Of(t.Context(), module, report.Loops, vplan.Options{Loops: []vplan.LoopOptions{{Key: plain, TripCounts: []int64{20}}}})
	require.NoError(t, err)

	var decisions []vplan.Decision
	for _, plan := range lists[plain] {
		decisions = append(decisions, plan.Decision)
		assert.True(t, plan.Decision.VF*plan.UF <= 20 || plan.Decision.Fold, plan.Decision)
	}
	assert.Subset(t, decisions, []vplan.Decision{vplan.KeepScalar, {VF: 8, UF: 1}, {VF: 8, UF: 2}, {VF: 16, UF: 1, RegisterBits: 512}})
	assert.NotEmpty(t, lists[four])
	for _, plan := range lists[four] {
		assert.LessOrEqual(t, plan.VF*plan.UF, 4)
	}
	assert.Empty(t, lists[strict])
}

func TestWhatTheModelRulesOutComesLast(t *testing.T) {
	module, err := ir.Parse("k.ll", []byte(testtools.CompileC(t,
		"void f(int *restrict a, int *b, long n) { for (long i = 0; i < n; i++) a[i] += b[i]; }", "-march=haswell")))
	require.NoError(t, err)
	report, err := vplan.PlanParsed(t.Context(), module, vplan.Options{})
	require.NoError(t, err)
	lists, err := Of(t.Context(), module, report.Loops, vplan.Options{})
	require.NoError(t, err)
	var all, promising []vplan.Decision
	for _, plan := range lists[report.Loops[0].Key] {
		if all = append(all, plan.Decision); !plan.Hopeless {
			promising = append(promising, plan.Decision)
		}
	}
	quarterWidth := vplan.Decision{VF: 2, UF: 4}
	assert.Contains(t, promising, vplan.Decision{VF: 1, UF: 8})
	assert.NotContains(t, promising, quarterWidth)
	assert.Equal(t, promising, all[:len(promising)])
	assert.Contains(t, all[len(promising):], quarterWidth)
}
