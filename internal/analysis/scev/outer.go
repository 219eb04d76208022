package scev

import "github.com/vplan/vplan/internal/ir"

const (
	// mostLeaders bounds the phis that one is compared with, so that time stays linear.
	mostLeaders = 8
	// smallConstant keeps a 64-bit counter from overflowing in any run that could end.
	smallConstant = 1 << 8
)

// leaderOf returns an earlier counter of the same outer loop that a phi follows at a constant gap, or nil. A
// triangular nest has such a pair, one for j and one for the inner loop's start:
//
//	%j     = phi [0, %before], [%j + 1, %latch]
//	%start = phi [1, %before], [%start + 1, %latch]
func leaderOf(phi *ir.Value) (leader *ir.Value, gap int64) {
	start, step, ok := outerCounter(phi)
	if !ok {
		return nil, 0
	}
	for _, other := range phi.Block.Insts[:min(len(phi.Block.Insts), mostLeaders)] {
		if other == phi {
			break
		}
		if otherStart, otherStep, ok := outerCounter(other); ok && otherStep == step {
			return other, start - otherStart
		}
	}
	return nil, 0
}

func outerCounter(phi *ir.Value) (start, step int64, ok bool) {
	loop := phi.Block.Loop
	if phi.Op != ir.Phi || !phi.Type.IsInt() || phi.Type.Bits != 64 || loop == nil || loop.Header != phi.Block || loop.Latch() == nil || loop.Entering() == nil {
		return 0, 0, false
	}
	next := phi.Incoming(loop.Latch())
	if next.Op != ir.Add || next.Args[0] != phi {
		return 0, 0, false
	}
	start, hasStart := phi.Incoming(loop.Entering()).AsInt()
	step, hasStep := next.Args[1].AsInt()
	return start, step, hasStart && hasStep && min(start, step) > -smallConstant && max(start, step) < smallConstant
}
