// Package lab is the front door: it fits methods to tasks, and compares and plots the results.
//
//	var task = datasets.ShiftedMNIST()
//	var erm  = lab.Fit(task, baseline.ERM())
//	var ind  = lab.Fit(task, csg.Independent())
//	lab.Show(lab.Compare(erm, ind))
//
// Runs, tables and figures are lazy. Declaring one costs nothing and never fails; the work happens, and any
// error is reported, on first use. A run is stored under a key of its data, settings, seed and computation,
// so a later cell or program gets it back at once, and an edit that matters trains it again.
package lab

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
)

// A Run is a method fitted to a task, or one that will be on first use.
type Run struct {
	task   *datasets.Task
	method trainer.Method
	config
	// obtain trains, or reads a file.
	obtain func(*Run, context.Context) (*Result, error)

	mu     sync.Mutex
	result *Result
	pinned string
}

// A Result is a finished run.
type Result struct {
	*store.Run
	Method trainer.Method
	Model  trainer.Model
	// Cached says that the run came from disk, and this process trained no step of it.
	Cached bool
	// family is the key without the seed: runs that share it are repeats of one experiment.
	family string
	// variant identifies the weights and the predictor, where they may not be those that the key stands for.
	variant string
}

type config struct {
	seed          int
	device        string
	target, label string
	quiet         bool
	store         store.Store
	lane          *device.Lane
}

// An Option changes how a run is made.
type Option func(*config)

// Seed sets the run's seed. The default is 0.
func Seed(seed int) Option { return func(c *config) { c.seed = seed } }

// Device chooses where to train: "auto" (the default), "go", "xla:cpu" or "xla:cuda".
// The device is not part of a run's key, so a run that is already stored is not trained again.
func Device(name string) Option { return func(c *config) { c.device = name } }

// Lane trains on one share of a device, in place of Device, so that several runs can train side by side.
func Lane(lane device.Lane) Option { return func(c *config) { c.lane = &lane } }

// Target names the test split whose inputs, without labels, an adaptation method may see.
// Other methods ignore it.
func Target(split string) Option { return func(c *config) { c.target = split } }

// Label names the run in tables and figures.
func Label(text string) Option { return func(c *config) { c.label = text } }

// Quiet turns progress off.
func Quiet() Option { return func(c *config) { c.quiet = true } }

// StoreIn keeps the run in the given folder, in place of the default store.
func StoreIn(dir string) Option { return func(c *config) { c.store = store.Store{Dir: dir} } }

// Fit declares a run.
func Fit(task *datasets.Task, method trainer.Method, options ...Option) *Run {
	r := &Run{task: task, method: method, config: config{device: device.Auto, store: store.Default()}, obtain: (*Run).fit}
	for _, option := range options {
		option(&r.config)
	}
	return r
}

// Runs are several runs, such as the seeds of one experiment.
type Runs []*Run

// Seeds declares n runs, with seeds counting up from the Seed option.
func Seeds(n int, task *datasets.Task, method trainer.Method, options ...Option) Runs {
	var runs Runs
	for i := range n {
		runs = append(runs, Fit(task, method, options...))
		runs[i].seed += i
	}
	return runs
}

// A Group is a *Run or Runs.
type Group interface{ members() []*Run }

func (r *Run) members() []*Run { return []*Run{r} }
func (r Runs) members() []*Run { return slices.Clone(r) }

// Result trains the run if need be. An interrupt saves it and returns an error; the next use resumes it.
func (r *Run) Result() (*Result, error) {
	ctx, stop := store.UntilInterrupt()
	defer stop()
	return r.ResultContext(ctx)
}

// ResultContext is Result for a program that handles signals itself: training stops when ctx ends.
func (r *Run) ResultContext(ctx context.Context) (*Result, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result == nil {
		result, err := r.obtain(r, ctx)
		if err == nil {
			err = r.checkPin(result.Key)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", r.title(r.method), err)
		}
		r.result = result
	}
	return r.result, nil
}

// Key is the key under which the run is stored. It is empty until the run has been used.
func (r *Run) Key() string {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result == nil {
		return ""
	}
	return r.result.Key
}

// Pin makes the run's first use fail, and train nothing, unless it has the given Key.
func (r *Run) Pin(key string) { r.pinned = key }

func (r *Run) checkPin(key string) error {
	if r.pinned != "" && r.pinned != key {
		return errors.New("its data, code or file has changed since it was first used. Declare it again")
	}
	return nil
}

// Task is the task that the run was declared with. A run from Load has none until On gives it one.
func (r *Run) Task() *datasets.Task { return r.task }

// On returns the same trained run, scored and plotted on another task with the same classes and shape.
func (r *Run) On(task *datasets.Task) *Run {
	return r.derived(task, func(result Result) (*Result, error) { return &result, nil })
}

// derived returns a run whose result is a changed copy of r's.
func (r *Run) derived(task *datasets.Task, change func(Result) (*Result, error)) *Run {
	return &Run{task: task, method: r.method, config: r.config, obtain: func(_ *Run, ctx context.Context) (*Result, error) {
		result, err := r.ResultContext(ctx)
		if err != nil {
			return nil, errors.Unwrap(err) // The caller adds the run's name again.
		}
		return change(*result)
	}}
}

// withMethod keeps the weights, and predicts by another method.
func (r Result) withMethod(method trainer.Method) (*Result, error) {
	model, err := method.Build(r.Spec)
	if err != nil {
		return nil, err
	}
	stored := *r.Run
	stored.Settings = methods.Settings(method)
	r.Run, r.Method, r.Model, r.family = &stored, method, model, digest.Of(r.family, stored.Settings)
	predictors, err := eval.Fingerprint(model, r.Spec.Shape)
	r.variant = digest.Of(r.Checksum, predictors)
	return &r, err
}

// String describes the run without training it.
func (r *Run) String() string {
	if r.task == nil {
		return r.title(r.method)
	}
	return fmt.Sprintf("%s on %s, seed %d", r.title(r.method), r.task.Name(), r.seed)
}

func (r *Run) title(method trainer.Method) string {
	switch {
	case r.label != "":
		return r.label
	case method == nil:
		return "model"
	}
	return methods.Title(method)
}
