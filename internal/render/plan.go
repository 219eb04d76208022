package render

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/vplan/vplan/internal/terms"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/vplan"
)

// FewPlans is how many plans fit a screen or two in full. More get one row each.
const FewPlans = 3

// A View says how much of a report to lay out.
type View struct {
	Open    bool // show each loop in full, however many there are
	Verbose bool // add every access and runtime check, and the costs by kind
	// Command spells a vplan command for one loop of the same input, to point the reader onwards.
	Command func(name string, loop *vplan.Loop) string
}

// Plan lays out each loop's answer and candidates, or one row per loop when there are many.
func Plan(report *vplan.Report, view View) *Document {
	d := new(Document)
	switch loops := report.Loops; {
	case len(loops) == 0:
		d.Paragraph(Plain, "No loops found.")
	case isProfiled(report) && !view.Open && !view.Verbose && len(loops) > 1:
		d.hotSummary(report, view)
	case view.Open || view.Verbose || len(loops) == 1 || len(loops)*len(loops[0].Plans) <= FewPlans:
		if isProfiled(report) {
			loops = slices.Clone(loops)
			slices.SortStableFunc(loops, func(a, b vplan.Loop) int { return cmp.Compare(b.Share(), a.Share()) })
		}
		text := sources{}
		files := byFile(loops)
		for _, loops := range files {
			if len(files) > 1 {
				d.Heading(Faint, "%s", loops[0].File)
			}
			for i := range loops {
				d.loopInFull(&loops[i], view, text)
			}
		}
	default:
		d.summary(loops, view)
	}
	d.nests(report, view)
	d.stats(report)
	return d
}

// byFile splits loops, which are in file order, at each change of file.
func byFile(loops []vplan.Loop) [][]vplan.Loop {
	var files [][]vplan.Loop
	for start, i := 0, 1; i <= len(loops); i++ {
		if i == len(loops) || loops[i].File != loops[start].File {
			files = append(files, loops[start:i])
			start = i
		}
	}
	return files
}

func (d *Document) loopInFull(loop *vplan.Loop, view View, text sources) {
	if !isLegal(loop) {
		d.refusal(loop, text)
		if !isVectorCode(loop) {
			d.pointTo(view, "explain", loop, "For what would make it vectorize:")
		}
		return
	}
	slow := false
	for p := range loop.Plans {
		plan := &loop.Plans[p]
		d.Heading(planStyle(plan), "%s on %s: %s", title(loop), plan.Target, answer(plan))
		if p == 0 {
			d.Paragraph(Plain, "%s", facts(&loop.Legality))
			d.seen(loop)
			if view.Verbose {
				d.legalityEvidence(&loop.Legality)
			}
		}
		d.candidates(plan)
		if view.Verbose {
			d.kinds(plan)
		}
		d.conclusion(loop, plan)
		slow = slow || !terms.IsVector(plan.Choice)
	}
	if slow || len(loop.Legality.RuntimeChecks) > 0 {
		d.pointTo(view, "explain", loop, "For what would make it faster:")
	}
}

func (d *Document) pointTo(view View, command string, loop *vplan.Loop, why string) {
	if view.Command != nil {
		d.Gap()
		d.Paragraph(Faint, "%s", why)
		d.add(codeBlock, Faint, "%s", view.Command(command, loop))
	}
}

func planStyle(plan *vplan.Plan) Style {
	switch {
	case len(plan.Warnings) > 0:
		return Caution
	case plan.Hint:
		return Good
	default:
		return Plain
	}
}

func (d *Document) refusal(loop *vplan.Loop, text sources) {
	refusal := loop.Legality.Refusal
	if refusal == nil {
		d.Heading(Bad, "%s: %s", title(loop), loop.Legality.Verdict)
	} else if isVectorCode(loop) {
		d.vectorCode(loop)
	} else {
		d.Heading(Bad, "%s: %s [%s]", title(loop), loop.Legality.Verdict, refusal.Code)
		d.Paragraph(Plain, "%s", sentence(refusal.Message))
		d.culprits(loop, refusal, text)
		for i := range loop.Legality.Others {
			other := &loop.Legality.Others[i]
			d.Paragraph(Plain, "Also [%s]: %s.", other.Code, other.Message)
			d.culprits(loop, other, text)
		}
	}
	d.seen(loop)
	for p := range loop.Plans {
		d.planWarnings(&loop.Plans[p])
	}
}

