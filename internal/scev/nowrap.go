package scev

import "math/big"

// A NoWrap requires that Start + k × Step stays within its width in every iteration k. Step is signed.
type NoWrap struct {
	Start, Step *Expr
	Signed      bool // whether the range is the signed one
	// ForCount: the trip count rests on it, rather than an address or an induction.
	ForCount bool
}

// Holds evaluates the condition for a loop that takes its backedge the given number of times.
func (n NoWrap) Holds(env Env, backedges uint64) bool {
	last := new(big.Int).SetUint64(backedges)
	last.Mul(last, big.NewInt(n.Step.EvalSigned(env, 0)))
	if n.Signed {
		last.Add(last, big.NewInt(n.Start.EvalSigned(env, 0)))
		last.Add(last, new(big.Int).Lsh(big.NewInt(1), uint(n.Start.Bits-1)))
	} else {
		last.Add(last, new(big.Int).SetUint64(n.Start.Eval(env, 0)))
	}
	return last.Sign() >= 0 && last.BitLen() <= n.Start.Bits
}
