// Package measure builds a loop's leading candidates, runs them on this machine, checks their results
// against the scalar loop's, and sets the measured speedups beside the predicted ones.
package measure

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/vplan/vplan/costs"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/internal/measure/shortlist"
	"github.com/vplan/vplan/internal/measure/timing"
	"github.com/vplan/vplan/internal/toolchain"
	"github.com/vplan/vplan/targets"
	"github.com/vplan/vplan/vplan"
)

const (
	// DefaultTripCount is long enough for the main loop to dominate, and keeps most loops in the first-level cache.
	DefaultTripCount = 1000
	// MaxTripCount bounds made-up runs. One this long takes a good part of a second, and hundreds are needed.
	MaxTripCount = 1 << 27
	// Rounds brings the noise to about 1% on a quiet machine, in under a second.
	Rounds = 21
	// leadingCount is how many hinted candidates are built.
	leadingCount = 5
	// maxRestShare is the share of a build's time beyond which taking away the other loops leaves only noise.
	maxRestShare = 0.9
)

// Options say how to measure.
type Options struct {
	Plan    vplan.Options // with one target at most
	Drivers []string      // the user's files; none to make up inputs
	Limit   time.Duration // for one run
	// Progress, if not nil, hears of each round.
	Progress func(done int)
}

// A Measurement is what became of one loop.
type Measurement struct {
	ID       string `json:"id"`
	File     string `json:"file"`
	Function string `json:"function"`
	Target   string `json:"target"` // that predicted
	CPU      string `json:"cpu"`    // that ran
	Inputs   string `json:"inputs"`
	// TripCount is the mean number of iterations that the loop ran for, and that the predictions assume.
	TripCount  int64     `json:"trip_count"`
	Rounds     int       `json:"rounds"`
	Tolerance  Tolerance `json:"tolerance"`
	Candidates []Row     `json:"candidates"` // the scalar loop first
	Notes      []string  `json:"notes,omitempty"`
}

// A Status says whether a candidate's time means anything.
type Status string

// The statuses.
const (
	Agrees Status = "ok"
	Wrong  Status = "wrong"  // its results are not the scalar loop's
	Failed Status = "failed" // it did not compile, crashed or hung
)

// A Row is one build. Its Choice holds the predicted speedup.
type Row struct {
	vplan.Choice
	Best     bool    `json:"best,omitempty"`     // it is the plan
	Compiler bool    `json:"compiler,omitempty"` // it is LLVM's own choice, built without a hint
	Idle     bool    `json:"idle,omitempty"`     // a run of the mean length does not reach its vector code
	Status   Status  `json:"status"`
	Error    string  `json:"error,omitempty"`
	Measured float64 `json:"measured_speedup,omitempty"`
	// Noise is the half-width of a 95% interval for Measured, as a fraction of it.
	Noise       float64 `json:"noise"`
	Nanoseconds float64 `json:"ns_per_iteration,omitempty"`
	// Built is clang's own word on the loop, where that is not what was asked or predicted.
	Built string `json:"built,omitempty"`

	hint  *vplan.Decision // nil for none
	build timing.Build
}

// notAlone is why a loop cannot be run apart from its program.
type notAlone struct{ error }

func (e notAlone) Unwrap() error { return e.error }

