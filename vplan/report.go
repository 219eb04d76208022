package vplan

import (
	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/regpressure"
	"github.com/vplan/vplan/targets"
)

// Schema is the version of the report's JSON form. Fields may be added within a version.
const Schema = 1

// A Report holds every innermost loop of the input, in file order.
type Report struct {
	Schema   int             `json:"schema"`
	Loops    []Loop          `json:"loops"`
	Nests    []Nest          `json:"nests,omitempty"`
	Warnings []Warning       `json:"warnings,omitempty"`
	Stats    []targets.Stats `json:"stats,omitempty"`
	// Elsewhere is the rest of a profiled run: with the loops' shares, it adds up to 1.
	Elsewhere []Region `json:"elsewhere,omitempty"`
}

// A Warning is something assumed or skipped while reading or planning a file.
type Warning struct {
	File    string `json:"file"`
	Line    int    `json:"line,omitempty"`
	Message string `json:"message"`
}

// A Loop is one innermost loop.
type Loop struct {
	// ID is the function's readable name, '#' and the loop's position among the function's innermost
	// loops, from 1. It is unique in its file and holds no line, value name or symbol hash.
	ID       string `json:"id"`
	File     string `json:"file"`     // the input
	Function string `json:"function"` // as in the IR, without @ or quotes
	Name     string `json:"name"`     // the function, demangled
	Header   string `json:"header"`   // the header block's name in the IR
	// Key finds the loop in another build, and names it in Options.Loops.
	Key LoopKey `json:"-"`
	// Fingerprint is Key.Body.
	Fingerprint string            `json:"fingerprint"`
	Source      legality.Location `json:"source,omitzero"`
	// InlinedFrom is the function that Source lies in, if that is not the loop's own.
	InlinedFrom string          `json:"inlined_from,omitempty"`
	Legality    legality.Result `json:"legality"`
	Plans       []Plan          `json:"plans"` // one per target
	Profile     *LoopProfile    `json:"profile,omitempty"`
	// Error is set when vplan itself failed on this loop, which is then reported as unsupported.
	Error string `json:"error,omitempty"`
}

// A Choice is one way to run a loop.
type Choice struct {
	VF       int        `json:"vf"` // times vscale when Scalable
	Scalable bool       `json:"scalable"`
	UF       int        `json:"uf"`
	Tail     costs.Tail `json:"tail"`
	// RegisterBits is the vector register width that the function is compiled for.
	RegisterBits int `json:"register_bits"`
	// Speedup is predicted, over the scalar loop.
	Speedup float64 `json:"speedup"`
}

// A Plan is the recommendation for one loop on one target.
type Plan struct {
	Target string `json:"target"`
	VScale int    `json:"vscale,omitempty"` // assumed for scalable VFs
	Choice
	// Hint is true when the plan beats the compiler's own, LLVM 22 will honour a request for it, and the
	// request cannot change results. When false, the loop is best left to the compiler, and the plan is the
	// compiler's, unless it is for another architecture or release of LLVM than the input or rests on Assumptions.
	Hint bool `json:"hint"`
	// Decision is the hint; zero when Hint is false.
	Decision Decision `json:"-"`
	// Regroups: the hint may change the last bits of floating-point results, which the source allows with
	// "#pragma clang fp reassociate(on)", or the caller with TrustFastMath.
	Regroups bool `json:"regroups,omitempty"`
	// Reason says why this plan was chosen.
	Reason   string   `json:"reason"`
	Compiler Compiler `json:"compiler"`
	// Request is the hint as C source can express it; nil when Hint is false, for Rust and Fortran, and
	// where NoRequest says why the source cannot safely express it.
	Request   *Request `json:"request,omitempty"`
	NoRequest string   `json:"no_request,omitempty"`
	// Candidates holds the best UF and tail for each VF, the compiler's choice and the plan itself.
	// It is empty for a refused loop, unless the report is detailed or the loop is vector code already.
	Candidates []Candidate `json:"candidates"`
	// Memory is nil where the data is in the first cache, or its size is not known.
	Memory *Memory `json:"memory,omitempty"`
	// Warnings concern this loop on this target, such as an unsafe choice by LLVM.
	Warnings []string `json:"warnings,omitempty"`
}

// Compiler is what LLVM 22 will do with the loop as it stands, existing hints included.
type Compiler struct {
	Choice
	Reason string `json:"reason,omitempty"` // why the loop stays scalar, or runs only its scalar code
}

// A Request is how to ask clang for a plan. Empty fields are not needed.
type Request struct {
	Pragma    string `json:"pragma,omitempty"`    // right before the loop statement, at Loop.Source
	Attribute string `json:"attribute,omitempty"` // on the function
	Flag      string `json:"flag,omitempty"`      // for the file
}

// A Candidate is a choice with its evidence.
type Candidate struct {
	Choice
	Best     bool `json:"best,omitempty"`     // it is the plan
	Compiler bool `json:"compiler,omitempty"` // it is LLVM's own choice
	NearTie  bool `json:"near_tie,omitempty"` // too close to the plan for the model to tell apart
	// Unreachable: it is priced, but no safe hint makes LLVM 22 produce it.
	Unreachable bool `json:"unreachable,omitempty"`
	// Decision is a safe hint that gives it. It is zero if there is none, and for the scalar loop and the
	// compiler's choice unless they are the plan.
	Decision Decision `json:"-"`
	// Lost says why the plan was preferred, in a detailed report.
	Lost      string             `json:"lost,omitempty"`
	Cost      costs.Summary      `json:"cost"`
	Registers regpressure.Result `json:"registers"`
	// Cycles is the time per scalar iteration while the main loop runs.
	Cycles float64 `json:"cycles_per_iteration"`
	// Bounds holds the limits on one step of the main loop, tightest first.
	Bounds []Bound `json:"bounds"`
	Spills int     `json:"spills,omitempty"` // vector registers that do not fit at this UF
	// CheckCycles is the price of the runtime checks, once per run of the loop.
	CheckCycles float64 `json:"check_cycles,omitempty"`
	// BreakEven is the least trip count at which it beats the scalar loop; zero for none.
	BreakEven int64 `json:"break_even,omitempty"`
	// Curve is the speedup by trip count with the data in cache, in a detailed report.
	Curve []Point `json:"curve,omitempty"`
}

// A BoundKind is a kind of limit on a loop's speed.
type BoundKind string

// The kinds of bound.
const (
	IssueBound    BoundKind = "issue"    // micro-ops against the issue width
	ResourceBound BoundKind = "resource" // the busiest execution resource
	LatencyBound  BoundKind = "latency"  // the longest chain from one step to the next
	MemoryBound   BoundKind = "memory"   // the wait for data from beyond the first cache
	BranchBound   BoundKind = "branch"   // mispredicted branches, which add to the others
)

// A Bound is the least time that one limit allows for a step of VF × UF iterations.
type Bound struct {
	Kind   BoundKind `json:"kind"`
	Name   string    `json:"name"` // for a reader, such as "loads" or "latency of %s"
	Cycles float64   `json:"cycles"`
}

// A Point is the predicted speedup at one trip count.
type Point struct {
	TripCount int64   `json:"trip_count"`
	Speedup   float64 `json:"speedup"`
}
