package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/sweep"
	"github.com/causalnb/causalnb/plotting"
)

type sweepCommand struct {
	File       string   `arg:"" help:"The sweep, in YAML."`
	DryRun     bool     `xor:"mode" help:"Count the jobs, and train nothing."`
	Stored     bool     `xor:"mode" help:"Make the table from what is finished, and train nothing."`
	Slurm      bool     `xor:"mode" help:"Submit the missing jobs as a Slurm job array."`
	Sbatch     []string `placeholder:"OPTION" sep:"none" help:"One more argument for sbatch, as in --sbatch=--partition=gpu. May be repeated."`
	Workers    int      `placeholder:"N" help:"The most jobs at once, here or on Slurm. Here the default is one for each core or GPU."`
	Device     string   `help:"One of ${devices}, in place of the file's."`
	Candidates bool     `help:"Show every candidate setting, with no selection."`
	Out        []string `placeholder:"FILE" sep:"none" help:"Also save the table (.tex, .md, .csv, .html, .txt) or its figure (.pdf, .svg, .png). May be repeated."`
}

func (c sweepCommand) Run() error {
	plan, err := c.plan()
	switch {
	case err != nil:
		return err
	case c.DryRun:
		results := plan.Results()
		fmt.Println(results)
		return listFailures(results)
	case c.Slurm:
		return submit(plan)
	case !c.Stored:
		ctx, stop := store.UntilInterrupt()
		defer stop()
		if err := plan.Run(ctx); err != nil {
			return err
		}
	}
	return c.report(plan.Results())
}

func (c sweepCommand) plan() (*sweep.Plan, error) {
	for _, path := range c.Out {
		if err := choice.Check("format", plotting.Format(path), slices.Concat(plotting.TableFormats(), plotting.FigureFormats())...); err != nil {
			return nil, err
		}
	}
	if len(c.Out) > 0 && (c.DryRun || c.Slurm) {
		return nil, errors.New("--out has nothing to save with --dry-run or --slurm: use it with --stored afterwards")
	}
	s, err := sweep.Load(c.File)
	if err != nil {
		return nil, err
	}
	s.Device, s.Workers, s.Slurm.Concurrency = cmp.Or(c.Device, s.Device), cmp.Or(c.Workers, s.Workers), cmp.Or(c.Workers, s.Slurm.Concurrency)
	s.Slurm.Options = append(s.Slurm.Options, c.Sbatch...)
	return s.Plan()
}

func (c sweepCommand) report(results *sweep.Results) error {
	table := results.Table()
	if c.Candidates {
		table = results.Candidates()
	}
	err := table.Show()
	for _, path := range c.Out {
		save := table.Save
		if slices.Contains(plotting.FigureFormats(), plotting.Format(path)) {
			save = results.Figure().OneColumn().Save
		}
		err = errors.Join(err, save(path))
	}
	return errors.Join(err, listFailures(results))
}

func listFailures(results *sweep.Results) error {
	for _, failure := range results.Failures {
		fmt.Fprintf(os.Stderr, "Failed: %s: %s\n", failure.Job, failure.Cause)
	}
	if len(results.Failures) > 0 {
		return fmt.Errorf("%d of %d jobs failed", len(results.Failures), results.Jobs)
	}
	return nil
}

func submit(plan *sweep.Plan) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	submission, err := plan.Submit(self)
	switch {
	case err != nil:
		return err
	case submission.Jobs == 0:
		fmt.Println("There is nothing to submit.", plan.Results())
	default:
		fmt.Printf("Submitted %d jobs as Slurm array %s. Logs: %s\n--stored in place of --slurm makes the table.\n", submission.Jobs, submission.ID, submission.Dir)
	}
	return listFailures(plan.Results())
}

// arrayTaskCommand is what a Slurm array's script runs.
type arrayTaskCommand struct {
	Dir  string `arg:""`
	Task int    `arg:""`
}

func (c arrayTaskCommand) Run() error {
	ctx, stop := store.UntilInterrupt()
	defer stop()
	return sweep.RunArrayTask(ctx, c.Dir, c.Task)
}
