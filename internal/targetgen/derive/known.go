package derive

import (
	"slices"
	"strings"

	"github.com/vplan/vplan/targets"
)

// This file holds what is typed in because no tool of LLVM's prints it.

// An architecture is what the CPUs of one instruction set share.
type architecture struct {
	triple string
	// Register counts are those that LLVM's vectorizer assumes.
	scalarRegisters, floatRegisters, vectorRegisters int
	granuleBits                                      int    // of a scalable register, if it may have them
	floatConstraint                                  string // names a float register in inline assembly
	cacheLineBytes                                   int
	addressCost                                      targets.Cost // of the simplest address, which no probe can tell from the access
	dialect                                          func() *dialect
}

var architectures = []architecture{
	{"x86_64-unknown-linux-gnu", 16, 0, 16, 0, "x", 64, 0, x86Dialect},
	{"aarch64-unknown-linux-gnu", 31, 0, 32, 128, "w", 64, 1, aarch64Dialect},
	{"riscv64-unknown-linux-gnu", 31, 32, 32, 64, "f", 64, 0, riscvDialect},
	{"powerpc64le-unknown-linux-gnu", 32, 64, 64, 0, "f", 128, 0, powerDialect},
	{"s390x-unknown-linux-gnu", 14, 0, 32, 0, "f", 256, 0, systemZDialect},
}

// A knownModel is a scheduling model, recognised by how its resources' names start.
type knownModel struct {
	prefix string
	cpus   string // those that it was written for
	// issueWidth is the core's commonly stated rename width, where the model's differs.
	issueWidth float64
	// mispredict is the penalty in cycles, as commonly stated for the core; not measured here.
	mispredict float64
}

var knownModels = []knownModel{
	{"SB", "sandybridge ivybridge", 0, 15},
	{"HW", "haswell", 0, 16},
	{"BW", "broadwell", 0, 16},
	{"SKL", "skylake", 4, 16},
	{"SKX", "skylake-avx512 cascadelake cooperlake", 4, 16},
	{"ICX", "icelake-server icelake-client", 5, 16},
	{"SPR", "sapphirerapids", 0, 17},
	{"Zn3", "znver3", 0, 15},
	{"Zn4", "znver4", 0, 15},
	{"CortexA510", "cortex-a510", 0, 8},
	{"N1", "neoverse-n1", 0, 11},
	{"N2", "neoverse-n2", 0, 10},
	{"V1", "neoverse-v1", 0, 11},
	{"V2", "neoverse-v2", 0, 11},
	{"Cy", "cyclone", 0, 14},
	{"SMX60", "spacemit-x60", 0, 9},
}

// queuedFrontEnds are the models of Intel's cores from Haswell on. They fetch ahead into a queue, or replay a loop from
// it, so a taken branch costs no issue slot; and as an instruction leaves the queue, an indexed operand is split off
// again. Both are as commonly stated; not measured here.
const queuedFrontEnds = "HW BW SKL SKX ICX SPR"

const (
	// usualMispredict stands in for a model that is not listed.
	usualMispredict = 15
	// forwardingDelay is what a forwarded store adds to a load's latency on most cores.
	forwardingDelay = 1
	// A library call is priced like glibc's sinf on its fast path, whatever it calls.
	callMicroOps, callLatency = 40, 40
	// opaqueCallCost is what the vectorizer charges for a call. The cost-model printer counts its arguments instead.
	opaqueCallCost = 10
	// An instruction that the scheduling model leaves out is taken for a simple vector one.
	unmodelledLatency = 2
)

// A correction is a known gap between a CPU and LLVM's model of it.
type correction struct {
	cpus      string
	wideClock float64 // the clock under sustained 512-bit code, over that under 256-bit code
	// gatherLaneCycles is high where the microcode against Gather Data Sampling serializes the lanes.
	gatherLaneCycles float64
}

var corrections = []correction{
	{"skylake-avx512 cascadelake cooperlake", 0.85, 3},
	{"x86-64-v4", 0.85, 0},
	{"skylake", 1, 3},
	{"icelake-server", 0.98, 0}, // fitted to whole loops on a Xeon
	{"icelake-client tigerlake rocketlake", 0.95, 0},
	{"sapphirerapids emeraldrapids graniterapids", 0.97, 0},
	{"spacemit-x60", 1, 2}, // the model's own rate for short gathers, which it lacks for long ones
}

func among(list, name string) bool { return slices.Contains(strings.Fields(list), name) }

func (m *machine) correction() correction {
	for _, c := range corrections {
		if among(c.cpus, m.cpu) {
			return c
		}
	}
	return correction{wideClock: 1}
}