// Loop measures the loop of module that entry describes.
func Loop(ctx context.Context, module *ir.Module, entry *vplan.Loop, options Options) (*Measurement, error) {
	loop := vplan.NewIndex(module).Find(entry)
	if loop == nil {
		return nil, fmt.Errorf("%s has no loop %s", module.Path, entry.ID)
	}
	if module.Triple != "" && !timing.RunsTriple(module.Triple) {
		return nil, fmt.Errorf("%s is for %s, which this machine (%s) cannot run", module.Path, module.Triple, runtime.GOARCH)
	}
	tripCount := cmp.Or(entry.Legality.TripCount.Exact, options.Plan.TripCount, DefaultTripCount)
	if tripCount > MaxTripCount && len(options.Drivers) == 0 {
		return nil, fmt.Errorf("%s would run %d iterations, and the limit for made-up inputs is %d", entry.ID, tripCount, MaxTripCount)
	}
	bench, err := timing.Open(ctx)
	if err != nil {
		return nil, err
	}
	defer bench.Close()
	bench.Limit = cmp.Or(options.Limit, timing.DefaultLimit)

	s := &subject{bench: bench}
	if err := s.selectCPU(ctx, loop.Func(), options.Plan.Targets); err != nil {
		return nil, err
	}
	s.useVectorLibrary(options.Plan.VectorLibrary)
	if len(options.Drivers) > 0 {
		err = s.useDriver(ctx, module, entry, options.Drivers)
	} else {
		err = s.makeUpInputs(ctx, module, entry, tripCount)
	}
	if err != nil {
		return nil, notAlone{err}
	}

	m := &Measurement{
		ID: entry.ID, File: entry.File, Function: entry.Function, CPU: timing.CPUName(), Inputs: s.inputs,
		TripCount: int64(math.Round(s.counts.tripCount())), Rounds: Rounds,
	}
	if mayRoundDifferently(loop) || options.Plan.VectorLibrary != "" {
		m.Tolerance = Tolerance{Float: floatTolerance, Double: doubleTolerance, floor: float64(number(s.madeUp != nil))}
	}
	if err := m.plan(ctx, module, entry, options.Plan); err != nil {
		return nil, err
	}
	if err := m.buildAll(ctx, s); err != nil {
		return nil, err
	}
	if err := m.check(ctx, s); err != nil {
		return nil, err
	}
	return m, m.time(ctx, s, options.Progress)
}

// selectCPU makes sure that this machine runs the function's code. A function that names no CPU is
// built for the one that it is planned for.
func (s *subject) selectCPU(ctx context.Context, function *ir.Function, chosen []*targets.Target) error {
	cpu := function.Attrs.Get("target-cpu")
	if cpu == "" {
		target, _ := targets.Choose(function.Module.Triple, "", function.Attrs.Get("target-features"))
		if len(chosen) > 0 {
			target = chosen[0]
		}
		if !timing.RunsTriple(target.Triple) {
			return fmt.Errorf("this machine (%s) cannot run code for %s: name another --target", runtime.GOARCH, target.Name)
		}
		cpu = target.CPU
		s.compileFlags = append(s.compileFlags, timing.CPUFlag(cpu))
	}
	// clang does not know every name that IR may hold; an instruction that is missing then shows as a crash.
	if missing, _ := s.bench.MissingFeatures(ctx, cpu); len(missing) > 0 {
		return fmt.Errorf("%s is built for %s, and this machine (%s) lacks %s: compile it again with %s",
			function.Name, cpu, timing.CPUName(), strings.Join(missing, ", "), timing.CPUFlag("native"))
	}
	return nil
}

