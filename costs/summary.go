package costs

import "github.com/vplan/vplan/legality"

// A Tail says how the iterations that do not fill a vector step are run.
type Tail string

// The tail styles.
const (
	TailNone     Tail = "none"     // there are none
	TailScalar   Tail = "scalar"   // by the scalar loop
	TailFold     Tail = "fold"     // by the vector loop, under a mask
	TailEpilogue Tail = "epilogue" // as LLVM arranges at its own VF, with a narrower vector loop if that pays
)

// A VectorLibrary supplies vector forms of libm's functions. The zero value is none.
type VectorLibrary string

// The vector libraries.
const (
	Libmvec VectorLibrary = "libmvec"
	SLEEF   VectorLibrary = "sleef"
	ArmPL   VectorLibrary = "armpl"
	SVML    VectorLibrary = "svml"
)

// A Kind is a way to lower an instruction.
type Kind string

// The kinds of lowering.
const (
	Wide        Kind = "wide"
	Masked      Kind = "masked"
	Gather      Kind = "gather" // or scatter
	Interleaved Kind = "interleaved"
	Reversed    Kind = "reversed"
	Uniform     Kind = "uniform"
	Scalarized  Kind = "scalarized"
	Predicated  Kind = "predicated"
	Intrinsic   Kind = "intrinsic"
	Call        Kind = "call"
	Scalar      Kind = "scalar" // at VF 1
)

// A Summary is the cost of one step of a loop at one VF, in LLVM's reciprocal-throughput units.
type Summary struct {
	Total   float64          `json:"total"`
	PerLane float64          `json:"per_lane"`
	ByKind  map[Kind]float64 `json:"by_kind"` // adds up to Total
	// Memory, Arithmetic and Other split Total a second way.
	Memory     float64 `json:"memory"`
	Arithmetic float64 `json:"arithmetic"`
	Other      float64 `json:"other"`
	// Blocks and Recipes are filled only in a detailed report.
	Blocks  []BlockCost `json:"blocks,omitempty"`
	Recipes []Recipe    `json:"recipes,omitempty"`
}

// A BlockCost is what a conditional block costs once its branch is gone.
type BlockCost struct {
	Block      string  `json:"block"`
	Speculated float64 `json:"speculated"` // work that every lane does, wanted or not
	Guarded    float64 `json:"guarded"`    // masked or predicated work
}

// A Recipe says how one instruction is lowered, and at what cost.
type Recipe struct {
	legality.Instruction
	Kind       Kind     `json:"kind"`
	Cost       float64  `json:"cost"`
	Operations []string `json:"operations,omitempty"` // such as "8 × load float"
	Note       string   `json:"note,omitempty"`       // the alternatives and their costs
}
