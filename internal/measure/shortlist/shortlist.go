// Package shortlist lists the plans that are worth timing. It gets each by pinning it, so each has passed the gate.
package shortlist

import (
	"cmp"
	"context"
	"slices"

	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/vplan"
)

const (
	maxVF = 64
	maxUF = 8
	// maxFoldedUF: masks for further parts cost more than the steps that they save.
	maxFoldedUF = 2
	// widestRegister is the most bits that a function can prefer.
	widestRegister = 512
	// hopeless is the predicted speed, against LLVM's choice, that no error of the model makes up for.
	hopeless = 0.5
)

// A Plan is a safe hint, and what it is predicted to give.
type Plan struct {
	vplan.Choice
	Decision vplan.Decision
	// Hopeless: the model rules it out, so it is worth only spare time.
	Hopeless bool
}

// Of lists plans for some loops of a report on the module, in the order in which to try them: the predicted best at
// each width and tail, then the second best, and the hopeless last. LLVM's own choice is not among them.
func Of(ctx context.Context, module *ir.Module, loops []vplan.Loop, options vplan.Options) (map[vplan.LoopKey][]Plan, error) {
	known := map[vplan.LoopKey]vplan.LoopOptions{}
	for _, loop := range options.Loops {
		known[loop.Key.Identity()] = loop
	}
	var pin vplan.Decision
	options.Hinting, options.Functions, options.Loops = vplan.PinnedOnly, nil, nil
	narrowest, scalable := widestRegister, false
	for _, loop := range loops {
		entry := known[loop.Key.Identity()]
		entry.Key, entry.Pin = loop.Key, &pin
		options.Functions, options.Loops = append(options.Functions, loop.Function), append(options.Loops, entry)
		narrowest, scalable = min(narrowest, loop.Plans[0].Compiler.RegisterBits), scalable || loop.Plans[0].VScale > 0
	}
	found := map[vplan.LoopKey][]Plan{}
	if len(loops) == 0 {
		return found, nil
	}
	for _, pin = range decisions(narrowest, cmp.Or(options.MaxRegisterBits, widestRegister), scalable) {
		report, err := vplan.PlanParsed(ctx, module, options)
		if err != nil {
			return nil, err
		}
		for _, loop := range report.Loops {
			key, plan := loop.Key.Identity(), &loop.Plans[0]
			if plan.Hint && isWorthTiming(plan, known[key].TripCounts) &&
				!slices.ContainsFunc(found[key], func(other Plan) bool { return sameCode(other.Choice, plan.Choice) }) {
				found[key] = append(found[key], Plan{plan.Choice, plan.Decision, isHopeless(plan)})
			}
		}
	}
	for key, list := range found {
		promising := slices.DeleteFunc(slices.Clone(list), func(p Plan) bool { return p.Hopeless })
		rest := slices.DeleteFunc(list, func(p Plan) bool { return !p.Hopeless })
		order(promising)
		order(rest)
		found[key] = append(promising, rest...)
	}
	return found, nil
}

// decisions go to wider registers only, since a VF already asks for narrower ones.
func decisions(ownBits, mostBits int, scalable bool) []vplan.Decision {
	var all []vplan.Decision
	for bits := 0; bits <= mostBits; bits = 2 * max(bits, ownBits, 64) {
		for vf := 0; vf <= maxVF; vf = max(1, 2*vf) {
			for uf := 1; uf <= maxUF; uf *= 2 {
				for _, d := range []vplan.Decision{{}, {Fold: true}, {Scalable: true}, {Scalable: true, Fold: true}} {
					if d.Scalable && (!scalable || vf == 0) || d.Fold && (uf > maxFoldedUF || vf <= 1 && !d.Scalable) {
						continue
					}
					d.VF, d.UF, d.RegisterBits = vf, uf, bits
					all = append(all, d)
				}
			}
		}
	}
	return all
}

func sameCode(a, b vplan.Choice) bool {
	a.Speedup = b.Speedup
	return a == b
}

// isHopeless spares scalar code, as a later pass may pack its parts into vectors that the model does not foresee.
func isHopeless(plan *vplan.Plan) bool {
	return (plan.VF > 1 || plan.Scalable) && plan.Speedup < hopeless*plan.Compiler.Speedup
}

func isWorthTiming(plan *vplan.Plan, trips []int64) bool {
	own := plan.Compiler.Choice
	switch step := int64(plan.VF * plan.UF); {
	case plan.Decision == vplan.KeepScalar:
		return own.VF > 1 || own.UF > 1 || own.Scalable
	case sameCode(plan.Choice, own):
		return false
	case len(trips) == 0, plan.Decision.VF == 0:
		return true
	case plan.Decision.Fold:
		return step < 4*slices.Max(trips)
	default:
		return step <= slices.Max(trips) // or it never enters its vector loop
	}
}

func order(list []Plan) {
	slices.SortStableFunc(list, func(a, b Plan) int { return cmp.Compare(b.Speedup, a.Speedup) })
	rank, seen := map[vplan.Decision]int{}, map[vplan.Decision]int{}
	for _, plan := range list {
		family := plan.Decision
		family.UF = 0
		rank[plan.Decision] = seen[family]
		seen[family]++
	}
	slices.SortStableFunc(list, func(a, b Plan) int { return rank[a.Decision] - rank[b.Decision] })
}
