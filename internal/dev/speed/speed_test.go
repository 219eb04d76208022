package main

import (
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/targetgen/sweep"
	"github.com/vplan/vplan/internal/toolchain"
	"github.com/vplan/vplan/vplan"
)

// A limit holds for the fitted kernels and for the held-out ones.
type limit struct {
	leastShare, leastGain float64
	mostSlower            int
}

// The limits lie just below what is reached, so that any real loss fails.
var limits = map[string]limit{
	"icelake-server.on.icelake-server, long":  {0.91, 1.245, 3},
	"icelake-server.on.icelake-server, short": {0.88, 1.29, 4},
	"x86-64-v3.on.icelake-server, long":       {0.93, 1, 1},
	"x86-64-v3.on.icelake-server, short":      {0.95, 1.155, 4},
	"x86-64-v3.on.znver4, long":               {0.945, 1.01, 1},
	"x86-64-v3.on.znver4, short":              {0.965, 1.15, 0},
	"x86-64-v3.on.znver5, long":               {0.94, 1.005, 3},
	"x86-64-v3.on.znver5, short":              {0.965, 1.14, 2},
	"znver3.on.znver3, long":                  {0.95, 1.025, 2},
	"znver3.on.znver3, short":                 {0.965, 1.175, 0},
	"znver4.on.znver4, long":                  {0.955, 1.045, 1},
	"znver4.on.znver4, short":                 {0.96, 1.245, 4},
	"znver5.on.znver5, long":                  {0.95, 1.025, 2},
	"znver5.on.znver5, short":                 {0.96, 1.3, 4},
}

func TestPlansHoldOnEveryStoredCPU(t *testing.T) {
	testtools.Require(t, toolchain.Clang)
	s, err := readSuite("../../../testdata/kernels")
	require.NoError(t, err)
	tables, err := readTables(s.folder)
	require.NoError(t, err)
	require.NotEmpty(t, tables)
	for _, stored := range tables {
		t.Run(stored.name(), func(t *testing.T) {
			t.Parallel()
			module, err := s.tableModule(t.Context(), stored)
			require.NoError(t, err)
			for _, load := range sweep.Workloads {
				verdicts, err := judge(t.Context(), stored, module, load, vplan.Options{})
				require.NoError(t, err)
				require.GreaterOrEqual(t, len(verdicts), 150)
				want, ok := limits[stored.name()+", "+load.Name]
				require.True(t, ok, "the %s loops of these timings need a limit", load.Name)
				for _, held := range []bool{false, true} {
					sum := summarize(verdicts, held)
					assert.GreaterOrEqual(t, sum.share, want.leastShare, "%s, held out %v: share of the best plan", load.Name, held)
					assert.GreaterOrEqual(t, sum.gain, want.leastGain, "%s, held out %v: speed over clang's", load.Name, held)
					assert.LessOrEqual(t, sum.slower, want.mostSlower, "%s, held out %v: kernels a tenth slower", load.Name, held)
				}
			}
		})
	}
}

func TestSummarize(t *testing.T) {
	// The CRC-32 of "a" is 0xe8b7be43, which three divides; that of "b" is 0x71beeff9, which it does not.
	times := map[string]float64{sweep.NoHint: 1, "8x1": 0.25, "4x1": 2, "lucky": 1.5}
	sum := summarize([]verdict{
		{sweep.Row{Kernel: "a", Best: "8x1", Times: times}, "8x1", 5},
		{sweep.Row{Kernel: "a", Best: "8x1", Times: times}, "4x1", 1.5},
		{sweep.Row{Kernel: "a", Best: "lucky", Times: times}, sweep.NoHint, 1},
		{sweep.Row{Kernel: "b", Best: "8x1", Times: times}, "4x1", 1},
	}, true)
	assert.Equal(t, []int{3, 2, 1}, []int{sum.kernels, sum.hints, sum.slower})
	assert.InDelta(t, 0.5, sum.share, 1e-9, "the cube root of 1 × 1/8 × 1")
	assert.InDelta(t, 1.259921, sum.gain, 1e-6, "the cube root of 4 × 1/2 × 1")
	assert.InDelta(t, 0.25, sum.miss, 1e-9)
}

const twoKernels = `#include <stdint.h>
#define EACH for (long i = 0; i < n; i++)
void pick(long n, double *restrict o, const double *coin, const int64_t *a) { LOOP EACH if (coin[i] > 0) o[i] = a[i]; }
void total(long n, int32_t *r, const float *a, const int32_t *idx) { int s = 0; LOOP EACH s += a[idx[i]] > 0; *r = s; }
`

func TestRecordedTimingsAreJudged(t *testing.T) {
	testtools.Require(t, toolchain.Clang)
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("the test builds for x86-64 Linux")
	}
	folder := t.TempDir()
	testtools.WriteFile(t, folder, "kernels.c", twoKernels)
	var out strings.Builder
	require.NoError(t, run(t.Context(), settings{folder: folder, record: "x86-64", rounds: 1, launcher: "env"}, &out))
	tables, err := readTables(folder)
	require.NoError(t, err)
	require.Len(t, tables, 1)
	require.Len(t, tables[0].rows, 4)
	assert.Contains(t, tables[0].rows[0].Times, "4x8")
	assert.NotContains(t, tables[0].rows[0].Times, "8x1", "eight doubles fill four registers")
	assert.Contains(t, tables[0].rows[1].Times, "8x1")
	require.NoError(t, run(t.Context(), settings{folder: folder}, &out))
	assert.Contains(t, out.String(), "| `x86-64` | ")
}
