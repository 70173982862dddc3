package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/nets"
)

// stepsDone returns the number of earlier steps, as a scalar. Call it once in a loss.
func stepsDone(s *nets.Scope) *graph.Node {
	counter := s.State("steps_done", nets.Constant(0))
	done := counter.Value()
	counter.Set(graph.OnePlus(done))
	return done
}

// Reverse is the identity, whose gradient is multiplied by −strength·(2/(1 + e^(−step/1000)) − 1).
func Reverse(x, step *graph.Node, strength float64) *graph.Node {
	factor := graph.MulScalar(graph.Tanh(graph.DivScalar(step, 2000)), -strength)
	return graph.IdentityWithCustomGradient(x, func(_, gradient *graph.Node) *graph.Node { return graph.Mul(gradient, factor) })
}

func stack(top, bottom *graph.Node) *graph.Node {
	return graph.Concatenate([]*graph.Node{top, bottom}, 0)
}

// halves undoes stack.
func halves(x *graph.Node) (top, bottom *graph.Node) {
	n := x.Shape().Dim(0) / 2
	return graph.SliceAxis(x, 0, graph.AxisRangeFromStart(n)), graph.SliceAxis(x, 0, graph.AxisRangeToEnd(n))
}

// inner is aᵀb, and outer is abᵀ.
func inner(a, b *graph.Node) *graph.Node { return graph.DotGeneral(a, []int{0}, nil, b, []int{0}, nil) }
func outer(a, b *graph.Node) *graph.Node { return graph.DotGeneral(a, []int{1}, nil, b, []int{1}, nil) }

// oneHot turns [n] indices into a constant [n, count] matrix of like's type.
func oneHot(indices *graph.Node, count int, like *graph.Node) *graph.Node {
	return graph.StopGradient(graph.OneHot(indices, count, like.DType()))
}

// indicator turns booleans into constant ones and zeros of like's type.
func indicator(condition, like *graph.Node) *graph.Node {
	return graph.StopGradient(graph.ConvertDType(condition, like.DType()))
}

// meansBy averages [n] values over each column of an [n, parts] one-hot matrix. An empty part gets 0.
func meansBy(values, membership *graph.Node) *graph.Node {
	sums := graph.ReduceSum(graph.Mul(graph.ExpandAxes(values, 1), membership), 0)
	return graph.Div(sums, graph.MaxScalar(graph.ReduceSum(membership, 0), 1))
}
