package derive

import "github.com/vplan/vplan/targets"

// This file holds what the hardware does where LLVM's scheduling model says otherwise. Every entry names its
// source, which is copied into the target's file.

const (
	// unsourced marks a figure that is commonly stated, but was neither timed nor checked against a publication.
	unsourced   = "commonly stated; not checked against a source"
	timedOnZen3 = "timed on an EPYC (Zen 3)"
	timedOnZen4 = "timed on an EPYC (Zen 4)"
	timedOnZen5 = "timed on an EPYC (Zen 5)"
	timedOnICX  = "timed on a Xeon (Ice Lake)"
	uopsDivide  = "https://uops.info/html-instr/DIV_R32.html and DIV_R64.html"
	firestorm   = "https://dougallj.github.io/applecpu/firestorm.html and firestorm-simd.html"

	xeonsWithTwoFMAs = "icelake-server sapphirerapids emeraldrapids graniterapids"
	appleM1          = "apple-a14 apple-m1"

	divide32 = `^i?div[wl] `
	divide64 = `^i?divq `
)

// A coreErratum corrects the size of a core. Zero and absent values stay as they are.
type coreErratum struct {
	cores         string // CPUs, or the prefixes of scheduling models
	what, source  string
	issueWidth    float64
	reorderBuffer int
	failedForward float64
	units         map[string]int // by resource; one that the model lacks is added
	microcode     microcode
	fitted        func(*targets.Core)
	// saturatedLane is the least cycles a lane of a saturating conversion that goes lane by lane.
	saturatedLane float64
}

// A microcode holds the cycles of gathers and scatters that the model takes for one plain access.
type microcode struct{ start, gatherLane, scatterLane float64 }

var coreErrata = []coreErratum{
	{
		cores: "ICX", what: "The reorder buffer holds 352", source: "https://github.com/llvm/llvm-project/issues/62602",
		reorderBuffer: 352,
	},
	{
		cores: "ICX", what: "The overheads of a loop are fitted", source: "whole loops " + timedOnICX,
		fitted: func(c *targets.Core) {
			c.TakenBranchCycles, c.ShortestStep, c.Contention, c.WindowShare = 0.4, 1.5, 0.2, 0.6
			c.EntryCycles, c.StageCycles, c.EpilogueCycles, c.FoldCycles = 12, 0.4, 1.25, 5
			c.CrossingLoadTurns, c.CrossingStoreTurns = 3.5, 3
		},
	},
	{
		cores: "SPR", what: "The dividers are units of their own, which the model lacks", source: "https://github.com/llvm/llvm-project/issues/201568",
		units: map[string]int{"divider": 1, "fpdivider": 1},
	},
	{
		cores: "Zn3 Zn4", what: "The integer divider does not hold up the pipe that feeds it", source: unsourced,
		units: map[string]int{"divider": 1},
	},
	{
		cores: "Zn3", what: "A gather holds the front end for 1.15 cycles a lane, and a scatter would for 1.5",
		source: "gathers of 4 and 8 lanes " + timedOnZen3, microcode: microcode{0, 1.15, 1.5},
	},
	{
		cores: "Zn4", what: "A gather holds the front end for 1.3 cycles and 1 more a lane, and a scatter for 1.3 more a lane",
		source: timedOnZen4, microcode: microcode{1.3, 1, 1.3},
	},
	{
		cores: "Zn4", what: "Two vector loads, a move into a vector and a move out of one all go beside a vector store", source: timedOnZen4,
		units: map[string]int{"fpld": 2, "intovector": 1, "fromvector": 1},
	},
	{
		cores: "Zn3 Zn4", what: "A saturating conversion takes 2.6 cycles a lane, as each goes through an integer register",
		source: timedOnZen4 + ", and taken to hold for Zen 3", saturatedLane: 2.6,
	},
	{
		cores: "Zn3 Zn4", what: "A load of what a masked store has just written waits 19 cycles longer", source: timedOnZen3,
		failedForward: 19,
	},
	{
		cores: "Zn3", what: "The overheads of a loop are fitted", source: "whole loops " + timedOnZen3,
		fitted: func(c *targets.Core) {
			c.TakenBranchCycles, c.ShortestStep, c.Contention, c.LongBodyDrag, c.CrossingStoreTurns = 0.6, 1.6, 0.2, 0.07, 5
			c.EntryCycles, c.StageCycles, c.ExposedOverhead, c.UnforeseenSteps = 12, 1.5, 1, 130
		},
	},
	{
		cores: "Zn4", what: "The overheads of a loop are fitted", source: "whole loops " + timedOnZen4,
		fitted: func(c *targets.Core) {
			c.TakenBranchCycles, c.ShortestStep, c.LongBodyDrag = 0.4, 1.15, 0.03
			c.StageCycles, c.ForeseenSteps, c.UnforeseenSteps = 0.4, 128, 500
		},
	},
	{
		cores: "znver5", what: "8 operations a cycle, 6 integer pipes, 448 in flight",
		source:     "https://www.hwcooling.net/en/amd-confirms-zen-5-details-6-alus-full-performance-avx-512en/ and https://github.com/mas-bandwidth/fixed3d/issues/64",
		issueWidth: 8, reorderBuffer: 448, units: map[string]int{"alu0123": 6},
	},
	{
		cores: "znver5", what: "4 accesses a cycle, and two vector stores", source: unsourced,
		units: map[string]int{"agu012": 4, "lsu": 4, "load": 4, "fpst": 2},
	},
	{
		cores: "znver5", what: "A gather holds the front end for 0.65 cycles a lane, and a scatter for 0.9",
		source: timedOnZen5, microcode: microcode{0.8, 0.65, 0.9},
	},
	{cores: "znver5", what: "Three integer pipes multiply", source: timedOnZen5, units: map[string]int{"multiplier": 3}},
	{
		cores: "znver5", what: "The overheads of a loop are fitted", source: "whole loops " + timedOnZen5,
		fitted: func(c *targets.Core) {
			c.TakenBranchCycles, c.Contention, c.LongBodyDrag, c.EntryCycles, c.ExposedOverhead = 0.7, 0.25, 0.15, 8, 1
			c.CrossingStoreTurns, c.FoldCycles = 1.5, 5
		},
	},
	{
		cores: appleM1, what: "8 instructions a cycle, 623 in flight; 6 integer, 4 vector and 4 memory units, of which 3 load and 2 store", source: firestorm,
		issueWidth: 8, reorderBuffer: 623, units: map[string]int{"i": 6, "is": 6, "im": 2, "br": 2, "v": 4, "vm": 4, "ls": 4, "load": 3, "store": 2},
	},
}