// plan plans the loop again, for the trip count that it really has, and lists what to build.
func (m *Measurement) plan(ctx context.Context, module *ir.Module, entry *vplan.Loop, options vplan.Options) error {
	// Results are compared within a tolerance where the IR lets them round differently.
	options.Functions, options.TripCount, options.TrustFastMath = []string{entry.Function}, m.TripCount, true
	report, err := vplan.PlanParsed(ctx, module, options)
	if err != nil {
		return err
	}
	position := slices.IndexFunc(report.Loops, func(l vplan.Loop) bool { return l.Key.Same(entry.Key) })
	if position < 0 || len(report.Loops[position].Plans) == 0 {
		return fmt.Errorf("%s has no plan", entry.ID)
	}
	plan := &report.Loops[position].Plans[0]
	m.Target, m.Notes = plan.Target, plan.Warnings
	scalar := vplan.Choice{VF: 1, UF: 1, Tail: costs.TailNone, RegisterBits: plan.Compiler.RegisterBits, Speedup: 1}
	m.Candidates = []Row{
		{Choice: scalar, hint: &vplan.KeepScalar, Best: plan.Hint && plan.Decision == vplan.KeepScalar},
		{Choice: plan.Compiler.Choice, Compiler: true, Best: !plan.Hint},
	}
	if plan.Hint && plan.Decision != vplan.KeepScalar {
		m.Candidates = append(m.Candidates, Row{Choice: plan.Choice, Best: true, hint: &plan.Decision})
	}
	lists, err := shortlist.Of(ctx, module, report.Loops[position:position+1], options)
	if err != nil {
		return err
	}
	for _, other := range lists[entry.Key.Identity()] {
		if len(m.Candidates) < 2+leadingCount && !other.Hopeless && other.Decision != vplan.KeepScalar && other.Decision != plan.Decision {
			m.Candidates = append(m.Candidates, Row{Choice: other.Choice, hint: &other.Decision})
		}
	}
	slices.SortStableFunc(m.Candidates[1:], func(a, b Row) int {
		return cmp.Or(cmp.Compare(number(a.Scalable), number(b.Scalable)), a.VF-b.VF, a.UF-b.UF)
	})
	for i := range m.Candidates {
		row := &m.Candidates[i]
		lanes := int64(row.VF * row.UF * max(1, int(number(row.Scalable))*plan.VScale))
		// An epilogue's width is not in the plan, but is at least 2.
		row.Idle = lanes > 1 && (row.Tail == costs.TailScalar && lanes > m.TripCount || row.Tail == costs.TailEpilogue && m.TripCount < 2)
	}
	if slices.ContainsFunc(m.Candidates, func(row Row) bool { return row.Idle }) {
		m.Notes = append(m.Notes, "The loop is too short to reach the vector code of the builds marked idle: "+
			"they run scalar code, and differ by its placement.")
	}
	if refusal := entry.Legality.Refusal; refusal != nil {
		m.Notes = append(m.Notes, fmt.Sprintf("The loop is %s, so no hint is tried: %s", entry.Legality.Verdict, refusal.Message))
	}
	return nil
}

func (m *Measurement) buildAll(ctx context.Context, s *subject) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range m.Candidates {
		row := &m.Candidates[i]
		group.Go(func() error {
			editor := s.editor()
			if row.hint != nil {
				editor.SetLoop(s.loop, row.hint.Metadata())
				if row.hint.RegisterBits != 0 {
					editor.SetRegisterBits(s.loop.Func(), row.hint.RegisterBits)
				}
			}
			build, remarks, err := s.build(ctx, editor.Text(), s.driver, "-Rpass=loop-vectorize")
			switch {
			case err == nil:
				row.build, row.Status, row.Built = build, Agrees, surprise(row.Choice, remarks, s.loop)
			case toolchain.FailureOf(err) == 0:
				return err
			default:
				row.fail(compilerComplaint(err))
			}
			return nil
		})
	}
	return group.Wait()
}

// compilerComplaint keeps the first lines of a failure, without the plea for a bug report and the stack.
func compilerComplaint(err error) string {
	lines := strings.Split(err.Error(), "\n")
	if at := slices.IndexFunc(lines[1:], func(line string) bool { return strings.Contains(line, "error") }); at >= 0 {
		return lines[0] + " " + lines[1+at]
	}
	return strings.TrimSuffix(lines[0], ":")
}

// surprise says what clang made of the loop, if that is not the choice. Without debug information a
// remark names no loop, so this is known only where there is no other.
func surprise(choice vplan.Choice, remarks string, loop *ir.Loop) string {
	loops := 0
	for _, function := range loop.Func().Module.Functions {
		loops += len(function.InnermostLoops())
	}
	if loops != 1 {
		return ""
	}
	width, interleave := "1", "1"
	if _, rest, ok := strings.Cut(remarks, "vectorization width: "); ok {
		width, _, _ = strings.Cut(rest, ",")
	}
	if _, rest, ok := strings.Cut(remarks, "interleaved count: "); ok {
		interleave, _, _ = strings.Cut(rest, ")")
	}
	wanted := fmt.Sprint(choice.VF)
	if choice.Scalable {
		wanted = "vscale x " + wanted
	}
	if width == wanted && interleave == fmt.Sprint(choice.UF) {
		return ""
	}
	return "VF " + width + " × UF " + interleave
}

