package vplan

import (
	"cmp"
	"slices"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/costs/cycles"
	"github.com/vplan/vplan/costs/llvmchoice"
	"github.com/vplan/vplan/costs/recipe"
	"github.com/vplan/vplan/internal/gate"
	"github.com/vplan/vplan/legality/facts"
	"github.com/vplan/vplan/targets"
)

const (
	// maxUF is the largest interleave count tried. Eight parts hide the longest latency of any target.
	maxUF = 8
	// maxFoldedUF is lower: masks for further parts cost more than the steps that they save.
	maxFoldedUF = 2
	// maxStep bounds VF × UF.
	maxStep = 256
	// sizeToll is the share added to an option's time per micro-op of its main loop, so that of two equally
	// fast options the smaller wins: 1% per 100.
	sizeToll = 1e-4
	// foldingShare is the part of a run that must go on set-up and remainder before a folded tail is priced.
	foldingShare = 0.25
)

// An option is one way to compile a loop, priced.
type option struct {
	llvmchoice.Choice
	llvm *llvmchoice.Model // of the view that it was priced on
	// decision is the hint that it takes to get it, if hinted.
	decision Decision
	hinted   bool
	refusal  gate.Refusal // the gate's word on decision
	// refused: no safe hint makes LLVM produce it, so it is priced only to be shown.
	refused  bool
	estimate cycles.Estimate
	time     float64 // cycles per run over the workload
	toll     float64 // cycles held against it in the ranking, for its size
}

func (o *option) isVector() bool { return o.Plan.VF.IsVector() }

func (o *option) layout() cycles.Layout {
	return cycles.Layout{Main: o.Plan, UF: o.UF, Epilogue: o.Epilogue, MinTripCount: o.MinTripCount}
}

func (o *option) sameCode(other *option) bool {
	return o.Plan == other.Plan && o.UF == other.UF && o.Epilogue == other.Epilogue
}

// A search holds a loop's options on one machine, at each register width.
type search struct {
	subject
	machine  machine
	gate     *gate.Gate
	hinting  Hinting
	terse    bool // options that cannot be chosen need no price
	workload cycles.Workload
	compiler *option // LLVM's choice for the function as it stands
	cores    corePricer
	supply   supply
	// base and wide are at the machine's widths of those names. wide is nil where there is none.
	base, wide *outcome
}

// An outcome is the result of a search at one register width.
type outcome struct {
	view   *targets.View
	scalar option
	own    option   // what LLVM does at this width without a new hint
	perVF  []option // the fastest at each vector VF
	chosen *option
	// accepted holds the decisions that pass the gate and are no slower than own.
	accepted []Decision
	// held says why a faster option was passed over or never looked for; it is empty if none was.
	held string
	// contested: a generic target's own model favours an option that one of its cores does not.
	contested bool
}

// reachesVectors reports whether LLVM, hinted or not, runs the loop in lanes at all.
func (out *outcome) reachesVectors() bool {
	return out.own.isVector() || slices.ContainsFunc(out.perVF, func(o option) bool { return !o.refused })
}

// A pricer tries options for one loop on one view.
type pricer struct {
	*search
	out      *outcome
	builder  *recipe.Builder
	llvm     *llvmchoice.Model
	model    *cycles.Model
	hints    []option          // those that may be given, and beat own or replace it
	asOwn    option            // a hint that gives the same code as none
	proposed llvmchoice.Choice // what the gate looks at, here so that each try need not allocate it
}

func (w *worker) search(subject subject, m machine) *search {
	s := &search{subject: subject, machine: m, hinting: w.options.Hinting, workload: subject.workloadAt(w.options.TripCount)}
	s.terse = w.terse
	s.cores = corePricer{loop: subject.loop, library: string(w.options.VectorLibrary), workspace: &w.workspace, workload: s.workload}
	s.supply = s.findSupply(&m.own.Target.Core)
	build := w.build
	build.WhatIf, build.NoVectors = cmp.Or(m.foreign, build.WhatIf), m.own.FixedBits == 0
	s.gate = gate.New(subject.loop.Loop, build)
	if m.base != m.own {
		s.compiler = &w.newPricer(s, m.own).out.own
	}
	s.base = w.newPricer(s, m.base).explore()
	if s.compiler == nil {
		s.compiler = &s.base.own
	}
	if m.wide != nil && s.base.reachesVectors() {
		s.wide = w.newPricer(s, m.wide).explore()
	}
	return s
}

