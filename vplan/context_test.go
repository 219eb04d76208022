package vplan_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/vplan/vplan/vplan"
)

func TestACheckOverAllRowsNeverPasses(t *testing.T) {
	eliminate := func(loops string) vplan.Plan {
		return planC(t, "void f(int n, double a[restrict n][n]) { "+loops+" for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j]; }",
			x86+"-march=haswell", vplan.Options{}).Plans[0]
	}
	byRows := eliminate("for (int k = 0; k < n; k++) for (int i = k + 1; i < n; i++)")
	assert.Equal(t, 4, byRows.Compiler.VF)
	assert.InDelta(t, 1, byRows.Compiler.Speedup, 0.05)
	assert.Contains(t, byRows.Compiler.Reason, "never runs")
	assert.False(t, byRows.Hint)

	inOneRow := eliminate("for (int i = 0; i < n; i++) for (int k = 0; k < i; k++)")
	assert.Contains(t, inOneRow.Compiler.Reason, "never runs", "a[i][k] is lifted over k, and so takes in the start of a[i][j]")

	alone := planC(t, "void f(int n, int i, int k, double a[restrict n][n]) { for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j]; }",
		x86+"-march=haswell", vplan.Options{}).Plans[0]
	assert.Greater(t, alone.Compiler.Speedup, 2.0)
	assert.Empty(t, alone.Compiler.Reason)
}

func TestARecurrenceDownAColumnWaitsForItsStore(t *testing.T) {
	cycles := func(from string) float64 {
		return planC(t, "void f(int n, double a[restrict n][n], double b[restrict n][n]) {"+
			"for (int j = 0; j < n; j++) for (int i = 1; i < n; i++) a[i][j] = "+from+"[i - 1][j] + 1; }",
			x86+"-march=haswell", vplan.Options{TripCount: 30}).Plans[0].Candidates[0].Cycles
	}
	assert.InDelta(t, 9, cycles("a"), 1, "six cycles from the store to the load, and three for the add")
	assert.Less(t, cycles("b"), 2.0)
}

func TestATriangleStartsBeyondItsPivot(t *testing.T) {
	solve := func(start string) vplan.Loop {
		return planC(t, "void f(int n, double *restrict y, double *restrict a) {"+
			"for (int j = 0; j < n; j++) for (int i = "+start+"; i < n; i++) y[i] -= a[i] * y[j]; }", x86+"-march=haswell", vplan.Options{})
	}
	beyond := solve("j + 1")
	assert.Empty(t, beyond.Legality.RuntimeChecks)
	assert.Equal(t, 4, beyond.Plans[0].Compiler.VF)
	assert.NotNil(t, solve("j").Legality.Refusal, "its first iteration writes y[j]")
}

func TestASizeIsATrianglesLongestRun(t *testing.T) {
	reason := func(start string) string {
		return planC(t, "void f(int n, double *restrict y, double *restrict a) {"+
			"for (int i = 0; i < n; i++) for (int j = "+start+"; j < n; j++) y[j] += a[i * n + j]; }",
			x86+"-march=haswell", vplan.Options{TripCount: 600}).Plans[0].Reason
	}
	assert.Contains(t, reason("0"), "at 600 iterations")
	assert.Contains(t, reason("i"), "over 21 to 580 iterations", "the middles of the first and the last fifteenth of 1 to 600")
}