// descriptions say what the shipped targets are.
var descriptions = map[string]string{
	"x86-64":          "Any x86-64 CPU (SSE2)",
	"x86-64-v2":       "x86-64 with SSE4.2",
	"x86-64-v3":       "x86-64 with AVX2 and FMA",
	"x86-64-v4":       "x86-64 with AVX-512",
	"haswell":         "Intel Haswell (AVX2)",
	"skylake":         "Intel Skylake client (AVX2)",
	"skylake-avx512":  "Intel Skylake server (AVX-512)",
	"icelake-server":  "Intel Ice Lake server (AVX-512)",
	"sapphirerapids":  "Intel Sapphire Rapids (AVX-512)",
	"znver3":          "AMD Zen 3 (AVX2)",
	"znver4":          "AMD Zen 4 (AVX-512)",
	"znver5":          "AMD Zen 5 (AVX-512)",
	"aarch64-generic": "Any AArch64 CPU (Neon)",
	"neoverse-n1":     "Arm Neoverse N1 (Neon)",
	"neoverse-v1":     "Arm Neoverse V1 (256-bit SVE)",
	"neoverse-v2":     "Arm Neoverse V2 (128-bit SVE2)",
	"apple-m1":        "Apple M1 (Neon)",
	"spacemit-x60":    "SpacemiT X60 (RISC-V V, 256-bit)",
	"pwr10":           "IBM Power10 (VSX)",
	"z16":             "IBM z16 (vector facility)",
}

// genericCores lists, for each generic target, one core of each design that its code is likely to meet.
var genericCores = map[string]string{
	"x86-64":          "haswell skylake sapphirerapids znver3",
	"x86-64-v2":       "haswell skylake sapphirerapids znver3",
	"x86-64-v3":       "haswell skylake sapphirerapids znver3",
	"x86-64-v4":       "skylake-avx512 icelake-server sapphirerapids znver4 znver5",
	"aarch64-generic": "neoverse-n1 neoverse-v1 neoverse-v2 apple-m1",
}

// timedTargets are those with timings in testdata/kernels.
const timedTargets = "icelake-server znver3 znver4 znver5 x86-64-v3"

func hintMargin(name string) float64 {
	if among(timedTargets, name) {
		return targets.TimedMargin
	}
	return targets.UntimedMargin
}

// fillKnownFacts sets the facts that follow from the architecture and its features.
func (d *deriver) fillKnownFacts() {
	f := &d.facts
	f.ScalarRegisters, f.FloatRegisters, f.VectorRegisters = d.scalarRegisters, d.floatRegisters, d.vectorRegisters
	if d.has("avx512f") {
		f.VectorRegisters = 32
	}
	if d.has("egpr") {
		f.ScalarRegisters = 32
	}
	f.ISA = targets.UsualISA(d.triple, d.features)
	f.EfficientElementLoads = d.arch == targets.SystemZ
	// On x86 and AArch64 this goes with having gathers, which the legality probe finds.
	f.VectorAddressing = d.arch == targets.RISCV || d.arch == targets.PowerPC

	c := d.correction()
	d.core.CacheLineBytes, d.core.WideClock, d.core.GatherLaneCycles = d.cacheLineBytes, c.wideClock, c.gatherLaneCycles
	d.core.MemoryOperands = d.arch == targets.X86
}

// listWidths lists the settings of register width, given the one from which LLVM picks a fixed VF by default.
func (d *deriver) listWidths(fixedBits int) []width {
	const xmm, ymm, zmm = 128, 256, 512
	var widths []width
	switch {
	case d.has("avx512f"):
		widths = []width{{ymm, ymm, ymm, ymm}, {zmm, ymm, zmm, ymm}, {zmm, zmm, zmm, zmm}, {xmm, xmm, ymm, xmm}}
	case d.has("avx"):
		widths = []width{{ymm, ymm, ymm, ymm}, {xmm, xmm, ymm, xmm}}
	default:
		register, legal := max(xmm, d.facts.GranuleBits*d.facts.VScale), xmm
		if d.arch == targets.RISCV {
			legal = register
		}
		return []width{{register, register, legal, fixedBits}}
	}
	if i := slices.IndexFunc(widths, func(w width) bool { return w.register == fixedBits && w.fixed == fixedBits }); i > 0 {
		usual := widths[i]
		widths = slices.Insert(slices.Delete(widths, i, i+1), 0, usual)
	}
	return widths
}

func (d *deriver) legalWidths() []int {
	var legal []int
	for _, w := range d.widths {
		legal = append(legal, w.legal)
	}
	slices.Sort(legal)
	return slices.Compact(legal)
}

// hasMaskRegisters reports whether vectors of i1 like op's have registers of their own.
func (m *machine) hasMaskRegisters(op targets.Operation) bool {
	return op.Scalable || op.Lanes > 1 && (m.has("avx512bw") || m.has("v"))
}
