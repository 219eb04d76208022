package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/vplan/vplan/internal/advice"
	"github.com/vplan/vplan/internal/analysis/inline"
	"github.com/vplan/vplan/internal/terms"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/vplan"
)

// maxCallSections is how many loops that only call something get a section each, before a table is clearer.
const maxCallSections = 5

// Advice lays advice out: a table of the gains, largest first, then what to do for each loop, then
// the calls that stand in the way of others. With everyLoop, the remaining loops get a section too.
func Advice(report *advice.Report, everyLoop bool) *Document {
	d := new(Document)
	var helped, rest []*advice.Loop
	groups := report.BySource(true)
	for _, copies := range groups {
		loop := *copies.Lead()
		if loop.Copies = len(copies.All()); len(loop.Suggestions) > 0 {
			helped = append(helped, &loop)
		} else if everyLoop || report.Profiled || len(loop.Calls)+len(loop.Leads) > 0 {
			rest = append(rest, &loop)
		}
	}
	if !report.Profiled {
		slices.SortStableFunc(helped, func(a, b *advice.Loop) int { return cmp.Compare(b.Suggestions[0].Gain, a.Suggestions[0].Gain) })
	}
	if len(helped) > 1 {
		d.overview(helped)
	}
	for _, loop := range helped {
		d.adviceSection(loop)
	}
	var calling []*advice.Loop
	for _, loop := range rest {
		if everyLoop || report.Profiled || len(rest) <= maxCallSections || len(loop.Leads) > 0 {
			d.adviceSection(loop)
		} else {
			calling = append(calling, loop)
		}
	}
	if len(calling) > 0 {
		d.calleeTable(calling)
	}
	d.EndSection()
	if onlyLoopShown := len(groups) == 1 && len(helped)+len(rest) == 1; !onlyLoopShown {
		d.Paragraph(Plain, "%s", adviceSummary(report, groups, len(helped)))
	}
	return d
}

func (d *Document) adviceSection(loop *advice.Loop) {
	const longestID = 60 // a template's name can fill a page, and --loop reads the cut one
	title := cut(loop.ID, longestID, true)
	if where := terms.Where(loop.Source); where != "" {
		if loop.Copies > 1 {
			where += fmt.Sprintf(", %d copies", loop.Copies)
		}
		if loop.Share > 0 {
			where += ", " + terms.Percent(loop.Share) + " of the run"
		}
		title += " (" + where + ")"
	}
	d.Heading(Strong, "%s on %s: %s", title, loop.Target, state(loop.Now))
	for _, blocker := range loop.Now.Blockers {
		where := ""
		if len(blocker.Instructions) > 0 && blocker.Instructions[0].Source.Line > 0 {
			where = " (" + terms.Where(blocker.Instructions[0].Source) + ")"
		}
		d.Paragraph(Faint, "Why%s: %s.", where, strings.TrimSuffix(blocker.Message, "."))
	}
	if loop.Now.Reason != "" && len(loop.Now.Blockers) == 0 {
		d.Paragraph(Faint, "Why: %s.", strings.TrimSuffix(loop.Now.Reason, "."))
	}
	d.suggestions(loop)
}

// calleeTable has a row for each function that the loops call, from its first call.
func (d *Document) calleeTable(loops []*advice.Loop) {
	var first []advice.Call
	callers := map[string]int{}
	for _, loop := range loops {
		for _, call := range loop.Calls {
			if callers[call.Callee]++; callers[call.Callee] == 1 {
				first = append(first, call)
			}
		}
	}
	slices.SortStableFunc(first, func(a, b advice.Call) int { return callers[b.Callee] - callers[a.Callee] })
	d.Heading(Strong, "Calls stand in the way of %s, and inlining is not advised. --loop ID opens one.", terms.Count(len(loops), "loop"))
	table := d.Table(named("callee"), right("loops"),
		right("cost"), right("threshold"), flexible("why"))
	for _, call := range first {
		cost, threshold, why := "", "", obstacleText(call.Obstacle)
		if call.Obstacle == "" {
			cost, threshold, why = strconv.Itoa(call.Cost), strconv.Itoa(call.Threshold), call.Note
		}
		table.Row(Plain, cmp.Or(call.Callee, "(unknown)"), strconv.Itoa(callers[call.Callee]), cost, threshold, why)
	}
}

