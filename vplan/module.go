package vplan

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/vplan/vplan/internal/cycles"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/internal/language"
	"github.com/vplan/vplan/internal/provenance"
	"github.com/vplan/vplan/targets"
)

// A function is one unit of parallel work. Its loops are a range of the report's.
type function struct {
	ir       *ir.Function
	inner    []*ir.Loop
	machines []machine // one per plan
	loops    []Loop
}

// A worker holds what one goroutine reuses from function to function.
type worker struct {
	options   *Options
	pragmas   bool // the source language has clang's loop pragmas
	workspace cycles.Workspace
	counting  map[*targets.View]*targets.View
}

func planModule(ctx context.Context, module *ir.Module, options Options) (*Report, error) {
	report := &Report{Schema: Schema}
	machines := newMachineFinder(module, &options)
	functions := listFunctions(module, options.Functions, report)
	for i := range functions {
		functions[i].machines = machines.of(functions[i].ir)
	}
	for _, d := range slices.Concat(module.Warnings, provenance.Check(module), machines.notes) {
		report.Warnings = append(report.Warnings, Warning{File: module.Path, Line: d.Line, Message: d.Message})
	}

	source := provenance.Language(module)
	workers := make([]worker, min(cmp.Or(options.Jobs, runtime.GOMAXPROCS(0)), len(functions)))
	var next atomic.Int64
	var running sync.WaitGroup
	for i := range workers {
		w := &workers[i]
		w.options, w.pragmas = &options, source == language.C || source == language.CXX
		running.Go(func() {
			for at := next.Add(1) - 1; at < int64(len(functions)) && ctx.Err() == nil; at = next.Add(1) - 1 {
				w.planFunction(ctx, &functions[at])
			}
		})
	}
	running.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	report.Stats = mergeStats(workers)
	return report, nil
}

// listFunctions returns the wanted functions that have loops, and gives the report a named entry per loop.
func listFunctions(module *ir.Module, wanted []string, report *Report) []function {
	var functions []function
	for _, f := range module.Functions {
		if len(f.Loops) > 0 {
			functions = append(functions, function{ir: f, inner: f.InnermostLoops()})
		}
	}
	// Ids depend on the whole file, so they are given before any function is left out.
	names := nameFunctions(functions)
	selected := make(map[string]bool, len(wanted))
	for _, name := range wanted {
		selected[name] = true
	}
	functions = slices.DeleteFunc(functions, func(f function) bool { return len(wanted) > 0 && !selected[f.ir.Name] })

	total := 0
	for _, f := range functions {
		total += len(f.inner)
	}
	report.Loops = make([]Loop, total)
	rest := report.Loops
	for i := range functions {
		f := &functions[i]
		f.loops, rest = rest[:len(f.inner)], rest[len(f.inner):]
		name := names[f.ir]
		for k, loop := range f.inner {
			f.loops[k] = Loop{ID: name.loopID(k), File: module.Path, Function: f.ir.Name, Name: name.full, Header: loop.Header.Name}
		}
	}
	return functions
}

// view returns v, or this worker's counting copy of it when statistics are wanted.
func (w *worker) view(v *targets.View) *targets.View {
	if !w.options.Stats {
		return v
	}
	if w.counting == nil {
		w.counting = map[*targets.View]*targets.View{}
	}
	if w.counting[v] == nil {
		w.counting[v] = v.Counting()
	}
	return w.counting[v]
}

func mergeStats(workers []worker) []targets.Stats {
	var merged []targets.Stats
	for i := range workers {
		for _, view := range workers[i].counting {
			stats := view.Stats()
			at, found := slices.BinarySearchFunc(merged, stats.Target, func(s targets.Stats, name string) int { return cmp.Compare(s.Target, name) })
			if found {
				merged[at].Merge(stats)
			} else {
				merged = slices.Insert(merged, at, stats)
			}
		}
	}
	return merged
}
