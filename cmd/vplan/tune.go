package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/vplan/vplan/internal/measure/tune"
	"github.com/vplan/vplan/internal/project/rig"
	"github.com/vplan/vplan/internal/render"
)

func (a *app) tuneCommand() *cobra.Command {
	var commands rig.Commands
	var options tune.Options
	cmd := &cobra.Command{
		Use:   "tune --build COMMAND --run COMMAND -o FILE [flags]",
		Short: "Time the safe plans of a program's hot loops, and keep those that win",
		Long: `Find a program's hot loops, time their safe plans in the program itself, and write those that win
beyond the noise to a plans file for vplan cc. Every run's output is compared with the plain build's.

The build must compile all that matters, so clean first or have it rebuild. Both commands run many
times, and the last build is an ordinary one. Tune on a machine that is otherwise idle.`,
		Example: `  vplan tune --build 'make -B CC="vplan cc clang"' --run './encode song.wav' -o loops.plans
  vplan tune --build 'ninja -t clean && ninja' --run './render -o a.png' --check 'cksum a.png' -o loops.plans`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.Budget <= 0 {
				return fmt.Errorf("--budget must be above zero, not %s", options.Budget)
			}
			if err := a.checkProduct(cmd); err != nil {
				return err
			}
			var report *tune.Report
			err := a.rigged(cmd.Context(), commands, func(r *rig.Rig, save func([]byte) error) (err error) {
				options.Path, options.Save = a.session.Output, save
				report, err = tune.Run(cmd.Context(), r, options)
				return err
			})
			if err != nil {
				return err
			}
			return a.output.Document(cmd.Context(), render.Tuned(report), report)
		},
	}
	a.registerRig(cmd, &commands, "plans")
	cmd.Flags().DurationVar(&options.Budget, "budget", tune.DefaultBudget, "end within this `TIME`")
	cmd.Flags().StringVar(&options.Check, "check", "", "after each run, compare what this shell `COMMAND` prints in place of the run's output, which it reads")
	cmd.Flags().StringArrayVarP(&options.Functions, "function", "f", nil, "only the loops of function `NAME`; * matches any text")
	cmd.Flags().StringArrayVarP(&options.Loops, "loop", "l", nil, "only this `LOOP`: an id such as saxpy#1, a function, or with -g file:line")
	registerChoice(cmd, &a.output.Format, "format", "the report's `FORMAT`", documentFormats...)
	return cmd
}
