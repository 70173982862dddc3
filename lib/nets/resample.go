package nets

import (
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

// Resample applies a filter down the rows and one across the columns of [n, height, width, channels].
// A filter is [n or 1, outputs, inputs]. The result is [n, channels, pixels].
func Resample(x, down, across *graph.Node) *graph.Node {
	dims := x.Shape().Dimensions
	apply := func(x, filter *graph.Node) *graph.Node { // From [n, inputs, rest] to [n, rest, outputs].
		if filter.Shape().Dim(0) == 1 {
			return graph.DotGeneral(x, []int{1}, nil, graph.Squeeze(filter, 0), []int{1}, nil)
		}
		return graph.DotGeneral(x, []int{1}, []int{0}, filter, []int{2}, []int{0})
	}
	x = apply(graph.Reshape(x, dims[0], dims[1], -1), down)
	return graph.Reshape(apply(graph.Reshape(x, dims[0], dims[2], -1), across), dims[0], dims[3], -1)
}

// TentFilter resizes an axis by weighted averages, about its middle. zoom and shift are [n, 1, 1],
// and shift is a fraction of the side. Past the edge, the nearest pixels are used.
func TentFilter(inputs, outputs int, zoom, shift *graph.Node) *graph.Node {
	centres := func(dims []int, axis int) *graph.Node { // From −½ to ½.
		index := graph.Iota(zoom.Graph(), shapes.Make(zoom.DType(), dims...), axis)
		return graph.SubScalar(graph.DivScalar(graph.AddScalar(index, 0.5), dims[axis]), 0.5)
	}
	wanted := graph.ClipScalar(graph.Add(graph.Mul(centres([]int{1, outputs, 1}, 1), zoom), shift), -0.5, 0.5)
	distance := graph.Abs(graph.Sub(wanted, centres([]int{1, 1, inputs}, 2)))
	weights := graph.MaxScalar(graph.OneMinus(graph.MulScalar(distance, min(inputs, outputs))), 0)
	return graph.Div(weights, graph.ReduceAndKeep(weights, graph.ReduceSum, 2))
}

// ResizeFilter is TentFilter with no zoom and no shift.
func ResizeFilter(like *graph.Node, inputs, outputs int) *graph.Node {
	return TentFilter(inputs, outputs, graph.Const(like.Graph(), [][][]float32{{{1}}}), graph.Const(like.Graph(), [][][]float32{{{0}}}))
}

// BoxFilter averages each run of factor inputs.
func BoxFilter(like *graph.Node, inputs, factor int) *graph.Node {
	weights := make([]float32, inputs/factor*inputs)
	for i := range inputs {
		weights[i/factor*inputs+i] = 1 / float32(factor)
	}
	return graph.Reshape(graph.Const(like.Graph(), weights), 1, inputs/factor, inputs)
}

// Between draws uniform noise from low to high.
func (s *Scope) Between(low, high float64, dims ...int) *graph.Node {
	return graph.AddScalar(graph.MulScalar(s.Uniform(dims...), high-low), low)
}

// Augment gives each photograph of [n, side, side, 3] a random crop of 70% to 100% of each side, an even chance of
// a mirror image, and up to 30% more or less saturation, contrast and brightness.
func Augment(s *Scope, x *graph.Node) *graph.Node {
	n, side := x.Shape().Dim(0), x.Shape().Dim(1)
	crop := func(direction *graph.Node) *graph.Node {
		zoom := s.Between(0.7, 1, n, 1, 1)
		return TentFilter(side, side, graph.Mul(zoom, direction), graph.Mul(graph.OneMinus(zoom), s.Between(-0.5, 0.5, n, 1, 1)))
	}
	mirror := graph.MinusOne(graph.MulScalar(graph.Floor(s.Between(0, 2, n, 1, 1)), 2))
	x = Resample(x, crop(graph.OnesLike(mirror)), crop(mirror))
	for _, around := range []*graph.Node{graph.ReduceAndKeep(x, graph.ReduceMean, 1), graph.ReduceAndKeep(x, graph.ReduceMean, 1, 2), graph.ZerosLike(mirror)} {
		x = graph.Add(around, graph.Mul(graph.Sub(x, around), s.Between(0.7, 1.3, n, 1, 1)))
	}
	return graph.StopGradient(graph.Reshape(graph.Transpose(graph.ClipScalar(x, 0, 1), 1, 2), n, side, side, 3))
}
