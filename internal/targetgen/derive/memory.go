package derive

import (
	"cmp"
	"slices"
	"strings"

	"github.com/vplan/vplan/targets"
)

// hierarchies holds the caches of the CPUs that differ from the usual ones, as one thread of a typical part finds
// them. Those of Zen 4 and 5 were timed on an EPYC. The rest are as commonly stated, and were not checked against a source.
var hierarchies = []struct {
	cpus string
	// The second and third caches and main memory, as KiB, ways, bytes per cycle and latency.
	behind                        [3][4]float64
	l1KiB, l1Ways, l1Bandwidth    int
	inFlight, tlbPages, pageBytes int
	tlbMissCycles                 float64 // zero where it was not timed
}{
	{"haswell", [3][4]float64{{256, 8, 20, 12}, {8 << 10, 16, 10, 40}, {0, 0, 4, 250}}, 32, 8, 64, 10, 1024, 4096, 0},
	{"skylake", [3][4]float64{{256, 4, 29, 12}, {8 << 10, 16, 15, 42}, {0, 0, 5, 250}}, 32, 8, 64, 10, 1536, 4096, 0},
	{"skylake-avx512 cascadelake", [3][4]float64{{1024, 16, 32, 14}, {24 << 10, 11, 8, 70}, {0, 0, 4, 270}}, 32, 8, 128, 10, 1536, 4096, 0},
	{"icelake-server", [3][4]float64{{1280, 20, 32, 14}, {36 << 10, 12, 8, 75}, {0, 0, 4.5, 300}}, 48, 12, 128, 12, 2048, 4096, 0},
	{"sapphirerapids emeraldrapids", [3][4]float64{{2048, 16, 32, 16}, {48 << 10, 15, 8, 100}, {0, 0, 4, 350}}, 48, 12, 128, 16, 2048, 4096, 0},
	{"znver3", [3][4]float64{{512, 8, 32, 12}, {32 << 10, 16, 22, 48}, {0, 0, 6.5, 320}}, 32, 8, 64, 12, 2048, 4096, 0},
	{"znver4", [3][4]float64{{1024, 8, 32, 14}, {32 << 10, 16, 26, 52}, {0, 0, 7, 330}}, 32, 8, 64, 12, 3072, 4096, 0},
	{"znver5", [3][4]float64{{1024, 16, 56, 14}, {32 << 10, 16, 28, 50}, {0, 0, 9, 510}}, 48, 12, 128, 56, 4096, 4096, 7},
	{"neoverse-n1", [3][4]float64{{1024, 8, 20, 11}, {32 << 10, 16, 10, 80}, {0, 0, 6, 280}}, 64, 4, 32, 12, 1280, 4096, 0},
	{"neoverse-v1", [3][4]float64{{1024, 8, 32, 11}, {32 << 10, 16, 12, 80}, {0, 0, 10, 300}}, 64, 4, 64, 16, 2048, 4096, 0},
	{"neoverse-v2", [3][4]float64{{2048, 8, 32, 11}, {36 << 10, 16, 12, 80}, {0, 0, 9, 320}}, 64, 4, 48, 16, 2048, 4096, 0},
	{"apple-a14 apple-m1", [3][4]float64{{12 << 10, 12, 26, 18}, {0, 16, 18, 100}, {0, 0, 18, 320}}, 128, 8, 48, 24, 3072, 16 << 10, 0},
	{"pwr10", [3][4]float64{{1024, 8, 32, 14}, {32 << 10, 16, 16, 55}, {0, 0, 8, 400}}, 32, 8, 64, 12, 4096, 64 << 10, 0},
	{"z16", [3][4]float64{{32 << 10, 16, 32, 19}, {256 << 10, 16, 16, 60}, {0, 0, 6, 600}}, 128, 8, 32, 12, 4096, 4096, 0},
	{"spacemit-x60", [3][4]float64{{512, 16, 8, 30}, {0, 16, 2, 300}, {0, 0, 2, 300}}, 32, 4, 16, 4, 512, 4096, 0},
}

func memoryOf(name string) targets.Memory {
	m := targets.UsualMemory()
	for _, h := range hierarchies {
		if !slices.Contains(strings.Fields(h.cpus), name) {
			continue
		}
		m.Levels[0] = targets.Level{KiB: h.l1KiB, Ways: h.l1Ways, Bandwidth: float64(h.l1Bandwidth)}
		for i, level := range h.behind {
			m.Levels[i+1] = targets.Level{KiB: int(level[0]), Ways: int(level[1]), Bandwidth: level[2], Latency: level[3]}
		}
		m.MissesInFlight, m.TLBPages, m.PageBytes = float64(h.inFlight), h.tlbPages, h.pageBytes
		m.TLBMissCycles = cmp.Or(h.tlbMissCycles, m.TLBMissCycles)
	}
	return m
}
