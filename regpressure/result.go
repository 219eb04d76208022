package regpressure

// A Result is the register use of one VF and the interleave count that LLVM derives from it.
type Result struct {
	Classes []Usage `json:"classes"`
	UF      int     `json:"uf"`
	Caps    []Cap   `json:"caps"`
	Decided CapKind `json:"decided_by"`
}

// A Class is a set of interchangeable registers.
type Class string

// The register classes. A target that keeps floats or masks in vector registers has fewer.
const (
	Scalar Class = "scalar"
	Float  Class = "float"
	Vector Class = "vector"
	Mask   Class = "mask"
)

// Usage is the demand on one register class at UF 1.
type Usage struct {
	Class      Class `json:"class"`
	Peak       int   `json:"peak"`
	Invariants int   `json:"invariants"`
	Available  int   `json:"available"`
	// Live names the values at the peak, in a detailed report.
	Live []string `json:"live,omitempty"`
}

// A CapKind is a reason to limit the interleave count.
type CapKind string

// The kinds of cap.
const (
	CapRegisters  CapKind = "registers"   // more parts would not fit in some register class
	CapTarget     CapKind = "target"      // the target's own maximum
	CapTripCount  CapKind = "trip-count"  // a known or estimated count leaves too few steps
	CapLoopCost   CapKind = "loop-cost"   // the body is large enough to hide the loop's overhead
	CapDependence CapKind = "dependence"  // a dependence distance bounds the lanes
	CapTail       CapKind = "tail"        // the tail is folded, or may not exist
	CapEarlyExit  CapKind = "early-exit"  // the loop can leave early
	CapScalarLoop CapKind = "scalar-loop" // at VF 1: branches, runtime checks or the kind of reduction
)

// A Cap is one limit on the interleave count.
type Cap struct {
	Kind CapKind `json:"kind"`
	UF   int     `json:"uf"`
}
