package vplan

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/vplan/vplan/internal/gate"
)

const (
	// mostLeaders is how many hints are priced on each core of a generic target.
	mostLeaders = 6
	// longestCompared bounds the instructions of a loop that is priced on those cores. Each takes a lowering of its own,
	// and a hint does little for a body that fills the reorder buffer several times.
	longestCompared = 2000
	// sameSpeed is the ratio of times that counts as none, since the model prices no two plans exactly alike.
	sameSpeed = 1.02
	// erraticMisses is how many times more often a branch is mispredicted on random data than the model assumes.
	erraticMisses = 15
)

// choose decides between the fastest hint and leaving the loop to the compiler.
func (p *pricer) choose() {
	out := p.out
	out.chosen = &out.own
	slices.SortStableFunc(p.hints, func(a, b option) int { return cmp.Compare(a.score(), b.score()) })
	switch {
	case p.known.Pin != nil:
		p.choosePin(*p.known.Pin)
	case p.hinting == PinnedOnly:
		out.held = "no plan is pinned for it"
	case gate.NeedsRepair(&out.own.Choice):
		safe := p.propose(KeepScalar, out.scalar.Choice, "")
		out.chosen, out.held = &safe, "LLVM's vector code for it is unsafe, so the plan keeps it scalar"
		out.accepted = append(out.accepted, safe.decision)
	case !p.legal:
	case p.gate.Barred.Refuses():
		out.held = p.gate.Barred.Why
	case p.supply.neverInLanes != "":
		out.held = p.supply.neverInLanes
	case len(p.hints) > 0 && p.tooWide(&out.own):
		out.chosen = &p.hints[0]
	case out.view.Target.StandsFor != "" && len(p.loop.Insts) > longestCompared:
		out.held = "it is too long to price on each core that " + out.view.Target.Name + " stands for"
	default:
		p.chooseHint()
		if !out.chosen.hinted && out.view != p.machine.own && out.own.isVector() && p.asOwn.Plan != nil {
			// The gain lies in the register width, and a hint is what carries that.
			out.chosen, out.held = &p.asOwn, ""
		}
	}
}

// chooseHint takes the best hint whose gain is beyond the model's error. A generic target's must lose on none of
// its cores, and is ranked by them all.
func (p *pricer) chooseHint() {
	out, best, tried := p.out, 0.0, 0
	var objection string
	for i := 0; i < len(p.hints) && tried < mostLeaders; i++ {
		o := &p.hints[i]
		if gain(o, &out.own) < p.marginOver(o, &out.own) {
			continue
		}
		if needsRegularData(o, &out.own) {
			objection = cmp.Or(objection, o.label()+" "+onlyOnRegularData)
			continue
		}
		if p.needsCachedData(o, &out.own) {
			objection = cmp.Or(objection, o.label()+" "+onlyInCache)
			continue
		}
		if p.hinting == Certain && !p.isCertain(o, &out.own) {
			objection = cmp.Or(objection, "the gain of a hint is not certain without timing it")
			continue
		}
		tried++
		mean, loser := p.cores.compare(o, &out.own)
		if mean *= o.time / o.score(); loser != "" {
			objection, out.contested = cmp.Or(objection, o.label()+" would be slower on "+loser), true
		} else if mean > best {
			out.chosen, best = o, mean
		}
	}
	if !out.chosen.hinted {
		out.held = objection
	}
}

// needsRegularData reports whether an option branches on data where the other does not, and would lose if that data were random.
func needsRegularData(o, other *option) bool {
	added := o.estimate.Branches/float64(o.estimate.Lanes) - other.estimate.Branches/float64(other.estimate.Lanes)
	return added > 0 && o.time*(1+erraticMisses*added/o.estimate.PerIteration()) > other.time
}

// margin is the gain for which a hint is given.
func (s *search) margin() float64 { return max(s.machine.own.Target.HintMargin, nearTie) }

// marginOver is the gain that one option needs over another. Two VFs are lowered apart, so each main loop brings an
// error of its own, which counts where the runs are long.
func (s *search) marginOver(o, other *option) float64 {
	if o.Plan.VF != other.Plan.VF && !s.tailMatters(other) {
		return s.margin() * s.margin()
	}
	return s.margin()
}

// gain returns how much faster an option is than another, where they differ.
func gain(o, other *option) float64 {
	whole := other.time / o.time
	if o.estimate.Lanes == other.estimate.Lanes && o.Tail == other.Tail && o.Epilogue == other.Epilogue && whole > sameSpeed {
		// The two differ only in the main loop's body, so the error in all else cancels.
		return max(whole, other.estimate.PerIteration()/o.estimate.PerIteration())
	}
	return whole
}

func (p *pricer) choosePin(pin Decision) {
	choice, honoured := p.llvm.Under(pin.hint())
	doubt := p.llvm.Doubt(&choice)
	if !honoured {
		doubt = "LLVM 22 would not do just what it asks"
	} else if pin.RegisterBits != 0 && pin.RegisterBits != p.out.view.RegisterBits {
		doubt = fmt.Sprintf("its function cannot safely be given %d-bit registers", pin.RegisterBits)
	}
	o := p.propose(pin, choice, doubt)
	if o.refused || !p.legal && pin != KeepScalar {
		p.out.held = "its pinned plan is refused: " + cmp.Or(o.refusal.Why, notLegal)
		return
	}
	p.out.chosen, p.out.held = &o, "it is pinned"
	p.out.accepted = append(p.out.accepted, o.decision)
}
