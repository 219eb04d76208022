// Package tune times the safe plans of a program's hot loops in the program itself, and keeps those that win.
//
// A trial is one build with a plan for each hot loop. Sampling tells the loops' times apart, so all are tried at once:
//
//	screen    a few rounds rank every plan against a control, which took the same route with no hint
//	play off  each loop's best few race again, and one wins if it beats the control beyond the noise
//	confirm   the build that the plans file gives races the compiler's own, as a whole and unsampled
//
// Each step takes fresh times, so the luck that got a plan through one does not count in the next.
package tune

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/vplan/vplan/internal/project"
	"github.com/vplan/vplan/internal/project/launcher"
	"github.com/vplan/vplan/internal/project/profile/record"
	"github.com/vplan/vplan/internal/project/rig"
)

// DefaultBudget is the time that a whole tuning may take.
const DefaultBudget = 5 * time.Minute

// hangFactor and hangGrace make a limit of the time that a step first took.
const (
	hangFactor = 10
	hangGrace  = 5 * time.Second
)

// Options say how to tune.
type Options struct {
	project.Selection
	Budget time.Duration
	// Check is a shell command whose output stands for the run's, which it gets as its input.
	Check string
	// Path is that of the plans file, and Save writes it. Save is called whenever more has been proved.
	Path string
	Save func(text []byte) error
}

type tuner struct {
	*rig.Rig
	options Options
	report  Report
	loops   []*loop
	sources []string // of the loops that have plans to try
	linked  []string // the programs and libraries that hold them
	oracle  rig.Oracle

	plain, control *build
	proved         *build // or nil

	started time.Time
	// What the steps have taken so far. A turn is one build's part in a round.
	fullBuild, trialBuild, run time.Duration
	runsPerTurn                int
}

// Run leaves the file as it was if it fails, or is interrupted, before it has proved anything.
func Run(ctx context.Context, r *rig.Rig, options Options) (*Report, error) {
	t := &tuner{Rig: r, options: options, started: time.Now()}
	if err := t.prepare(ctx); err != nil {
		return nil, err
	}
	limited, stop := context.WithTimeout(ctx, t.left())
	defer stop()
	err := t.search(limited)
	switch {
	case ctx.Err() != nil && t.proved != nil:
		t.Errorf("%s has the plans that were proved so far", options.Path)
		return nil, ctx.Err()
	case ctx.Err() == nil && limited.Err() != nil:
		t.report.OutOfTime = true
	case err != nil:
		return nil, err
	}
	return t.describe(), t.save()
}

// left keeps back the time of the last, ordinary build.
func (t *tuner) left() time.Duration { return t.options.Budget - time.Since(t.started) - t.fullBuild }

// prepare finds the hot loops, and makes the two builds that all others are compared with.
func (t *tuner) prepare(ctx context.Context) error {
	recording, err := record.Sample(ctx, t.Rig, t.options.Budget/samplingPart)
	if err != nil {
		return err
	}
	t.fullBuild, t.run, t.linked = recording.Build, recording.Wall, recording.Binaries.Marked()
	t.runsPerTurn = runsPerTurn(recording)
	t.report.Seconds = recording.CPU.Seconds()
	if err := t.findLoops(ctx, recording); err != nil || len(t.sources) == 0 {
		return err
	}
	t.Status("building the controls")
	if t.control, err = t.build(ctx, launcher.Marked, nil); err != nil {
		return err
	}
	if t.plain, err = t.build(ctx, launcher.Bare, nil); err != nil {
		return err
	}
	// Before any is made, a trial is taken to cost what its sources' share of the first build did.
	t.trialBuild = max(t.trialBuild, t.fullBuild*time.Duration(len(t.sources))/time.Duration(len(t.Units)))
	if err := t.learnOutput(ctx); err != nil {
		return err
	}
	if short := t.cost(1) - t.left(); short > 0 {
		return fmt.Errorf("with a run of %s and a build of %s, one trial and its proof need a --budget of %s: raise it, or give the run less work",
			t.run.Round(time.Millisecond), t.fullBuild.Round(time.Millisecond), (t.options.Budget+short).Round(time.Second)+time.Second)
	}
	return nil
}

// search proves the first trials' winners at once, so that an interruption finds something to keep.
func (t *tuner) search(ctx context.Context) error {
	for wave := 0; t.untried() > 0; wave++ {
		size := waveSize
		for size > 0 && t.cost(size) > t.left() {
			size--
		}
		if t.report.OutOfTime = size == 0; t.report.OutOfTime {
			if wave <= 1 {
				return nil
			}
			break
		}
		if err := t.screen(ctx, size); err != nil {
			return err
		}
		if wave == 0 {
			if err := t.prove(ctx); err != nil || t.untried() == 0 {
				return err
			}
		}
	}
	return t.prove(ctx)
}

// lose gives up a trial, unless the fault is that time is up.
func (t *tuner) lose(ctx context.Context, b *build, err error) error {
	if ctx.Err() != nil {
		return ctx.Err()
	}
	if b == t.plain || b == t.control {
		return fmt.Errorf("without any hint, %w", err)
	}
	b.lost = true
	t.report.Lost++
	for l, c := range b.pins {
		l.forget(c)
	}
	advice := ""
	if errors.Is(err, rig.ErrOutput) {
		advice = "\nIf that part of it may vary, give --check. If not, this is a fault of LLVM's or vplan's: please report it."
	}
	t.Warnf("dropped the trial of %s: %v%s", b.pins.spell(t.loops), err, advice)
	return nil
}
