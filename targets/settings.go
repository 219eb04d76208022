package targets

import (
	"errors"
	"fmt"
)

// A setting is a "key value" line of a target file, and the field that it fills.
type setting struct {
	key string
	set func(key, value string) error
}

func (r *reader) settings() []setting {
	t, c, f := r.target, &r.target.Core, &r.facts
	return []setting{
		{"name", text(&t.Name)},
		{"description", text(&t.Description)},
		{"llvm", text(&t.LLVM)},
		{"triple", text(&t.Triple)},
		{"cpu", text(&t.CPU)},
		{"features", text(&t.Features)},
		{"datalayout", text(&t.DataLayout)},

		{"model", text(&c.Model)},
		{"issue-width", positive(&c.IssueWidth)},
		{"reorder-buffer", count(&c.ReorderBuffer, 0)},
		{"mispredict-penalty", number(&c.MispredictPenalty)},
		{"load-latency", number(&c.LoadLatency)},
		{"forward-latency", number(&c.ForwardLatency)},
		{"cache-line-bytes", count(&c.CacheLineBytes, 1)},
		{"crossing-load-turns", positive(&c.CrossingLoadTurns)},
		{"crossing-store-turns", positive(&c.CrossingStoreTurns)},
		{"wide-clock", positive(&c.WideClock)},
		{"gather-lane-cycles", number(&c.GatherLaneCycles)},
		{"unroll-budget", count(&c.UnrollBudget, 0)},
		{"memory-operands", flag(&c.MemoryOperands)},

		{"scalar-registers", count(&f.ScalarRegisters, 1)},
		{"float-registers", count(&f.FloatRegisters, 0)},
		{"vector-registers", count(&f.VectorRegisters, 1)},
		{"mask-registers", count(&f.MaskRegisters, 0)},
		{"scalable-bits", count(&f.ScalableBits, 0)},
		{"granule-bits", count(&f.GranuleBits, 0)},
		{"vscale", count(&f.VScale, 0)},
		{"max-vscale", count(&f.MaxVScale, 0)},
		{"min-vf", count(&f.MinVF, 0)},
		{"max-interleave", count(&f.MaxInterleave, 1)},
		{"max-scalar-interleave", count(&f.MaxScalarInterleave, 1)},
		{"max-group-factor", count(&f.MaxGroupFactor, 0)},
		{"epilogue-min-lanes", count(&f.EpilogueMinLanes, 0)},
		{"maximize-bandwidth", flag(&f.MaximizeBandwidth)},
		{"maximize-scalable-bandwidth", flag(&f.MaximizeScalableBandwidth)},
		{"aggressive-interleave", flag(&f.AggressiveInterleave)},
		{"masked-groups", flag(&f.MaskedGroups)},
		{"efficient-element-loads", flag(&f.EfficientElementLoads)},
		{"vector-addressing", flag(&f.VectorAddressing)},
		{"branch-divergence", flag(&f.BranchDivergence)},
		{"ordered-reductions", flag(&f.OrderedReductions)},
		{"in-loop-reductions", flag(&f.InLoopReductions)},
		{"fold-tail", flag(&f.FoldTail)},
		{"prefer-fixed-on-tie", flag(&f.PreferFixedOnTie)},
		{"scaled-addressing", flag(&f.ScaledAddressing)},
		{"scaled-vector-addressing", flag(&f.ScaledVectorAddressing)},
	}
}

func text(field *string) func(key, value string) error {
	return func(key, value string) error {
		if value == "" {
			return errors.New(key + " needs a value")
		}
		*field = value
		return nil
	}
}

func number(field *float64) func(key, value string) error {
	return func(key, value string) (err error) {
		*field, err = parseNumber(key, value)
		return err
	}
}

// leastPositive keeps quotients by a rate finite.
const leastPositive = 0.01

func positive(field *float64) func(key, value string) error {
	return func(key, value string) (err error) {
		if *field, err = parseNumber(key, value); err == nil && *field < leastPositive {
			return fmt.Errorf("%s must be at least %v", key, leastPositive)
		}
		return err
	}
}

func count(field *int, least int) func(key, value string) error {
	return func(key, value string) (err error) {
		if *field, err = parseCount(key, value); err == nil && *field < least {
			return fmt.Errorf("%s must be at least %d", key, least)
		}
		return err
	}
}

func flag(field *bool) func(key, value string) error {
	return func(key, value string) error {
		if value != "yes" && value != "no" {
			return fmt.Errorf("%s must be yes or no, not %q", key, value)
		}
		*field = value == "yes"
		return nil
	}
}