// culprits adds the source lines and the instructions for which a loop was refused.
func (d *Document) culprits(loop *vplan.Loop, refusal *legality.Refusal, text sources) {
	shown := ""
	for _, instruction := range refusal.Instructions {
		if where := terms.Where(instruction.Source); where != shown {
			d.sourceLine(loop, instruction.Source, text)
			shown = where
		}
		d.excerpt(Faint, "%s", brief(instruction.Text))
	}
}

func (d *Document) sourceLine(loop *vplan.Loop, at legality.Location, text sources) {
	if where := terms.Where(at); where != "" {
		d.excerpt(Plain, "%s: %s", where, strings.TrimSpace(text.line(loop, at)))
	}
}

func (d *Document) planWarnings(plan *vplan.Plan) {
	for _, warning := range plan.Warnings {
		d.Paragraph(Caution, "Warning for %s: %s", plan.Target, sentence(warning))
	}
}

func (d *Document) legalityEvidence(result *legality.Result) {
	if expression := result.TripCount.Expression; expression != "" && result.TripCount.Exact == 0 {
		d.Paragraph(Plain, "trip count: %s", expression)
	}
	for _, check := range result.RuntimeChecks {
		d.Item("%s check: %s", check.Kind, check.Condition)
	}
	table := d.Table(left("access"), right("stride"), left("mask"), named("source"), flexible("instruction"))
	for _, access := range result.Accesses {
		stride, mask := "", ""
		if access.Pattern == legality.Strided && access.Stride != 0 {
			stride = strconv.FormatInt(access.Stride, 10)
		}
		if access.Masked {
			mask = "yes"
		}
		table.Row(Plain, string(access.Pattern), stride, mask, terms.Where(access.Source), access.Text)
	}
}

func (d *Document) candidates(plan *vplan.Plan) {
	table := d.Table(right("VF"), right("UF"), left("tail"), right("bits"), right("cost/lane"), right("mem"),
		right("arith"), right("other"), right("vregs"), right("cyc/it"), right("speedup"), flexible("bound by"), left(""))
	widthsDiffer := slices.ContainsFunc(plan.Candidates, func(c vplan.Candidate) bool { return c.RegisterBits != plan.RegisterBits })
	for i := range plan.Candidates {
		c := &plan.Candidates[i]
		bits, style := "", Plain
		if widthsDiffer {
			bits = strconv.Itoa(c.RegisterBits)
		}
		if c.Best {
			style = Good
		}
		table.Row(style, terms.VF(c.Choice), strconv.Itoa(c.UF), tailOf(c.Choice), bits, fixed(c.Cost.PerLane), amount(c.Cost.Memory),
			amount(c.Cost.Arithmetic), amount(c.Cost.Other), vectorRegisters(c), fixed(c.Cycles), times(c.Speedup),
			shortBoundName(c), marks(c))
	}
	if slices.ContainsFunc(plan.Candidates, func(c vplan.Candidate) bool { return c.Scalable }) {
		d.Paragraph(Faint, "4v is vscale × 4; vscale is taken as %d.", plan.VScale)
	}
	if slices.ContainsFunc(plan.Candidates, func(c vplan.Candidate) bool { return c.Unreachable }) {
		d.Paragraph(Faint, "n/a: no safe hint makes LLVM produce it.")
	}
}

func (d *Document) kinds(plan *vplan.Plan) {
	table := d.Table(right("VF"), right("UF"), right("cost"), right("spills"), flexible("by kind of lowering"))
	for i := range plan.Candidates {
		c := &plan.Candidates[i]
		spills := ""
		if c.Spills > 0 {
			spills = strconv.Itoa(c.Spills)
		}
		table.Row(Plain, terms.VF(c.Choice), strconv.Itoa(c.UF), amount(c.Cost.Total), spills, costByKind(&c.Cost))
	}
}

func (d *Document) conclusion(loop *vplan.Loop, plan *vplan.Plan) {
	if plan.Reason != "" {
		d.Paragraph(Plain, "%s", sentence(plan.Reason))
	}
	if reason := plan.Compiler.Reason; reason != "" && !terms.IsVector(plan.Compiler.Choice) && !strings.Contains(plan.Reason, reason) {
		d.Paragraph(Plain, "LLVM does not vectorize it: %s.", strings.TrimSuffix(reason, "."))
	}
	d.memory(plan)
	d.planWarnings(plan)
	if lines := requestLines(loop, plan.Request); len(lines) > 0 {
		d.Paragraph(Plain, "To get it:")
		for _, line := range lines {
			d.Code("%s", line)
		}
	}
	if plan.NoRequest != "" {
		d.Paragraph(Plain, "To get it, build through vplan cc with a plans file, or use vplan apply. No pragma is offered: %s.", plan.NoRequest)
	}
}
