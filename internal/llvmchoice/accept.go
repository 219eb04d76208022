package llvmchoice

import "github.com/vplan/vplan/internal/facts"

// An Acceptance is what LLVM 22's own legality makes of a loop, before any cost is weighed.
type Acceptance struct {
	Accepted bool
	Reason   string // why not, as a clause that can follow "LLVM leaves it scalar: "
	// MaxLanes bounds LLVM's VF, from dependences and store-to-load forwarding. It is a power of two,
	// or zero for no bound. Under a bound LLVM does not interleave.
	MaxLanes int
	// Unsafe, when not empty, says how LLVM's vector code for this loop can change its result.
	Unsafe string
}

// A Setting is what LLVM's legality depends on besides the loop.
type Setting struct {
	Forced            bool // a hint enables vectorization or sets a width
	OrderedReductions bool // the target keeps strict floating-point sums in order, as AArch64 does
}

// Accept predicts whether LLVM 22 finds the loop legal.
func Accept(loop *facts.Loop, setting Setting) Acceptance {
	if !loop.Legal {
		return Acceptance{Reason: "it is not legal"}
	}
	if loop.StrictFP && !setting.Forced && !setting.OrderedReductions {
		return Acceptance{Reason: "it may not reorder floating-point operations"}
	}
	return Acceptance{Accepted: true}
}
