package targets

// A Cost is in LLVM's reciprocal-throughput units.
type Cost int32

// Impossible is the cost of an operation that the target cannot do. It is larger than any other cost.
const Impossible Cost = 1 << 30

// Cycles describe an operation as it runs inside a loop, with its operands in registers.
type Cycles struct {
	MicroOps float64
	Latency  float64 // from the first operand, or the accumulator if there is one, to the result
	Uses     []Use   // by rising Resource
}

// A Use is the pressure of one operation on one resource. The uses of a loop's operations add up, and
// the largest sum is a bound on the loop's time.
type Use struct {
	Resource int     // an index into Core.Resources
	Cycles   float64 // already divided among the resource's units
}

// A Price is what one operation costs.
type Price struct {
	Cost Cost
	// Fallback names the rule that gave the price, when the target has no row for the operation.
	Fallback Rule
	Cycles

	emulated bool // LLVM does this masked access, gather or scatter lane by lane
	state    cellState
}

// A Rule is a way to price an operation that has no row.
type Rule string

// The rules, in the order in which they are tried.
const (
	RuleSplit      Rule = "split"        // more lanes than any row: two halves
	RuleMembers    Rule = "interpolated" // a group with gaps: between one member and all
	RuleSimilar    Rule = "similar-type" // the row of the nearest element type
	RuleScalarized Rule = "scalarized"   // lane by lane, with extracts and inserts
	RuleDefault    Rule = "default"      // an integer add per lane
)