func (r *Row) fail(reason string) { r.Status, r.Error = Failed, reason }

// running returns the rows that have not failed, and their builds.
func (m *Measurement) running() (rows []*Row, builds []timing.Build) {
	for i := range m.Candidates {
		if row := &m.Candidates[i]; row.Status != Failed {
			rows, builds = append(rows, row), append(builds, row.build)
		}
	}
	return rows, builds
}

func (m *Measurement) check(ctx context.Context, s *subject) error {
	if scalar := m.Candidates[0]; scalar.Status == Failed {
		return fmt.Errorf("building the scalar loop: %s", scalar.Error)
	}
	rows, builds := m.running()
	outcomes, err := s.bench.Check(ctx, append(builds, builds[0])...)
	if err != nil {
		return err
	}
	want := outcomes[0]
	switch {
	case want.Fault != nil:
		return fmt.Errorf("the scalar loop %w", want.Fault)
	case len(want.Results) == 0:
		m.Notes = append(m.Notes, "The driver names no results, so none were checked.")
	}
	if problem := difference(want.Results, outcomes[len(rows)].Results, m.Tolerance, s.resultName); problem != "" {
		return fmt.Errorf("two runs of the scalar loop disagree, so results cannot be checked: %s", problem)
	}
	for i, row := range rows {
		if outcomes[i].Fault != nil {
			row.fail(outcomes[i].Fault.Error())
		} else if problem := difference(want.Results, outcomes[i].Results, m.Tolerance, s.resultName); problem != "" {
			row.Status, row.Error = Wrong, problem
		}
	}
	return nil
}

func (m *Measurement) time(ctx context.Context, s *subject, progress func(int)) error {
	rows, builds := m.running()
	if editor := s.editor(); s.counts.Others > 0 && s.madeUp != nil && leaveAtOnce(editor, s.loop) {
		if rest, _, err := s.build(ctx, editor.Text(), s.driver); err == nil {
			builds = append(builds, rest)
		}
	}
	groups, err := s.bench.Compare(ctx, [][]timing.Build{builds}, Rounds, progress)
	if err != nil {
		return err
	}
	series := groups[0]
	if series[0].Fault != nil {
		return fmt.Errorf("when run repeatedly, the scalar loop %w", series[0].Fault)
	}
	switch {
	case len(series) > len(rows) && subtract(series[:len(rows)], series[len(rows)]):
		m.Notes = append(m.Notes, "The function's other loops were timed alone, and their time is left out.")
	case s.counts.Others > 0:
		m.Notes = append(m.Notes, "The times include the function's other loops, which brings measured speedups nearer to 1.")
	}
	for i, row := range rows {
		if series[i].Fault != nil {
			row.fail(series[i].Fault.Error())
			continue
		}
		speedup := series[0].Over(series[i])
		row.Measured, row.Noise = round(speedup.Value), round(speedup.Noise)
		row.Nanoseconds = round(timing.Median(series[0].Nanoseconds).Value / speedup.Value / float64(s.counts.Iterations))
	}
	return nil
}

// subtract takes rest's time out of every series, if enough remains of each.
func subtract(series []timing.Series, rest timing.Series) bool {
	if rest.Fault != nil || slices.ContainsFunc(series, func(s timing.Series) bool { return rest.Over(s).Value > maxRestShare }) {
		return false
	}
	for _, s := range series {
		for round, whole := range s.Nanoseconds {
			// A disturbed turn must stay an outlier, not turn negative.
			s.Nanoseconds[round] = max(whole-rest.Nanoseconds[round], whole/100)
		}
	}
	return true
}

func round(x float64) float64 { return math.Round(x*1e4) / 1e4 }
