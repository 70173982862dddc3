package trainer

import (
	"math"
	"strings"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/nets"
)

// The optimiser keeps its variables beside the weights, in these folders.
const (
	optimizerFolder = "optimizer/"
	averageFolder   = optimizerFolder + "average/"
)

// optimize adds one update of every weight that the loss reaches.
//
// It keeps plain decayed sums, m ← β₁m + g and v ← β₂v + g², and leaves the factors 1 − β and Adam's bias
// correction to two scalars from the host. That saves several passes over the weights.
func (r Recipe) optimize(s *nets.Scope, loss *graph.Node) {
	weights := s.Trained(loss)
	if len(weights) == 0 {
		return
	}
	values := make([]*graph.Node, len(weights))
	for i, w := range weights {
		values[i] = w.Value()
	}
	rate, epsilon, share := s.Input("rate", dtypes.Float32), s.Input("epsilon", dtypes.Float32), s.Input("share", dtypes.Float32)
	for i, gradient := range autodiff.Gradient(loss, values...) {
		w := weights[i]
		slot := func(folder string) *nets.Variable {
			return s.State(folder+w.Name, nets.Constant(0), values[i].Shape().Dimensions...)
		}
		accumulate := func(folder string, decay float64, term *graph.Node) *graph.Node {
			sum := slot(optimizerFolder + folder)
			sum.Set(graph.Add(graph.MulScalar(sum.Value(), decay), term))
			return sum.Value()
		}
		if r.L2 > 0 {
			gradient = graph.Add(gradient, graph.MulScalar(values[i], r.L2))
		}
		direction := gradient
		if r.Optimizer != "rmsprop" && r.Momentum > 0 {
			direction = accumulate("m/", r.Momentum, gradient)
		}
		if r.Optimizer != "sgd" {
			direction = graph.Div(direction, graph.Add(graph.Sqrt(accumulate("v/", r.SquareDecay, graph.Square(gradient))), epsilon))
		}
		rate := rate
		if strings.Contains(w.Name, nets.BackboneFolder+"/") {
			rate = graph.MulScalar(rate, r.BackboneShare)
		}
		w.Set(graph.Sub(values[i], graph.Mul(direction, rate)))
		if r.Average > 0 {
			mean := slot(averageFolder)
			mean.Set(graph.Add(mean.Value(), graph.Mul(graph.Sub(w.Value(), mean.Value()), share)))
		}
	}
}

// addScalars supplies what optimize needs at a step, counted from 0.
func (r Recipe) addScalars(inputs nets.Inputs, step, steps int) {
	const epsilon = 1e-8
	t := float64(step + 1)
	mScale, vScale := 1.0, 1.0 // They turn m and √v into the optimiser's averages.
	switch r.Optimizer {
	case "adam":
		mScale = (1 - r.Momentum) / (1 - math.Pow(r.Momentum, t))
		vScale = math.Sqrt((1 - r.SquareDecay) / (1 - math.Pow(r.SquareDecay, t)))
	case "rmsprop":
		vScale = math.Sqrt(1 - r.SquareDecay)
	}
	progress := float64(step) / float64(steps)
	averaged := t - math.Floor(float64(steps)*(1-r.Average))
	inputs["progress"] = []float32{float32(progress)}
	inputs["rate"] = []float32{float32(r.rateAt(progress) * mScale / vScale)}
	inputs["epsilon"] = []float32{float32(epsilon / vScale)}
	inputs["share"] = []float32{float32(1 / max(averaged, 1))}
}

// withoutOptimizer returns the model's own weights, averaged if the recipe averages.
func withoutOptimizer(all nets.Weights) nets.Weights {
	weights := nets.Weights{}
	for name, array := range all {
		if strings.HasPrefix(name, optimizerFolder) {
			continue
		}
		if mean, ok := all[averageFolder+name]; ok {
			array = mean
		}
		weights[name] = array
	}
	return weights
}
