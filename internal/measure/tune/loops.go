package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/vplan/vplan/internal/frontend/door"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/internal/measure/shortlist"
	"github.com/vplan/vplan/internal/measure/timing"
	"github.com/vplan/vplan/internal/project/launcher"
	"github.com/vplan/vplan/internal/project/profile"
	"github.com/vplan/vplan/internal/project/profile/probe"
	"github.com/vplan/vplan/internal/project/profile/record"
	"github.com/vplan/vplan/internal/project/rig"
	"github.com/vplan/vplan/internal/toolchain"
	"github.com/vplan/vplan/legality"
	"github.com/vplan/vplan/vplan"
)

const (
	// hotShare is the least part of the time in which a gain could be told from noise.
	hotShare = 0.005
	// samplingPart and countingPart are the parts of the budget that those steps may take: a twentieth, a fifth.
	samplingPart = 20
	countingPart = 5
)

// A loop is one that is hot, or was asked for.
type loop struct {
	vplan.Loop
	unit  *launcher.Unit
	share float64
	// waiting are the candidates yet to try, and timed those that have been.
	waiting, timed []*candidate
}

type candidate struct {
	shortlist.Plan
	// speedup is the loop's, over the control, in the latest race.
	speedup timing.Estimate
}

func (l *loop) site() rig.Site {
	return rig.Site{Source: l.unit.Source, Place: probe.Place{Loop: l.Key.Identity()}}
}

// saving is the part of the program's time that a candidate saves.
func (l *loop) saving(c *candidate) float64 { return l.share * (1 - 1/c.speedup.Value) }

func (l *loop) forget(c *candidate) {
	l.timed = slices.DeleteFunc(l.timed, func(other *candidate) bool { return other == c })
}

func (t *tuner) untried() (most int) {
	for _, l := range t.loops {
		most = max(most, len(l.waiting))
	}
	return most
}

// functions groups the loops that share a register width, the hottest first.
func (t *tuner) functions() [][]*loop {
	var groups [][]*loop
	for _, l := range t.loops {
		at := slices.IndexFunc(groups, func(g []*loop) bool { return g[0].unit == l.unit && g[0].Function == l.Function })
		if at < 0 {
			at, groups = len(groups), append(groups, nil)
		}
		groups[at] = append(groups[at], l)
	}
	return groups
}

func (t *tuner) findLoops(ctx context.Context, recording *record.Recording) error {
	if err := t.chooseLoops(ctx, recording); err != nil {
		return err
	}
	orders := launcher.Orders{Default: launcher.Order{Kind: launcher.Bare}, BySource: map[string]launcher.Order{}}
	byUnit := map[*launcher.Unit][]*loop{}
	for _, l := range t.loops {
		if l.Legality.Verdict == legality.Legal && l.unit.Unhintable == "" {
			orders.BySource[l.unit.Source], byUnit[l.unit] = launcher.Order{Kind: launcher.Counted}, append(byUnit[l.unit], l)
		}
	}
	if len(byUnit) == 0 {
		return nil
	}
	if err := recording.Count(ctx, t.Rig, orders, t.options.Budget/countingPart); toolchain.FailureOf(err) == toolchain.TimedOut {
		t.Warnf("counting took too long, so plans are tried in an order that ignores trip counts")
	} else if err != nil {
		return err
	}
	sources := map[string]bool{}
	for unit, loops := range byUnit {
		if err := t.listCandidates(ctx, unit, loops, recording); err != nil {
			return err
		}
		if slices.ContainsFunc(loops, func(l *loop) bool { return len(l.waiting) > 0 }) {
			sources[unit.Source] = true
		}
	}
	t.sources = slices.Sorted(maps.Keys(sources))
	return nil
}

func (t *tuner) module(unit *launcher.Unit) (*ir.Module, error) {
	text, err := os.ReadFile(t.Stage.IR(unit))
	if err != nil {
		return nil, err
	}
	return ir.Parse(t.file().SourceName(unit.Source), text)
}

// chooseLoops takes those that were asked for, or else the hot ones.
func (t *tuner) chooseLoops(ctx context.Context, recording *record.Recording) error {
	least := hotShare
	if t.options.Given() {
		least = 0
	}
	wanted, hotSources := map[rig.Site]bool{}, map[string]bool{}
	for site := range recording.Times {
		if site.Kind == "" && recording.Share(site) > least {
			wanted[site], hotSources[site.Source] = true, true
		}
	}
	var entries []vplan.Loop
	for _, unit := range t.Sorted() {
		if !hotSources[unit.Source] {
			continue
		}
		module, err := t.module(unit)
		if err != nil {
			return err
		}
		if err := t.checkFusion(ctx, unit, module); err != nil {
			return err
		}
		report, err := vplan.PlanParsed(ctx, module, unit.PlanOptions())
		if err != nil {
			return err
		}
		for _, entry := range report.Loops {
			if l := (&loop{Loop: entry, unit: unit}); wanted[l.site()] {
				l.share, wanted[l.site()] = recording.Share(l.site()), false
				t.loops, entries = append(t.loops, l), append(entries, entry)
			}
		}
	}
	entries, err := t.options.Apply(entries)
	if err != nil {
		return fmt.Errorf("among the loops in which the run spends time, %w", err)
	}
	t.loops = slices.DeleteFunc(t.loops, func(l *loop) bool {
		return !slices.ContainsFunc(entries, func(entry vplan.Loop) bool { return entry.File == l.File && entry.Key == l.Key })
	})
	slices.SortStableFunc(t.loops, func(a, b *loop) int { return cmp.Compare(b.share, a.share) })
	return nil
}

// checkFusion asks once what trials leave out, so that the control computes what the plain build does.
func (t *tuner) checkFusion(ctx context.Context, unit *launcher.Unit, module *ir.Module) error {
	cut, err := unit.Cut.Resume(ctx, t.Sampler.Scratch)
	if err == nil {
		err = cut.CheckFusion(ctx, []byte(module.Text))
	}
	if closed, ok := errors.AsType[door.Closed](err); ok {
		unit.Unhintable, err = string(closed), nil
	}
	return err
}

func (t *tuner) listCandidates(ctx context.Context, unit *launcher.Unit, loops []*loop, recording *record.Recording) error {
	module, err := t.module(unit)
	if err != nil {
		return err
	}
	var known profile.File
	var entries []vplan.Loop
	for _, l := range loops {
		known.Loops, entries = append(known.Loops, recording.Loop(unit.Source, l.Key)), append(entries, l.Loop)
	}
	options := unit.PlanOptions()
	options.Loops = known.Options()
	lists, err := shortlist.Of(ctx, module, entries, options)
	for _, l := range loops {
		for _, plan := range lists[l.Key.Identity()] {
			l.waiting = append(l.waiting, &candidate{Plan: plan})
		}
	}
	return err
}