func (d *Document) overview(loops []*advice.Loop) {
	table := d.Table(
		named("loop"), named("source"),
		left("target"), left("LLVM now"), left("after"),
		right("gain"), right("program"), flexible("change"))
	severalTargets := slices.ContainsFunc(loops, func(loop *advice.Loop) bool { return loop.Target != loops[0].Target })
	for _, loop := range loops {
		target, best := "", loop.Suggestions[0]
		if severalTargets {
			target = loop.Target
		}
		program := ""
		if best.ProgramGain > 0 {
			program = fmt.Sprintf("%.2f×", best.ProgramGain)
		}
		table.Row(Plain, loop.ID, terms.Where(loop.Source), target, terms.Shape(loop.Now.Compiler),
			terms.Shape(best.After.Compiler), times(best.Gain), program, changeKinds(best))
	}
}

func adviceSummary(report *advice.Report, groups []advice.Copies, helped int) string {
	if len(report.Loops) == 0 {
		return "There are no loops."
	}
	vectorized := 0
	for _, copies := range groups {
		if loop := copies.Lead(); len(loop.Suggestions) == 0 && terms.IsVector(loop.Now.Compiler) {
			vectorized++
		}
	}
	total := terms.Count(len(groups), "loop")
	if report.Profiled {
		total = terms.Count(len(groups), "hot loop")
	}
	if slices.ContainsFunc(report.Loops, func(l advice.Loop) bool { return l.Target != report.Loops[0].Target }) && len(report.BySource(false)) < len(groups) {
		total += ", counted once for each target"
	}
	text := fmt.Sprintf("A change helps %d of %s.", helped, total)
	if rest := len(groups) - helped; rest > 0 {
		text += fmt.Sprintf(" Of the rest, LLVM vectorizes %d and leaves %d scalar.", vectorized, rest-vectorized)
	}
	return text
}

func (d *Document) suggestions(loop *advice.Loop) {
	for _, call := range loop.Calls {
		d.Paragraph(Plain, "%s", callView(call))
	}
	if len(loop.Tried) > 0 {
		var kinds []string
		for _, kind := range loop.Tried {
			kinds = append(kinds, string(kind))
		}
		d.Paragraph(Plain, "vplan wrote and compiled these changes, and none of them pays on this target: %s.", terms.List(kinds, "and"))
	}
	if len(loop.Leads) > 0 {
		d.Paragraph(Plain, "vplan could neither write nor price these, but they may help:")
	} else if len(loop.Suggestions)+len(loop.Tried) == 0 {
		d.Paragraph(Plain, "No gain from any change that vplan knows.")
	}
	for _, lead := range loop.Leads {
		d.Item("%s: %s.", lead.Kind, lead.Action)
	}
	var explained []advice.Change
	for i, suggestion := range loop.Suggestions {
		d.Gap()
		lead := "With"
		if i > 0 {
			lead = "Or with"
		}
		d.Paragraph(Good, "%s %s: %s", lead, changeKinds(suggestion), payoff(suggestion))
		for _, change := range suggestion.Changes {
			if slices.ContainsFunc(explained, func(c advice.Change) bool { return c.Action == change.Action && c.Code == change.Code }) {
				continue
			}
			explained = append(explained, change)
			if change.Code == "" {
				d.Item("%s.", change.Action)
			} else {
				d.Item("%s:", change.Action)
				d.Code("  %s", change.Code)
			}
			d.Item("%s", meaning(change))
		}
		if i == 0 || suggestion.Proved && !loop.Suggestions[0].Proved {
			d.diff(suggestion.Patch)
		}
	}
}

func meaning(change advice.Change) string {
	var names []string
	for _, promise := range change.Promises {
		if !slices.Contains(names, string(promise.Name)) {
			names = append(names, string(promise.Name))
		}
	}
	if len(names) == 0 {
		return "Proved: " + change.Meaning
	}
	return fmt.Sprintf("%s [--promise %s]", change.Meaning, strings.Join(names, ","))
}

func (d *Document) diff(patch string) {
	for line := range strings.Lines(patch) {
		style := map[byte]Style{'+': Good, '-': Bad, '@': Faint}[line[0]]
		d.add(codeBlock, style, "%s", strings.TrimRight(line, "\r\n"))
	}
}

