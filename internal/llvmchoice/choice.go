// Package llvmchoice predicts what LLVM 22's loop vectorizer does with a loop, left alone or under a hint.
// It knows LLVM's costs and limits, and nothing of cycles.
package llvmchoice

import (
	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/internal/recipe"
)

// A Choice is what LLVM does with a loop.
type Choice struct {
	// Plan is the main loop: its VF, and whether its tail is folded. It is never nil or impossible.
	Plan *recipe.Plan
	UF   int // may be above 1 at VF 1
	// Tail is TailEpilogue just when Epilogue is set, and TailNone for a loop left untouched.
	Tail     costs.Tail
	Epilogue *recipe.Plan // the vector loop, at UF 1, that runs between the main loop and the scalar one
	// MinTripCount is the count below which LLVM's code skips the vector loop because its runtime checks
	// would not pay; zero for none. A step of VF × UF is needed besides, unless the tail is folded.
	MinTripCount int64
	Reason       string // why the loop stays scalar, as a clause
	Unsafe       string // how LLVM's code can change the result; see Acceptance
}

// A Hint is a request as clang's pragmas write it. Fields that are set replace the loop's own hints.
type Hint struct {
	Width      recipe.VF // zero for none; a vector width also enables vectorization
	Interleave int       // zero for none
	Predicate  bool      // fold the tail; it also enables vectorization
}

// A Model predicts LLVM for one loop on one view. It is for one goroutine.
type Model struct{ builder *recipe.Builder }

// New returns a model that takes its plans from builder.
func New(builder *recipe.Builder) *Model { return &Model{builder} }

// Own returns LLVM's choice for the loop as it stands, existing hints included.
func (m *Model) Own() Choice { return Choice{} }

// Under returns LLVM's choice under a hint, and whether that does all that the hint asks. It does not
// say whether the hint is safe.
func (m *Model) Under(hint Hint) (choice Choice, honoured bool) { return Choice{}, false }
