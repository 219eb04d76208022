// Package legality decides whether a loop may run in vector lanes, and under which conditions.
package legality

import (
	"github.com/vplan/vplan/internal/facts"
	"github.com/vplan/vplan/internal/ir"
)

// Analyze judges innermost loops of one function. Both results are parallel to loops. It serves the
// planner; other programs get its results in a report.
func Analyze(loops []*ir.Loop, options facts.Options) ([]Result, []*facts.Loop) {
	return nil, nil
}
