package nets

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
)

// Dense is x Wᵀ + b. It flattens x to [n, inputs] and returns [n, outputs].
func Dense(s *Scope, x *graph.Node, outputs int) *graph.Node {
	init := FanIn(Flatten(x).Shape().Dim(1))
	return DenseFrom(s, x, outputs, init, init)
}

// DenseFrom is Dense with chosen first values.
func DenseFrom(s *Scope, x *graph.Node, outputs int, weights, bias Init) *graph.Node {
	x = Flatten(x)
	// GoMLX computes the gradient as [outputs, inputs], so this layout saves a transpose in every step.
	product := graph.DotGeneral(x, []int{1}, nil, s.Param("weights", weights, outputs, x.Shape().Dim(1)), []int{1}, nil)
	return graph.Add(product, graph.ExpandAxes(s.Param("bias", bias, outputs), 0))
}

// Convolution is a square convolution with a bias, over [n, height, width, channels] with padding zeros on every side.
func Convolution(s *Scope, x *graph.Node, channels, size, stride, padding int) *graph.Node {
	if x.Rank() != 4 || min(x.Shape().Dim(1), x.Shape().Dim(2))+2*padding < size {
		panic(fmt.Errorf("a %d×%d convolution needs [n, height, width, channels] at least that large, and got %v", size, size, x.Shape().Dimensions))
	}
	inputs := x.Shape().Dim(3)
	init := FanIn(size * size * inputs)
	kernel := s.Param("weights", init, size, size, inputs, channels)
	y := graph.Convolve(x, kernel).Strides(stride).PaddingPerDim([][2]int{{padding, padding}, {padding, padding}}).Done()
	return graph.Add(y, graph.ExpandLeftToRank(s.Param("bias", init, channels), 4))
}

// BatchNorm standardises each column of [n, d]: by the batch in training, and by running averages after.
func BatchNorm(s *Scope, x *graph.Node) *graph.Node {
	const momentum, epsilon = 0.1, 1e-5
	d := x.Shape().Dim(1)
	statistic := func(name string, start float64, of *graph.Node) *graph.Node {
		running := s.State(name, Constant(start), 1, d)
		if !s.Training() {
			return running.Value()
		}
		batch := graph.ReduceAndKeep(of, graph.ReduceMean, 0)
		running.Set(graph.Add(graph.MulScalar(running.Value(), 1-momentum), graph.MulScalar(batch, momentum)))
		return batch
	}
	centred := graph.Sub(x, statistic("mean", 0, x))
	variance := statistic("variance", 1, graph.Square(centred))
	scale := graph.Mul(s.Param("scale", Constant(1), 1, d), graph.Rsqrt(graph.AddScalar(variance, epsilon)))
	return graph.Add(graph.Mul(centred, scale), s.Param("offset", Constant(0), 1, d))
}

// ReLU is max(x, 0).
func ReLU(x *graph.Node) *graph.Node { return graph.MaxScalar(x, 0) }

// HalfSquaredError is ½‖a − b‖² for each row.
func HalfSquaredError(a, b *graph.Node) *graph.Node {
	return graph.MulScalar(graph.ReduceSum(graph.Square(graph.Sub(a, b)), 1), 0.5)
}

// Flatten reshapes [n, ...] to [n, size].
func Flatten(x *graph.Node) *graph.Node {
	if x.Rank() == 2 {
		return x
	}
	return graph.Reshape(x, x.Shape().Dim(0), -1)
}

// LabelHead is a linear p(y|features) that suits the task: one logit for two classes, a softmax for
// more, and a Gaussian with a learned deviation for a continuous label.
func LabelHead(s *Scope, features *graph.Node, spec datasets.Spec) dist.Label {
	switch classes := len(spec.Classes); classes {
	case 0:
		mean := graph.AddScalar(graph.MulScalar(Dense(s, features, 1), spec.LabelStd), spec.LabelMean)
		return dist.Continuous{Mean: mean, Std: graph.MulScalar(graph.Exp(s.Param("log_std", Constant(0))), spec.LabelStd)}
	case 2:
		logit := Dense(s, features, 1)
		return dist.Categorical{Logits: graph.Concatenate([]*graph.Node{graph.ZerosLike(logit), logit}, 1)}
	default:
		return dist.Categorical{Logits: Dense(s, features, classes)}
	}
}