func (w *worker) newPricer(s *search, view *targets.View) *pricer {
	builder := recipe.NewBuilder(s.loop, w.view(view), string(w.options.VectorLibrary))
	p := &pricer{
		search: s, out: &outcome{view: view}, builder: builder,
		llvm: llvmchoice.New(builder), model: cycles.New(builder, &w.workspace),
	}
	p.llvm.VectorizerOff, p.model.Carried = w.options.VectorizerOff, s.supply.carried
	p.out.scalar = p.price(llvmchoice.Choice{Plan: builder.Plan(recipe.One, recipe.Remainder), UF: 1, Tail: costs.TailNone})
	if own := p.llvm.Own(); !own.Untouched() {
		p.out.own = p.price(own)
	} else {
		p.out.own = p.out.scalar
		p.out.own.Reason, p.out.own.Unsafe = own.Reason, own.Unsafe
	}
	return p
}

func (p *pricer) price(choice llvmchoice.Choice) option {
	o := option{Choice: choice, llvm: p.llvm}
	o.estimate = p.model.Estimate(o.layout())
	o.estimate = p.waiting(&o)
	o.time = o.estimate.Over(p.workload)
	if !o.Untouched() {
		if p.supply.neverInLanes != "" {
			o.time = p.out.scalar.time + o.estimate.Checks
		}
		o.toll = o.time * sizeToll * o.estimate.MicroOps
	}
	return o
}

// score ranks options.
func (o *option) score() float64 {
	if o.Plan == nil {
		return unbeatable
	}
	return o.time + o.toll
}

// outranks puts an option that can be had before one that cannot.
func (o *option) outranks(other *option) bool {
	if other.Plan != nil && o.refused != other.refused {
		return other.refused
	}
	return o.score() < other.score()
}

const unbeatable = 1e300

// explore prices every VF, UF and tail style, and then chooses.
func (p *pricer) explore() *outcome {
	isSettled := p.hinting == PinnedOnly || p.gate.Barred.Refuses() && !p.gate.Barred.IsWhatIf()
	if p.legal && (!p.terse || !isSettled) {
		p.tryWidth(recipe.One)
		candidates := p.builder.Candidates()
		p.out.perVF = make([]option, 0, len(candidates))
		for _, vf := range candidates {
			if best := p.tryWidth(vf); best.Plan != nil {
				p.out.perVF = append(p.out.perVF, best)
			}
		}
		p.tryOwnWidth()
	}
	p.choose()
	return p.out
}

// tryWidth returns the fastest option at one VF, which may be one that LLVM refuses.
func (p *pricer) tryWidth(vf recipe.VF) option {
	var best option
	lanes := vf.On(p.out.view)
	try := func(uf int, fold bool) bool {
		o, ok := p.try(Decision{VF: vf.Lanes, Scalable: vf.Scalable, UF: uf, Fold: fold})
		if ok && o.outranks(&best) {
			best = o
		}
		return ok && o.estimate.Spills == 0
	}
	mostParts := maxUF
	if !vf.IsVector() && !p.scalarPartsPay() {
		mostParts = 1
	}
	longest := int(min(maxStep, p.workload.Longest()))
	for uf := 1; uf <= mostParts && (uf == 1 || uf*lanes <= longest) && try(uf, false); {
		uf *= 2
	}
	if vf.IsVector() && p.loop.CanFoldTail && lanes < 2*longest && (best.Plan == nil || p.tailMatters(&best)) {
		for uf := 1; uf <= maxFoldedUF && try(uf, true); {
			uf *= 2
		}
	}
	if best.Plan == nil && vf.IsVector() && !p.terse {
		return p.imagine(vf)
	}
	return best
}