// An erratum corrects the instructions that match one pattern and not the other. Later ones apply on top.
type erratum struct {
	cores         string
	what, source  string
	match, except string

	microOps, latency float64 // zero to keep the model's
	uses              busy    // replaces the model's
	within            string  // if set, uses replaces only those of this resource and its parts
	more              busy    // adds to them
	from, to          string  // moves the use of one resource to another
	scale             busy    // multiplies, but leaves at least one cycle
	least             float64 // raises each use of within and its parts
}

// A busy holds a number for some resources, by their keys.
type busy map[string]float64

var errata = []erratum{
	// LLVM gives every width of an Intel integer division the figures of the widest.
	{
		cores: "HW BW", what: "A 32-bit division takes 10 micro-ops, 28 cycles, and the divider for 9", source: unsourced,
		match: divide32, microOps: 10, latency: 28, uses: busy{"divider": 9, "p0": 2, "p1": 2, "p5": 2, "p0156": 4},
	},
	{
		cores: "SKL SKX", what: "A 32-bit division takes 10 micro-ops, 28 cycles, and the divider for 6",
		source: "https://github.com/llvm/llvm-project/pull/204972; the 6 is " + unsourced,
		match:  divide32, microOps: 10, latency: 28, uses: busy{"divider": 6, "p0": 2, "p1": 1, "p5": 2, "p0156": 5},
	},
	{
		cores: "ICX", what: "A 32-bit division takes 4 micro-ops, 12 cycles, and the divider for 6", source: uopsDivide + " (Rocket Lake)",
		match: divide32, microOps: 4, latency: 12, uses: busy{"divider": 6, "p1": 2, "p0156": 2},
	},
	{
		cores: "ICX", what: "A 64-bit division takes 4 micro-ops, 14 cycles, and the divider for 10", source: uopsDivide + " (Rocket Lake)",
		match: divide64, microOps: 4, latency: 14, uses: busy{"divider": 10, "p1": 2, "p0156": 2},
	},
	{cores: "SPR", what: "A 32-bit division holds the divider for 6 cycles", source: uopsDivide + " (Alder Lake-P)", match: divide32, more: busy{"divider": 6}},
	{cores: "SPR", what: "A 64-bit division holds it for 10", source: uopsDivide + " (Alder Lake-P)", match: divide64, more: busy{"divider": 10}},
	{
		cores: "SPR", what: "Floating-point divisions and roots hold their divider", source: "taken to be as in LLVM's model of Ice Lake",
		match: `^v(div|sqrt)(ss|ps .*xmm)`, more: busy{"fpdivider": 3},
	},
	{cores: "SPR", match: `^vdivps .*ymm`, more: busy{"fpdivider": 5}},
	{cores: "SPR", match: `^vdivps .*zmm`, more: busy{"fpdivider": 10}},
	{cores: "SPR", match: `^vdiv(sd|pd .*xmm)`, more: busy{"fpdivider": 4}},
	{cores: "SPR", match: `^vdivpd .*ymm`, more: busy{"fpdivider": 8}},
	{cores: "SPR", match: `^vdivpd .*zmm`, more: busy{"fpdivider": 16}},
	{cores: "SPR", match: `^vsqrt(sd|pd .*xmm|ps .*ymm)`, more: busy{"fpdivider": 6}},
	{cores: "SPR", match: `^vsqrt(pd .*ymm|ps .*zmm)`, more: busy{"fpdivider": 12}},
	{cores: "SPR", match: `^vsqrtpd .*zmm`, more: busy{"fpdivider": 24}},
	{
		cores: xeonsWithTwoFMAs, what: "Port 5 has a second 512-bit multiply-add unit, which the client cores that LLVM follows lack", source: unsourced,
		match: onFMAUnit, from: "p0", to: "p05",
	},
	{cores: xeonsWithTwoFMAs, match: onFMAUnit, from: "p00", to: "p00_05"},
	{
		cores: "ICX SPR", what: "One 512-bit store a cycle, not two", source: unsourced,
		match: `^vmov\w+ %zmm\d+, .*\(`, scale: busy{"p49": 2, "p04_09": 2},
	},
	{
		cores: "ICX", what: "It also keeps loads from the cache for two cycles", source: "whole loops " + timedOnICX,
		match: `^vmov\w+ %zmm\d+, .*\(`, more: busy{"p23": 4},
	},
	{
		cores: "ICX", what: "A gather of any width holds the front end for 26 cycles, under the microcode against Gather Data Sampling",
		source: timedOnICX, match: `^vp?gather`, microOps: 130,
	},
	{cores: "ICX", what: "A scatter takes 1.4 cycles a lane", source: timedOnICX, match: `^vp?scatter`, scale: busy{"p49": 2.8}},
	{
		cores: "SPR", what: "Two 512-bit loads a cycle, not three", source: unsourced,
		match: wholeZMM, except: partOfZMM, scale: busy{"p02_03_10": 1.5},
	},

	{cores: "znver3", what: "A 32-bit division starts every 6 cycles", source: timedOnZen3, match: divide32, uses: busy{"alu0": 1, "divider": 6}},
	{cores: "znver3", what: "A 64-bit division of small numbers starts every 7", source: timedOnZen3, match: divide64, uses: busy{"alu0": 1, "divider": 7}},
	{cores: "Zn3", what: "Two integer stores to one line go at once", source: "whole loops " + timedOnZen3, match: integerStore, scale: busy{"lsu": 0.5, "store": 0.5}},
	{cores: "Zn3", what: "Two loads into a lane a cycle", source: timedOnZen3, match: laneLoad, uses: busy{"fp45": 1, "fpvshuf01": 1, "lsu": 1, "load": 1}},
	{cores: "Zn3", what: "Two extending loads a cycle", source: timedOnZen3, match: extendingLoad, scale: busy{"fpvshuf01": 1.0 / 3}},
	{cores: "Zn3", what: "Four blends by a constant a cycle", source: timedOnZen3, match: `^vblendp[sd] `, from: "fpvadd01", to: "fpvmisc0123"},

	// The keys of Zen 4's vector pipes are those of LLVM's last name for each pair.
	{cores: "Zn4", what: "A 32-bit division starts every 6 cycles", source: timedOnZen4, match: divide32, uses: busy{"alu0": 1, "divider": 6}},
	{cores: "Zn4", what: "A 64-bit one starts every 7", source: "taken to be as timed on Zen 3", match: divide64, uses: busy{"alu0": 1, "divider": 7}},
	{cores: "Zn4", what: "Two integer stores to one line go at once", source: timedOnZen4, match: integerStore, scale: busy{"lsu": 0.5, "store": 0.5}},
	{cores: "Zn4", match: vectorLoad, from: "fpopmask4", to: "fpld"},
	{cores: "Zn4", match: `^v(mov[dq]|pinsr[bwdq] \S+) ?%[er]`, uses: busy{"intovector": 1, "fpvmisc0123": 1}},
	{cores: "Zn4", match: `^v(mov[dq]|pextr[bwdq]|extractps) .*, %[er]\w+$`, uses: busy{"fromvector": 1}},
	{
		cores: "Zn4", what: "A broadcast of an integer register is a move and a shuffle", source: timedOnZen4,
		match: `^vpbroadcast[bwdq] %[er]`, microOps: 2, uses: busy{"intovector": 1, "fpvshuf01": 1, "fpvmisc0123": 1},
	},
	{cores: "Zn4", what: "Two loads into a lane a cycle", source: timedOnZen4, match: laneLoad, uses: busy{"fpld": 1, "fpvshuf01": 1, "lsu": 1, "load": 1}},
	{
		cores: "Zn4", what: "Two shuffles, extensions or truncations of any pattern a cycle", source: timedOnZen4,
		match: `^v(perm|insert[if]|extract[if]|align|shuf[if]|pshufb|pmov[sz]x|pmov(u?s)?[qdw][dwb] )`, within: pipes, uses: busy{"fpvshuf01": 1},
	},
	{
		cores: "Zn4", match: `^vpmov(u?s)?[qdw][dwb] .*\)`,
		uses: busy{"fpvshuf01": 1, "fpst": 1, "fpopmask4": 1, "lsu": 1, "store": 1},
	},
	{
		cores: "Zn4", what: "Nearly three shuffles within halves, or blends by a constant, a cycle", source: timedOnZen4,
		match: `^v(shufp|p?unpck|pshufd|blendp[sd] )`, within: pipes, uses: busy{pipes: 1.4},
	},
	{
		cores: "Zn4", what: "A comparison into a mask runs on the multiply-add pipes", source: timedOnZen4,
		match: `^v(p?cmp|ptest|pmov[bwdq]2m).*%k`, within: pipes, uses: busy{"fpvadd01": 1},
	},
	{cores: "Zn4", what: "A minimum or maximum runs on the add pipes", source: timedOnZen4, match: `^v(min|max)[ps][sd] `, within: pipes, uses: busy{"fpopmask01": 1}},
	{cores: "Zn4", what: "A conversion takes one turn of those pipes", source: timedOnZen4, match: `^vcvt.*(qq2pd|pd2u?qq)`, within: pipes, uses: busy{"fpopmask01": 1}},
	{cores: "Zn4", match: `^vcvtt?s[sd]2u?si `, within: pipes, uses: busy{"fpopmask01": 1}, more: busy{"fromvector": 1}},
	{
		cores: "Zn4", what: "One that changes the size of lanes takes a shuffle's turn besides", source: timedOnZen4,
		match: `^vcvtt?(ps2pd|pd2ps|pd2u?dq|u?dq2pd)`, within: pipes, uses: busy{"fpopmask01": 1, "fpvshuf01": 1},
	},
	{cores: "Zn4", what: "A dot product is as fast as a multiplication", source: timedOnZen4, match: `^vpdp`, within: pipes, uses: busy{"fpvmul01": 1}},
	{
		cores: "Zn4", what: "A scalar multiply-add takes one turn of its pipe", source: "taken to be as timed on Zen 3",
		match: `^vfn?m(add|sub)\d+s[sd] `, scale: busy{"fpvadd01": 0.5},
	},
	{
		cores: "Zn4", what: "A masked load or copy, and a copy of a mask into a vector, need a pipe", source: timedOnZen4,
		match: `^v(mov\w+ %.mm\d+, %.mm\d+ \{|pmovm2|p?blendm)`, latency: 1, within: pipes, uses: busy{pipes: 1},
	},
	{cores: "Zn4", match: `^vmov\w+ .*\), %.mm\d+ \{`, more: busy{pipes: 1}},
	{cores: "Zn4", what: "Every 512-bit operation takes two turns of its pipe", source: timedOnZen4, match: `zmm`, within: pipes, least: 2},
	{
		cores: "znver4", what: "A 512-bit access moves as two halves", source: timedOnZen4,
		match: wholeZMM, except: partOfZMM, scale: busy{"fpld": 2, "fpopmask4": 2, "fpst": 2, "lsu": 2, "load": 2, "store": 2},
	},
	{
		cores: "znver5", what: "The vector pipes are 512 bits wide, as in desktop and server chips", source: "https://www.numberworld.org/blogs/2024_8_7_zen5_avx512_teardown/",
		match: `zmm`, scale: busy{"fpvmisc0123": 0.5, "fpvmul01": 0.5, "fpvshuf01": 0.5, "fpopmask01": 0.5, "fpvadd01": 0.5, "fp0": 0.5, "fp1": 0.5},
	},
	{cores: "znver5", what: "One 512-bit store a cycle", source: unsourced, match: `^vmov\w+ %zmm\d+, .*\(`, scale: busy{"fpst": 2}},
	{
		cores: "znver5", what: "Simple vector operations and floating-point adds take 2 cycles", source: timedOnZen5,
		match: `^v(p(add|sub|and|or|xor|min|max|abs|s[lr][la])\w*|(add|sub|andn?|x?or)[ps][sd]) [^(]*$`, latency: 2,
	},
	{cores: "znver5", match: `^(i?mul|mulx)[wlq] `, from: "alu1", to: "multiplier", more: busy{"alu0123": 1}},
	{cores: "znver5", what: "A scalar division or root holds its pipe a sixth less long", source: timedOnZen5, match: `^v(div|sqrt)s[sd] `, scale: busy{"fp1": 0.84}},
	{cores: "znver5", what: "Four averages a cycle, of up to 256 bits", source: timedOnZen5, match: `^vpavg`, except: "zmm", within: pipes, uses: busy{pipes: 1}},

	{
		cores: appleM1, what: "A division of any width starts every cycle, and takes 7, 8 or 10", source: firestorm,
		match: `^fdiv `, microOps: 1, latency: 8, uses: busy{"v": 1, "vd": 1},
	},
	{cores: appleM1, match: `^fdiv (h|v\d+\.\dh)`, latency: 7},
	{cores: appleM1, match: `^fdiv (d|v\d+\.2d)`, latency: 10},
	{
		cores: appleM1, what: "A root takes 8, 10 or 13 cycles, and starts every other cycle",
		source: "https://dougallj.github.io/applecpu/measurements/firestorm/FSQRT_v_4S.html and FSQRT_v_4H.html; the 13 and the rate are " + unsourced,
		match:  `^fsqrt `, microOps: 1, latency: 10, uses: busy{"v": 1, "vd": 2},
	},
	{cores: appleM1, match: `^fsqrt (h|v\d+\.\dh)`, latency: 8},
	{cores: appleM1, match: `^fsqrt (d|v\d+\.2d)`, latency: 13},
	{cores: appleM1, what: "A multiply-add takes 4 cycles", source: firestorm, match: `^f(n?m(add|sub)|ml[as]|mul) `, latency: 4},
	{cores: appleM1, what: "A floating-point add takes 3", source: unsourced, match: `^f(add|sub) `, latency: 3},
	{
		cores: appleM1, what: "Integer arithmetic without a shift takes one cycle of any unit", source: unsourced,
		match: `^(adds?|subs?|ands?|orr|eor|cmp) [xw][^,]*(, [^, ]+)+$`, latency: 1, uses: busy{"i": 1},
	},
	{cores: appleM1, match: `^ld`, more: busy{"load": 1}},
	{cores: appleM1, match: `^st`, more: busy{"store": 1}},
}

const (
	onFMAUnit     = `^v(fn?m|add|sub|mul|min|max|cvt|rndscale|pmul|pmadd|pdp).*zmm`
	wholeZMM      = `\(.*zmm|zmm.*\(`
	partOfZMM     = `^v(p?broadcast|pmov|insert|extract|p?gather|p?scatter|cvt(ps2pd|u?dq2pd|ph2ps))|\{1to`
	pipes         = "fpvmisc0123"
	vectorLoad    = `^v.*\)(\{1to\d+\})?, `
	integerStore  = `^mov[bwlq] .*\)$`
	laneLoad      = `^vpinsr[bwdq] .*\(`
	extendingLoad = `^vpmov[sz]x\w+ .*\(.*ymm`
)
