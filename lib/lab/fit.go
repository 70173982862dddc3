package lab

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"time"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/version"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
)

const (
	// saveEvery leaves room for a slow step within the promised 30 s.
	saveEvery = 20 * time.Second
	// curveExamples is how much of the validation split the curves use.
	curveExamples = 256
)

// ErrInterrupted is returned, wrapped, when training is stopped from outside. The run is saved.
var ErrInterrupted = store.ErrInterrupted

// A fitting is a run on its way from a declaration to a result.
type fitting struct {
	*Run
	data     *datasets.Data
	job      trainer.Job
	record   store.Record
	stages   []string // Their fingerprints.
	progress *progress
}

func (r *Run) fit(ctx context.Context) (*Result, error) {
	f := &fitting{Run: r}
	family, err := f.prepare()
	if err == nil {
		err = r.checkPin(f.record.Key)
	}
	if err != nil {
		return nil, err
	}
	result := &Result{Method: r.method, Model: f.job.Model, Cached: true, family: family}
	if result.Run, _ = r.store.Get(f.record.Key); result.Run != nil && result.Finished() {
		return result, nil
	}

	// Look again under the lock, where any error is dealt with: another process may have got further.
	f.progress = newProgress(r.String(), r.quiet)
	unlock, err := r.store.Lock(ctx, f.record.Key, func() { f.progress.note("waiting for another process that is training it") })
	if ctx.Err() != nil && err != nil {
		return nil, ErrInterrupted
	} else if err != nil {
		return nil, err
	}
	defer unlock()
	if result.Run, err = f.lastSaved(); err == nil && !result.Finished() {
		result.Cached = false
		result.Run, err = f.train(ctx, result.Run)
	}
	return result, err
}

// prepare checks the declaration and works out the key. It returns the key without the seed.
func (f *fitting) prepare() (family string, err error) {
	if f.task == nil || f.method == nil {
		return "", errors.New("a run needs a task and a method")
	}
	if err := device.Check(f.device); err != nil {
		return "", err
	}
	if f.data, err = f.task.Data(); err != nil {
		return "", err
	}
	f.job = trainer.Job{Spec: f.data.Spec, Train: f.data.Train, Val: f.data.Val, Seed: f.seed}
	if f.job.Model, err = f.method.Build(f.data.Spec); err != nil {
		return "", err
	}
	f.record = store.Record{Task: f.task.Name(), Spec: f.data.Spec, Method: f.method.Name(), Settings: methods.Settings(f.method), Seed: f.seed}
	if err := f.chooseTarget(); err != nil {
		return "", err
	}
	if f.stages, err = f.job.Fingerprints(); err != nil {
		return "", err
	}
	// The predictors shape the stored curves. Tracing them also finds their mistakes before any training.
	predictors, err := eval.Fingerprint(f.job.Model, f.data.Shape)
	if err != nil {
		return "", fmt.Errorf("building the predictor: %w", err)
	}
	family = digest.Of(f.record.Method, digest.Fields(f.record.Settings), digest.Fields(f.record.Spec), f.record.Target, f.data.Val.Digest(), f.stages, predictors)
	f.record.Key = Key(family, f.seed)
	return family, nil
}

// Family checks the declaration without training, and returns the hash that all its seeds share.
func (r *Run) Family() (string, error) { return (&fitting{Run: r}).prepare() }

// Key is the key under which one seed of a family is stored.
func Key(family string, seed int) string { return digest.Of(family, seed) }

func (f *fitting) chooseTarget() error {
	target, err := f.data.Target(f.target)
	switch adapts := f.job.Model.Adapts(); {
	case adapts && f.target == "" && err != nil:
		return fmt.Errorf("it adapts to unlabelled test inputs, so say which it may see, with lab.Target or --target: %w", err)
	case adapts:
		f.job.Target, f.record.Target = target.X, target.Name
	case f.target == "":
		return nil
	}
	return err
}