// scalarPartsPay reports whether to interleave the scalar loop. The unroller does all that would, but break the chain of
// a floating-point sum. Later passes pack the parts into vectors again, and gather what is not consecutive.
func (p *pricer) scalarPartsPay() bool {
	gather := targets.Operation{Opcode: targets.Gather, Elem: targets.Double, Lanes: 4}
	return slices.ContainsFunc(p.loop.Reductions, func(r *facts.Reduction) bool { return r.Phi.Type.IsFloat() }) &&
		!(p.out.view.Legal(gather) && slices.ContainsFunc(p.loop.Accesses, func(a *facts.Access) bool { return a.Pattern == facts.Irregular }))
}

// tailMatters reports whether so much of a run lies outside the main loop that masking it might pay.
func (s *search) tailMatters(o *option) bool {
	count := s.workload.Typical()
	return o.estimate.PerIteration()*float64(count) < (1-foldingShare)*o.time
}

// tryOwnWidth tries interleave counts alone, which keep LLVM's own VF and its vector epilogue.
func (p *pricer) tryOwnWidth() {
	for uf := 1; uf <= maxUF && p.out.own.isVector(); uf *= 2 {
		o, ok := p.try(Decision{UF: uf})
		for i := range p.out.perVF {
			if best := &p.out.perVF[i]; ok && best.Plan.VF == o.Plan.VF && o.outranks(best) {
				*best = o
			}
		}
	}
}

// try prices what LLVM does under a decision, and puts it to the gate. It fails where there is nothing to show.
func (p *pricer) try(d Decision) (option, bool) {
	choice, honoured := p.llvm.Under(d.hint())
	// Without an epilogue, a width hint gives the same code and does not rest on predicting LLVM's VF.
	if !honoured || d.VF == 0 && choice.Epilogue == nil {
		return option{}, false
	}
	o := p.propose(d, choice, p.llvm.Doubt(&choice))
	// Strict floating point in lanes computes something else, so its speed says nothing.
	if o.refused && p.loop.StrictFP || p.tooWide(&o) {
		return option{}, false
	}
	if o.refused {
		return o, true
	}
	if !p.terse && o.time <= p.compilerTime() {
		p.out.accepted = append(p.out.accepted, o.decision)
	}
	if o.sameCode(&p.out.own) {
		p.asOwn = o
	}
	if p.enters(&o) && o.time <= p.out.scalar.time && o.estimate.Spills == 0 && (o.time < p.out.own.time || p.tooWide(&p.out.own)) {
		p.hints = append(p.hints, o)
	}
	return o, true
}

// enters reports whether any run reaches an option's main loop. If none does, it is only a roundabout way to ask for
// the scalar loop.
func (s *search) enters(o *option) bool {
	return o.Tail == costs.TailFold || o.Untouched() || int64(o.estimate.Lanes) <= s.workload.Longest()
}

// propose prices the choice that a decision brings about, and gets the gate's word on it.
func (p *pricer) propose(d Decision, choice llvmchoice.Choice, doubt string) option {
	o := p.out.scalar
	if !choice.Untouched() {
		o = p.price(choice)
	}
	if d.RegisterBits = 0; p.out.view != p.machine.own {
		d.RegisterBits = p.out.view.RegisterBits
	}
	o.decision, o.hinted, p.proposed = d, true, choice
	o.refusal = p.gate.Check(gate.Proposal{Hint: d.hint(), Hinted: &p.proposed, Own: &p.out.own.Choice, Doubt: doubt})
	o.refused = o.refusal.Refuses() && !o.refusal.IsWhatIf()
	return o
}

func (p *pricer) compilerTime() float64 { return cmp.Or(p.compiler, &p.out.own).time }

func (p *pricer) tooWide(o *option) bool {
	return p.machine.vectorBits > 0 && o.estimate.WidestBits > p.machine.vectorBits
}

// imagine prices a VF that no safe hint brings about.
func (p *pricer) imagine(vf recipe.VF) option {
	var best option
	plan := p.builder.Plan(vf, recipe.Remainder)
	for uf := 1; uf <= maxUF && plan.Impossible == ""; uf *= 2 {
		if safe := p.loop.MaxSafeLanes; uf > 1 && (safe > 0 && uf*plan.Lanes() > safe || len(p.loop.Reductions) == 0) {
			break
		}
		if o := p.price(llvmchoice.Choice{Plan: plan, UF: uf, Tail: costs.TailScalar}); o.score() < best.score() {
			best = o
		}
	}
	best.refused = true
	return best
}
