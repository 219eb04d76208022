// Package costs reports what one step of a loop costs in LLVM's units, and where the cost comes from.
package costs

import "github.com/vplan/vplan/internal/recipe"

// Summarize adds up a plan that is not impossible. It serves the planner; other programs get its
// results in a report.
func Summarize(plan *recipe.Plan, detail bool) Summary { return Summary{} }
