// Package sweep trains methods × tasks × settings × seeds, selects among the settings by a stated rule,
// and makes the table. docs/sweeps.md describes the file format.
//
//	var s = sweep.Sweep{Tasks: sweep.Tasks(task), Methods: sweep.Methods(baseline.ERM(), baseline.DANN()), Seeds: 5}
//	lab.Show(s)
//
// A job is one call of lab.Fit, so a finished one is never repeated. A sweep's whole state is in the run store.
package sweep

import (
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/backbone"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// The rules for choosing among a method's settings, as in DomainBed.
const (
	// Validation takes the best on the training domain's validation split.
	Validation = "validation"
	// LeaveOneOut trains without each environment in turn, and takes the best on those left out.
	LeaveOneOut = "leave-one-domain-out"
	// Oracle takes the best on the test domain, by its labels.
	Oracle = "oracle"
)

// A Sweep is a table to be made: a row for each method, and a column for each test split of each task.
type Sweep struct {
	// Title starts the caption, and Note ends it.
	Title string `yaml:"title,omitempty"`
	Note  string `yaml:"note,omitempty"`

	Tasks   []Task   `yaml:"tasks"`
	Methods []Method `yaml:"methods"`
	// Space applies to every method, unless the method says otherwise.
	Space `yaml:",inline"`
	// Seeds counts up from FirstSeed. Left at 0, it is 3.
	Seeds     int `yaml:"seeds,omitempty"`
	FirstSeed int `yaml:"first_seed,omitempty"`

	// Selection is Validation (the default), LeaveOneOut or Oracle.
	Selection string `yaml:"selection,omitempty"`
	// HoldOut is the fraction of each test split that is set aside for adaptation and for Oracle.
	// At 0 both see the very examples that are tested.
	HoldOut float64 `yaml:"hold_out,omitempty"`
	// Metric is the name of one of eval.Summaries. The default is accuracy, or RMSE.
	Metric string `yaml:"metric,omitempty"`

	// Device is divided by device.Lanes, and Workers, if above 0, limits how many lanes are used.
	Device  string `yaml:"device,omitempty"`
	Workers int    `yaml:"workers,omitempty"`
	// Store is the run store's folder, in place of the default one.
	Store string `yaml:"store,omitempty"`
	Slurm Slurm  `yaml:"slurm,omitempty"`
	// Quiet turns progress off.
	Quiet bool `yaml:"-"`

	// file is what Load read, for the line numbers in errors.
	file *file
}

// A Task is a built-in task by Name and Settings, or else Custom.
type Task struct {
	Name              string `yaml:"name"`
	datasets.Settings `yaml:",inline"`
	Network           backbone.Settings `yaml:",inline"`
	Custom            *datasets.Task    `yaml:"-"`
	// Label names it in the table.
	Label string `yaml:"label,omitempty"`
	// Splits are its columns. The default is every test split.
	Splits []string `yaml:"splits,omitempty"`
}

// A Method is a built-in method by Name and Recipe, or else Custom.
type Method struct {
	Name   string         `yaml:"name"`
	Recipe string         `yaml:"recipe,omitempty"`
	Custom trainer.Method `yaml:"-"`
	// Label names it in the table.
	Label string `yaml:"label,omitempty"`
	Space `yaml:",inline"`
	// Published gives, by column, a figure from elsewhere to print beside ours.
	Published map[string]string `yaml:"published,omitempty"`
}

// Values are settings by name, as --set takes them.
type Values map[string]string

// A Space is the settings to choose among: each of Candidates, with each point of Grid, with each of Trials.
type Space struct {
	// Set holds for all of them.
	Set        Values              `yaml:"set,omitempty"`
	Candidates []Values            `yaml:"candidates,omitempty"`
	Grid       map[string][]string `yaml:"grid,omitempty"`
	// Trials is the size of a random search. The first trial changes nothing. The others draw from
	// the method's own ranges, or from Search, which gives [low, high] for a log-uniform draw.
	Trials int                  `yaml:"trials,omitempty"`
	Search map[string][]float64 `yaml:"search,omitempty"`
}

// Tasks lists tasks for a Sweep.
func Tasks(tasks ...*datasets.Task) []Task {
	list := make([]Task, len(tasks))
	for i, task := range tasks {
		list[i].Custom = task
	}
	return list
}

// Methods lists methods for a Sweep.
func Methods(methods ...trainer.Method) []Method {
	list := make([]Method, len(methods))
	for i, method := range methods {
		list[i].Custom = method
	}
	return list
}

// Named lists built-in methods for a Sweep. Each gets the network that suits the sweep's tasks.
func Named(names ...string) []Method {
	list := make([]Method, len(names))
	for i, name := range names {
		list[i].Name = name
	}
	return list
}

// Results trains what is missing and gathers the results. An interrupt saves the runs and returns an error.
// A job that fails is no error here: the results list it.
func (s Sweep) Results() (*Results, error) {
	plan, err := s.Plan()
	if err != nil {
		return nil, err
	}
	ctx, stop := store.UntilInterrupt()
	defer stop()
	if err := plan.Run(ctx); err != nil {
		return nil, err
	}
	return plan.Results(), nil
}

// Table is the table of Results, made on first use.
func (s Sweep) Table() *plotting.Table {
	return plotting.LazyTable(func() (plotting.Cells, error) {
		results, err := s.Results()
		if err != nil {
			return plotting.Cells{}, err
		}
		return results.Table().Cells()
	})
}

// Figure is the figure of Results, made on first use.
func (s Sweep) Figure() *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		results, err := s.Results()
		if err != nil {
			return nil, err
		}
		return results.Figure(), nil
	})
}

// Show displays Table.
func (s Sweep) Show() error { return s.Table().Show() }
