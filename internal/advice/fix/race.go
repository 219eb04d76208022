package fix

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"time"

	"github.com/vplan/vplan/internal/measure/timing"
	"github.com/vplan/vplan/internal/project/profile/sample"
	"github.com/vplan/vplan/internal/project/rig"
	"github.com/vplan/vplan/internal/terms"
	"github.com/vplan/vplan/internal/toolchain"
)

const (
	// DefaultBudget is the time after which no further edit is tried.
	DefaultBudget = 5 * time.Minute
	// leastGain of the whole program is worth an edit, and leastShare of its time a trial.
	leastGain, leastShare = 1.01, 0.01
	// screenRounds weed out what gains nothing. The rounds after them are fresh, and fixed beforehand.
	screenRounds, provingRounds = 3, 11
	// hangFactor and hangGrace make a limit of the time that a run first took.
	hangFactor, hangGrace = 10, 5 * time.Second
	// clockSlack allows for file times, which the kernel takes from a coarser clock.
	clockSlack = 20 * time.Millisecond
)

// A racer adds one edit at a time to the best build so far.
type racer struct {
	*fixer
	programs []string // what the build makes and the run uses
	oracle   rig.Oracle
	plain    *rig.Snapshot
	limit    time.Duration
}

// race leaves the sources and the build as they are with the edits that it returns, or without any if it fails.
func (f *fixer) race(ctx context.Context, allowed []*Edit) (kept []*Edit, err error) {
	r, started := &racer{fixer: f, limit: rig.Unlimited}, time.Now()
	shares, err := r.prepare(ctx)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			kept = nil
		}
		// A snapshot in the program's place is newer than its objects, so the sources must be newer still.
		r.Rig.Status("building as usual")
		rest := context.WithoutCancel(ctx)
		if last := cmp.Or(r.write(rest, kept), r.touch(), r.make(rest)); last != nil {
			err = errors.Join(err, fmt.Errorf("the last build failed, so build again before you use the program: %w", last))
		}
	}()
	best, tried := r.plain, map[string]*Edit{}
	for _, e := range byShare(allowed, shares) {
		// Several loops of a function can ask for one edit to its parameters.
		if first := tried[e.Patch]; first != nil {
			e.Why = "it is the same edit as for " + terms.Where(first.Source)
			continue
		}
		tried[e.Patch] = e
		if time.Since(started) > f.Budget {
			e.Why = "the budget ended before it was tried"
			continue
		}
		edits := append(slices.DeleteFunc(slices.Clone(kept), e.clashes), e)
		r.Rig.Status("trying the edit at %s", terms.Where(e.Source))
		trial, err := r.try(ctx, e, edits, best)
		if err != nil {
			return nil, err
		}
		if trial != nil {
			for _, replaced := range kept {
				replaced.Why = "another edit to the same lines is faster"
			}
			kept, best = edits, trial
		}
	}
	if len(kept) == 0 {
		return nil, nil
	}
	r.Rig.Status("timing all the edits together")
	f.report.Gain, err = r.compare(ctx, r.plain, best, 2*provingRounds+1)
	return kept, err
}

// byShare drops the edits to functions that take little of the time, and puts the hottest first.
func byShare(edits []*Edit, shares map[string]float64) []*Edit {
	share := map[*Edit]float64{}
	for _, e := range edits {
		functions := map[string]bool{}
		for _, c := range e.copies {
			if !functions[c.Function] {
				functions[c.Function], share[e] = true, share[e]+shares[c.Function]
			}
		}
		// A profile knows the loop itself. Without symbols nothing is known.
		if e.share > 0 {
			share[e] = e.share
		} else if shares[""] > 0.5 {
			share[e] = 1
		}
		e.Why = "it takes too little of the run's time"
	}
	edits = slices.DeleteFunc(slices.Clone(edits), func(e *Edit) bool { return share[e] < leastShare })
	slices.SortStableFunc(edits, func(a, b *Edit) int { return cmp.Compare(share[b], share[a]) })
	return edits
}

// touch makes the files that may be edited look new to the build.
func (r *racer) touch() (err error) {
	for _, path := range r.paths() {
		err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now()))
	}
	return err
}

func (r *racer) make(ctx context.Context) error {
	if _, err := r.Rig.Shell(ctx, r.Rig.Commands.Build, toolchain.Command{}); err != nil {
		return fmt.Errorf("the build: %w", err)
	}
	return nil
}

