package targets

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestRowsThatLLVMHasWrongAreCorrected(t *testing.T) {
	for _, c := range []struct {
		target, operation string
		cycles            float64
	}{
		{"znver4", "load <16 x float>", 1}, {"znver4", "store <16 x float>", 2}, {"znver4", "fma <16 x float>", 1},
		{"znver4", "permute <8 x float>", 0.5}, {"znver4", "icmp <16 x i32>", 1},
		{"znver5", "load <16 x float>", 0.5}, {"znver5", "fma <16 x float>", 0.5}, {"znver5", "mul i32", 1.0 / 3},
		{"icelake-server", "fma <16 x float>", 0.5}, {"sapphirerapids", "fma <16 x float>", 0.5},
		{"skylake", "sdiv i32", 6}, {"sapphirerapids", "sdiv i32", 6}, {"haswell", "xor <8 x i32>", 1.0 / 3},
		{"apple-m1", "fdiv <4 x float>", 1},
	} {
		op, err := ParseOperation(c.operation)
		require.NoError(t, err)
		busiest := 0.0
		for _, use := range mustLoad(c.target).View(512, 0).Price(op).Uses {
			busiest = max(busiest, use.Cycles)
		}
		assert.InDelta(t, c.cycles, busiest, 0.01, "%s on %s", c.operation, c.target)
	}
}

func TestEverydayNames(t *testing.T) {
	for name, want := range map[string]string{
		"graviton3": "neoverse-v1", "Graviton 4": "neoverse-v2", "Zen_4": "znver4", "turin": "znver5", "icelake": "icelake-server", "m1": "apple-m1",
	} {
		target, note, err := Resolve(name)
		require.NoError(t, err)
		assert.Equal(t, want, target.Name)
		assert.Empty(t, note, name)
	}
	for line := range strings.Lines(everydayNames) {
		if line[0] != '#' {
			_, _, err := Resolve(strings.Fields(line)[0])
			assert.NoError(t, err, line)
		}
	}
}
