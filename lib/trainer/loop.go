package trainer

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/gomlx/compute"

	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/nets"
)

// How finely a stage's curves are recorded.
const (
	pointsPerStage = 100
	validateEvery  = 10 // points
)

// A Point is one place on the training curves.
type Point struct {
	// Step counts the steps done, over all stages.
	Step int `json:"step"`
	// Terms holds each term's mean since the last point.
	Terms map[string]float64 `json:"terms"`
	// Validation is set on some points of the last stage.
	Validation *float64 `json:"validation,omitempty"`
}

// State is a run at some step. Until a stage ends, Weights also holds the optimiser's variables.
// The zero State starts a run.
type State struct {
	Step    int
	Weights nets.Weights
	History []Point
	// Seconds is the time spent in steps, without loading, compiling, validating or saving.
	Seconds float64
}

// Hooks let a caller watch and save a run. None can change its result, and each may be nil.
type Hooks struct {
	// Progress is called after every step, with a State that has no weights.
	Progress func(State)
	// Validate scores the weights, for the curves only.
	Validate func(nets.Weights) (float64, error)
	// StageDone is called at the end of every stage but the last.
	StageDone func(stage int, state State) error
	// Save is called every SaveEvery, and when the context ends.
	Save      func(State) error
	SaveEvery time.Duration
}

// NotFiniteError stops a run whose loss or weights are no longer numbers.
type NotFiniteError struct {
	// Step counts from 1.
	Step  int
	What  string
	Value float32
}

func (e *NotFiniteError) Error() string {
	return fmt.Sprintf("training stopped at step %d: %s is %v", e.Step, e.What, e.Value)
}

// Run trains from a state to the end of the job. If ctx ends first, it saves and returns ctx's error.
func (j Job) Run(ctx context.Context, backend compute.Backend, from State, hooks Hooks) (State, error) {
	steps, err := j.Steps()
	if err != nil {
		return from, err
	}
	l := &loop{job: j, backend: backend, hooks: hooks, state: from, saved: time.Now()}
	first := 0
	for stage, count := range steps {
		if l.state.Step < first+count {
			err = l.runStage(ctx, stage, first, count)
			if err == nil && hooks.StageDone != nil && stage < len(steps)-1 {
				err = hooks.StageDone(stage, l.state)
			}
			if err != nil {
				return l.state, err
			}
		}
		first += count
	}
	return l.state, nil
}

type loop struct {
	job     Job
	backend compute.Backend
	hooks   Hooks
	state   State
	session *nets.Session
	saved   time.Time
}

func (l *loop) runStage(ctx context.Context, index, first, count int) error {
	stage := l.job.Model.Stages[index]
	var window termWindow
	program, err := nets.Trace(l.backend, nets.Training, l.job.step(stage, &window.names))
	if err != nil {
		return err
	}
	defer program.Close()
	if err := program.Compile(); err != nil {
		return err
	}
	l.session = nets.NewSession(l.backend, l.state.Weights, l.job.Seed)
	defer l.session.Close()
	batches := newFeeder(l.job, index)
	stride := (count + pointsPerStage - 1) / pointsPerStage

	for step := l.state.Step - first; step < count; step++ {
		if err := l.saveIfDue(ctx); err != nil {
			return err
		}
		start := time.Now()
		inputs, err := batches.batch(step)
		if err != nil {
			return err
		}
		stage.Recipe.addScalars(inputs, step, count)
		outputs, err := l.session.Run(program, inputs, seeded.Stream(l.job.Seed, "noise", l.state.Step))
		if err != nil {
			return fmt.Errorf("step %d: %w", l.state.Step+1, err)
		}
		l.state.Step++
		l.state.Seconds += time.Since(start).Seconds()
		if err := window.add(l.state.Step, outputs[0].Data); err != nil {
			return err
		}
		if done := step + 1; done%stride == 0 || done == count {
			validate := index == len(l.job.Model.Stages)-1 && (done%(stride*validateEvery) == 0 || done == count)
			if err := l.record(window.flush(), validate); err != nil {
				return err
			}
		}
		if l.hooks.Progress != nil {
			l.hooks.Progress(State{Step: l.state.Step, History: l.state.History, Seconds: l.state.Seconds})
		}
	}
	err = l.fetchWeights()
	l.state.Weights = withoutOptimizer(l.state.Weights)
	return err
}

func (l *loop) record(terms map[string]float64, validate bool) error {
	point := Point{Step: l.state.Step, Terms: terms}
	if validate && l.hooks.Validate != nil {
		if err := l.fetchWeights(); err != nil {
			return err
		}
		score, err := l.hooks.Validate(withoutOptimizer(l.state.Weights))
		if err != nil {
			return fmt.Errorf("validating at step %d: %w", l.state.Step, err)
		}
		point.Validation = &score
	}
	l.state.History = append(l.state.History, point)
	return nil
}

func (l *loop) saveIfDue(ctx context.Context) error {
	stopped := ctx.Err()
	if l.hooks.Save == nil || l.state.Step == 0 || stopped == nil && time.Since(l.saved) < l.hooks.SaveEvery {
		return stopped
	}
	l.saved = time.Now()
	if err := l.fetchWeights(); err != nil {
		return err
	}
	if err := l.hooks.Save(l.state); err != nil {
		return errors.Join(errors.New("the run could not be saved"), err)
	}
	return stopped
}

// fetchWeights brings the state's weights up to date. Weights that are not finite are never handed on.
func (l *loop) fetchWeights() error {
	weights, err := l.session.Weights()
	if err != nil {
		return err
	}
	for name, array := range weights {
		if i := slices.IndexFunc(array.Data, notFinite); i >= 0 {
			return &NotFiniteError{l.state.Step, fmt.Sprintf("weight %q", name), array.Data[i]}
		}
	}
	l.state.Weights = weights
	return nil
}

// A termWindow averages the terms between two points of the curves.
type termWindow struct {
	names []string
	sums  []float64
	steps int
}

func (w *termWindow) add(step int, terms []float32) error {
	if i := slices.IndexFunc(terms, notFinite); i >= 0 {
		return &NotFiniteError{step, fmt.Sprintf("the term %q", w.names[i]), terms[i]}
	}
	if w.steps == 0 {
		w.sums = make([]float64, len(terms))
	}
	for i, term := range terms {
		w.sums[i] += float64(term)
	}
	w.steps++
	return nil
}

func (w *termWindow) flush() map[string]float64 {
	means := map[string]float64{}
	for i, name := range w.names {
		means[name] = w.sums[i] / float64(w.steps)
	}
	w.steps = 0
	return means
}

func notFinite(value float32) bool { return !(math.Abs(float64(value)) <= math.MaxFloat32) }