// prepare builds the program as it is, and learns its files, its output and the share of each function.
func (r *racer) prepare(ctx context.Context) (shares map[string]float64, err error) {
	r.Rig.Status("building without edits")
	began := time.Now().Add(-clockSlack)
	if err := cmp.Or(r.touch(), r.make(ctx)); err != nil {
		return nil, err
	}
	run, err := r.Rig.Execute(ctx, true, r.limit)
	if err != nil {
		return nil, err
	}
	r.limit, shares = hangFactor*run.Wall+hangGrace, map[string]float64{}
	made, total := map[string]*sample.Binary{}, time.Duration(0)
	for address, spent := range run.Time {
		total += spent
		if info, err := os.Stat(address.File); err == nil && made[address.File] == nil && info.ModTime().After(began) {
			made[address.File] = sample.Open(address.File, "\x00")
		}
	}
	for address, spent := range run.Time {
		if binary := made[address.File]; binary != nil {
			shares[binary.Symbol(address.Offset)] += float64(spent) / float64(total)
		}
	}
	if r.programs = slices.Sorted(maps.Keys(made)); len(r.programs) == 0 {
		return nil, errors.New("the run spent no time in anything that the build made: give a build that compiles again " +
			"when a source or header changes, such as make -B, and a run of at least a tenth of a second")
	}
	if r.plain, err = r.Rig.Snapshot(r.programs); err != nil {
		return nil, err
	}
	err = cmp.Or(r.learn(ctx), r.learn(ctx))
	lines, _ := r.oracle.Size()
	r.report.Silent = lines == 0 && r.Check == ""
	return shares, err
}

func (r *racer) execute(ctx context.Context, build *rig.Snapshot) (time.Duration, rig.Printed, error) {
	if err := r.Rig.Install(build); err != nil {
		return 0, nil, err
	}
	run, err := r.Rig.Execute(ctx, false, r.limit)
	output := run.Output
	if err == nil && r.Check != "" {
		if output, err = r.Rig.Shell(ctx, r.Check, toolchain.Command{Stdin: bytes.NewReader(run.Stdout), Timeout: r.Budget}); err != nil {
			err = fmt.Errorf("the check: %w", err)
		}
	}
	return run.CPU, rig.LinesOf(output), err
}

func (r *racer) learn(ctx context.Context) error {
	_, printed, err := r.execute(ctx, r.plain)
	if err != nil {
		return err
	}
	return r.oracle.Learn(printed)
}

// try returns the build with some edits if it beats the best so far. Otherwise it notes why not.
func (r *racer) try(ctx context.Context, e *Edit, edits []*Edit, best *rig.Snapshot) (*rig.Snapshot, error) {
	if err := cmp.Or(r.write(ctx, edits), r.touch()); err != nil {
		return nil, err
	}
	fault := r.make(ctx)
	// The user's files hold a trial for no longer than its build takes.
	if err := r.write(context.WithoutCancel(ctx), nil); err != nil {
		return nil, err
	}
	var trial *rig.Snapshot
	if fault == nil {
		trial, fault = r.Rig.Snapshot(r.programs)
	}
	if fault == nil {
		e.Measured, fault = r.compare(ctx, best, trial, screenRounds)
	}
	if fault == nil && e.Measured.Value > 1 {
		if e.Measured, fault = r.compare(ctx, best, trial, provingRounds); fault == nil && e.Measured.Value >= leastGain && e.Measured.Low > 1 {
			return trial, nil
		}
	}
	if e.Why = "the program is not faster beyond the noise"; fault != nil {
		e.Why = fault.Error()
	}
	if trial != nil {
		r.Rig.Discard(trial)
	}
	return nil, ctx.Err()
}

// compare runs two builds in shuffled rounds, and checks every output.
func (r *racer) compare(ctx context.Context, before, after *rig.Snapshot, rounds int) (*Measured, error) {
	builds, times := []*rig.Snapshot{before, after}, make([]timing.Series, 2)
	for range rounds {
		for _, i := range rand.Perm(len(builds)) {
			took, printed, err := r.execute(ctx, builds[i])
			// The plain build gets another run before a trial is blamed: a date may have changed only now.
			if err == nil && r.oracle.Compare(printed) != nil {
				err = cmp.Or(r.learn(ctx), r.oracle.Compare(printed))
			}
			if err != nil {
				return nil, err
			}
			times[i].Nanoseconds = append(times[i].Nanoseconds, float64(max(took, time.Microsecond)))
		}
	}
	gain, round := times[0].Over(times[1]), func(x float64) float64 { return math.Round(x*1e4) / 1e4 }
	return &Measured{round(gain.Value), round(gain.Low()), round(gain.High())}, nil
}
