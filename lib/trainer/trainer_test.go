package trainer_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

func job(stages ...trainer.Stage) trainer.Job {
	data := Must(Stripes(2).Data())
	predict := func(_ *nets.Scope, x *graph.Node) *graph.Node { return x }
	return trainer.Job{Model: trainer.Model{Stages: stages, Predict: predict}, Spec: data.Spec, Train: data.Train, Target: data.Tests[0].X}
}

func train(j trainer.Job) (trainer.State, error) {
	return j.Run(context.Background(), device.Host(), trainer.State{}, trainer.Hooks{})
}

// textbook minimises w⁴ from w = 1, with each optimiser written as it is usually stated.
func textbook(r trainer.Recipe) float64 {
	w, m, v, sum, averaged := 1.0, 0.0, 0.0, 0.0, 0.0
	for t := 1.0; t <= float64(r.Steps); t++ {
		progress := (t - 1) / float64(r.Steps)
		rate := r.Rate * map[string]float64{"constant": 1, "linear": 1 - progress, "cosine": (1 + math.Cos(math.Pi*progress)) / 2}[r.Schedule]
		g := 4*w*w*w + r.L2*w
		v = r.SquareDecay*v + (1-r.SquareDecay)*g*g
		switch r.Optimizer {
		case "adam":
			m = r.Momentum*m + (1-r.Momentum)*g
			w -= rate * m / (1 - math.Pow(r.Momentum, t)) / (math.Sqrt(v/(1-math.Pow(r.SquareDecay, t))) + 1e-8)
		case "rmsprop":
			w -= rate * g / (math.Sqrt(v) + 1e-8)
		default:
			m = r.Momentum*m + g
			w -= rate * m
		}
		if t > float64(r.Steps)*(1-r.Average) || t == float64(r.Steps) {
			sum, averaged = sum+w, averaged+1
		}
	}
	return sum / averaged
}

func TestOptimizersFollowTheirDefinitions(t *testing.T) {
	quartic := func(s *nets.Scope, _ trainer.Batch) []trainer.Term {
		return []trainer.Term{{Name: "w⁴", Weight: 1, Value: graph.Square(graph.Square(s.Param("w", nets.Constant(1))))}}
	}
	for _, optimizer := range []string{"adam", "rmsprop", "sgd"} {
		for schedule, average := range map[string]float64{"constant": 0.5, "linear": 0, "cosine": 1} {
			recipe := trainer.Adam(0.01, trainer.Steps(20))
			recipe.Optimizer, recipe.Schedule, recipe.Average, recipe.L2 = optimizer, schedule, average, 0.3
			weights := Must(train(job(trainer.Stage{Recipe: recipe, Loss: quartic}))).Weights
			Close(t, optimizer+" "+schedule, weights["w"].Data, []float64{textbook(recipe)}, 1e-5)
			if len(weights) != 1 {
				t.Errorf("the optimiser's variables were left among the weights: %v", weights)
			}
		}
	}
}

// noisyLoss uses everything that a resumed run must restore: both batch orders, noise, state and progress.
func noisyLoss(s *nets.Scope, b trainer.Batch) []trainer.Term {
	x := nets.Flatten(graph.Add(b.X, graph.Mul(b.Target, b.Progress)))
	hidden := nets.BatchNorm(s.In("norm"), nets.Dense(s.In("hidden"), graph.Add(x, s.Normal(x.Shape().Dimensions...)), 4))
	return []trainer.Term{{Name: "fit", Weight: 1, Value: graph.Square(graph.Sub(graph.ReduceSum(hidden, 1), graph.ConvertDType(b.Y, x.DType())))}}
}

func TestResumingGivesTheSameWeights(t *testing.T) {
	stage := trainer.Stage{Recipe: trainer.Adam(0.01, trainer.Steps(8)), Loss: noisyLoss, NeedsTarget: true}
	stage.Recipe.Average = 0.5
	j := job(stage, stage)
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		unbroken := Must(j.Run(t.Context(), backend, trainer.State{}, trainer.Hooks{}))
		for _, stop := range []int{3, 8, 14} {
			ctx, cancel := context.WithCancel(t.Context())
			var saved trainer.State
			_, err := j.Run(ctx, backend, trainer.State{}, trainer.Hooks{
				Progress: func(s trainer.State) {
					if s.Step == stop {
						cancel()
					}
				},
				Save: func(s trainer.State) error { saved = s; return nil }, SaveEvery: math.MaxInt64,
			})
			cancel()
			if !errors.Is(err, context.Canceled) || saved.Step != stop {
				t.Fatalf("stopping at step %d gave the error %v and saved step %d", stop, err, saved.Step)
			}
			if resumed := Must(j.Run(t.Context(), backend, saved, trainer.Hooks{})); !reflect.DeepEqual(resumed.Weights, unbroken.Weights) {
				t.Errorf("resuming from step %d changed the weights", stop)
			}
		}
	})
}

func TestSavesWhenDue(t *testing.T) {
	var steps []int
	j := job(trainer.Stage{Recipe: trainer.Adam(0.01, trainer.Steps(4)), Loss: noisyLoss, NeedsTarget: true})
	Must(j.Run(t.Context(), device.Host(), trainer.State{}, trainer.Hooks{Save: func(s trainer.State) error { steps = append(steps, s.Step); return nil }}))
	if !reflect.DeepEqual(steps, []int{1, 2, 3}) {
		t.Errorf("with no interval, saved at steps %v", steps)
	}
}

func TestNaNNamesTheStepAndTheTerm(t *testing.T) {
	_, err := train(job(trainer.Stage{Recipe: trainer.Adam(0.01, trainer.Steps(10)), Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		return []trainer.Term{
			{Name: "fine", Weight: 1, Value: graph.Square(s.Param("w", nets.Constant(1)))},
			{Name: "root", Weight: 1, Value: graph.Sqrt(graph.Neg(graph.SubScalar(b.Progress, 0.55)))},
		}
	}}))
	ErrorWith(t, err, "step 7", `"root" is NaN`)
}

func TestNaNInTheLastGradientIsCaught(t *testing.T) {
	_, err := train(job(trainer.Stage{Recipe: trainer.Adam(0.01, trainer.Steps(1)), Loss: func(s *nets.Scope, _ trainer.Batch) []trainer.Term {
		return []trainer.Term{{Name: "root", Weight: 1, Value: graph.Sqrt(s.Param("w", nets.Constant(0)))}}
	}}))
	ErrorWith(t, err, "step 1", `w" is`)
}

func TestFrozenAndUnweightedTermsDoNotTrain(t *testing.T) {
	recipe := trainer.Adam(0.1, trainer.Steps(3))
	recipe.L2 = 1
	state := Must(train(job(trainer.Stage{Recipe: recipe, Loss: func(s *nets.Scope, _ trainer.Batch) []trainer.Term {
		return []trainer.Term{
			{Name: "trained", Weight: 1, Value: graph.Mul(s.Param("free", nets.Constant(1)), s.Frozen().Param("frozen", nets.Constant(1)))},
			{Name: "watched", Value: s.Param("watched", nets.Constant(1))},
		}
	}})))
	if w := state.Weights; w["free"].Data[0] >= 1 || w["frozen"].Data[0] != 1 || w["watched"].Data[0] != 1 {
		t.Errorf("only the free weight should have moved: %v", w)
	}
}