// lastSaved returns the run to go on from, which is at step 0 if nothing usable is stored.
func (f *fitting) lastSaved() (*store.Run, error) {
	steps, err := f.job.Steps()
	if err != nil {
		return nil, err
	}
	for _, count := range steps {
		f.record.Steps += count
	}
	saved, err := f.store.Get(f.record.Key)
	if errors.Is(err, store.ErrDamaged) {
		cause := err
		var aside string
		if aside, err = f.store.SetAside(f.record.Key); err == nil {
			f.progress.warn(fmt.Sprintf("%v. It is kept as %s, and the run is trained again", cause, aside))
		}
	}
	if saved == nil {
		saved = &store.Run{Record: f.record}
	}
	return saved, err
}

// chooseLane returns where to train, and why there.
func (f *fitting) chooseLane() (lane device.Lane, reason string, err error) {
	if f.lane != nil {
		return *f.lane, "one lane", nil
	}
	work, err := f.job.Work()
	if err == nil {
		lane.Device, reason, err = device.Choose(f.device, work)
	}
	if lane.Threads = device.Threads(lane.Device); err == nil {
		lane.Backend, err = device.Open(lane.Device)
	}
	return lane, reason, err
}

func (f *fitting) train(ctx context.Context, from *store.Run) (*store.Run, error) {
	lane, reason, err := f.chooseLane()
	if err != nil {
		return nil, err
	}
	rebuilt, _ := methods.Rebuild(f.record.Method, f.record.Settings)
	f.record.Builtin = reflect.DeepEqual(rebuilt, f.method)
	f.record.Version, f.record.Device, f.record.Threads, f.record.ResumedAt = version.String(), lane.Device, lane.Threads, from.Step

	if from.Step == 0 {
		from = f.sharedStart(from)
	}
	var saved *store.Run
	save := func(state trainer.State) error {
		saved = snapshot(f.record, state)
		return f.store.Put(saved)
	}
	f.progress.start(f.record, reason, from.Step)
	state := trainer.State{Step: from.Step, Weights: from.Weights, History: from.History, Seconds: from.TrainSeconds}
	state, err = f.job.Run(ctx, lane.Backend, state, trainer.Hooks{
		Progress: f.progress.update, Save: save, SaveEvery: saveEvery, StageDone: f.shareStage,
		Validate: func(weights nets.Weights) (float64, error) {
			return eval.Score(weights, f.job.Model, f.data.Spec, f.data.Val.Head(curveExamples))
		},
	})
	if err == nil {
		err = save(state)
	}
	f.progress.finish(state)
	if err != nil && errors.Is(err, ctx.Err()) {
		err = fmt.Errorf("%w at step %d of %d; the next use goes on from there", ErrInterrupted, state.Step, f.record.Steps)
	}
	return saved, err
}

func snapshot(record store.Record, state trainer.State) *store.Run {
	record.Step, record.TrainSeconds, record.Saved = state.Step, state.Seconds, time.Now().UTC()
	return &store.Run{Record: record, History: state.History, Weights: state.Weights}
}

// stageKey names a run's first stages, which other runs may share. It covers the device and the threads,
// so that sharing never changes a result.
func (f *fitting) stageKey(stage int) string {
	return digest.Of(f.stages[stage], f.seed, f.record.Device, f.record.Threads)
}

func (f *fitting) shareStage(stage int, state trainer.State) error {
	record := f.record
	record.Key, record.Steps, record.Builtin = f.stageKey(stage), state.Step, false
	record.Method += fmt.Sprintf(", to stage %d", stage+1)
	return f.store.Put(snapshot(record, state))
}

// sharedStart returns the most first stages that another run has already trained, or else fresh.
func (f *fitting) sharedStart(fresh *store.Run) *store.Run {
	for stage := len(f.stages) - 2; stage >= 0; stage-- {
		if shared, _ := f.store.Get(f.stageKey(stage)); shared != nil {
			return shared
		}
	}
	return fresh
}