func longShape(choice vplan.Choice) string {
	return fmt.Sprintf("VF %s × UF %d", terms.VF(choice), choice.UF)
}

func state(now advice.Outcome) string {
	if now.Verdict != legality.Legal {
		return string(now.Verdict) + "."
	}
	text := "LLVM leaves it scalar"
	if terms.IsVector(now.Compiler) {
		text = fmt.Sprintf("LLVM picks %s, %s scalar", longShape(now.Compiler), times(now.Compiler.Speedup))
		if now.RuntimeChecks > 0 {
			text += ", behind " + terms.Count(now.RuntimeChecks, "runtime check")
		}
	}
	if now.Ordered {
		text += "; it adds in strict order"
	}
	return text + "."
}

func changeKinds(s advice.Suggestion) string {
	names := make([]string, len(s.Changes))
	for i, change := range s.Changes {
		names[i] = string(change.Kind)
	}
	return strings.Join(names, " + ")
}

func payoff(s advice.Suggestion) string {
	speed := times(s.Gain) + " as fast"
	if s.Gain < advice.WorthwhileGain {
		speed = "about as fast"
	}
	if s.ProgramGain > 0 {
		speed += fmt.Sprintf(", and the program %.2f×", s.ProgramGain)
	}
	checks := "no runtime checks"
	if s.After.RuntimeChecks > 0 {
		checks = terms.Count(s.After.RuntimeChecks, "runtime check")
	}
	if len(s.After.Strides) > 0 {
		checks += ", so only where " + terms.List(s.After.Strides, "and")
	}
	text := fmt.Sprintf("%s; LLVM picks %s, with %s.", speed, longShape(s.After.Compiler), checks)
	if !terms.IsVector(s.After.Compiler) {
		text = speed + ", though the loop vectorizer leaves it alone."
	}
	if !s.Verified {
		text += " No compiler has confirmed this."
	}
	return text
}

func callView(c advice.Call) string {
	subject := "The call to " + c.Callee
	if c.Callee == "" {
		subject = "The call"
	}
	if where := terms.Where(c.Source); where != "" {
		subject += " (" + where + ")"
	}
	if c.Obstacle != "" {
		return fmt.Sprintf("%s cannot be inlined: %s.", subject, obstacleText(c.Obstacle))
	}
	side := "over"
	if c.Cheap() {
		side = "under"
	}
	text := fmt.Sprintf("%s costs about %d to inline, %s the threshold of %d (%s).", subject, c.Cost, side, c.Threshold, breakdown(c.Parts))
	if c.NoInline {
		text += " It is marked noinline."
	}
	if c.Note != "" {
		text += " Inlining is not advised: " + c.Note + "."
	}
	return text
}

func breakdown(p inline.Parts) string {
	var parts []string
	for _, part := range []struct {
		name string
		cost int
	}{
		{"instructions", p.Instructions}, {"argument set-up", p.Arguments}, {"its own calls", p.Calls},
		{"switches", p.Switches}, {"loops", p.Loops}, {"constant arguments", p.Simplified}, {"promoted allocas", p.Allocas},
		{"repeated loads", p.Loads}, {"the call itself", p.CallSite}, {"its only call", p.LastCall},
	} {
		if part.cost != 0 {
			parts = append(parts, fmt.Sprintf("%s %d", part.name, part.cost))
		}
	}
	return strings.Join(parts, ", ")
}

// changes adds a section of advice to a document about one loop.
func (d *Document) changes(report *advice.Report) {
	for i := range report.Loops {
		loop := &report.Loops[i]
		d.Heading(Strong, "Changes to the source, on %s", loop.Target)
		d.suggestions(loop)
	}
}

func obstacleText(obstacle inline.Obstacle) string {
	return map[inline.Obstacle]string{
		inline.Indirect:    "it goes through a pointer",
		inline.NoBody:      "its body is not in this file",
		inline.Replaceable: "the linker may replace a weak function",
		inline.Recursive:   "the function is recursive",
		inline.Unsuitable:  "the function uses computed goto, setjmp or variable arguments",
		inline.Features:    "the function is built for CPU features that its caller lacks",
	}[obstacle]
}
