package nets

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// BackboneFolder holds a backbone's weights, which train at a lower rate.
const BackboneFolder = "backbone"

// LoadBackbone returns the backbone that a task was made with.
func LoadBackbone(spec datasets.Spec) (*pretrained.Model, error) {
	model, err := pretrained.Load(spec.Backbone)
	if err == nil && model.ID != spec.BackboneID {
		return nil, fmt.Errorf("backbone %s has changed since the model was trained", spec.Backbone)
	}
	return model, err
}

// FrozenBackbone returns a model's features of pixels. The Go backend is faster with the weights as constants.
// PJRT would be slow to compile those, so there they are variables, and the program must be in Training mode.
func FrozenBackbone(s *Scope, model *pretrained.Model, pixels *graph.Node) *graph.Node {
	if s.Graph().Backend().Name() != device.Host().Name() {
		return applyBackbone(s.Frozen(), model, pixels)
	}
	output := model.Apply(pixels, nil)
	s.MarkMaps(output.Maps)
	return output.Features
}

// TunedBackbone returns the features of a task's backbone, with its weights in the scope.
// Each vector is given mean 0 and variance 1.
func TunedBackbone(s *Scope, pixels *graph.Node, spec datasets.Spec) *graph.Node {
	features := applyBackbone(s, must(LoadBackbone(spec)), pixels)
	features = graph.Sub(features, graph.ReduceAndKeep(features, graph.ReduceMean, 1))
	return graph.Mul(features, graph.Rsqrt(graph.AddScalar(graph.ReduceAndKeep(graph.Square(features), graph.ReduceMean, 1), 1e-8)))
}

func applyBackbone(s *Scope, model *pretrained.Model, pixels *graph.Node) *graph.Node {
	output := model.Apply(pixels, func(name string, values []float32, dims ...int) *graph.Node {
		return s.In(BackboneFolder).Param(name, Init{values: values}, dims...)
	})
	s.MarkMaps(output.Maps)
	return output.Features
}

// FineTuned is Features on top of the task's backbone, with a decoder of pixels: a dense layer to a small grid,
// and four convolutions, each of which doubles the grid's side.
type FineTuned struct{ Width float64 }

// Encode implements Network.
func (f FineTuned) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	return Features(f).Encode(s, TunedBackbone(s, x, sizes.Spec), sizes)
}

// Decode implements Network.
func (f FineTuned) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	n, side := z.S.Shape().Dim(0), sizes.Shape[0]
	grid := (side + 15) / 16
	x := graph.Reshape(Dense(s.In("grid"), z.Joined(), grid*grid*scaled(32, f.Width)), n, grid, grid, -1)
	for i, channels := range []int{scaled(32, f.Width), scaled(16, f.Width), scaled(8, f.Width), 3} {
		x = graph.Reshape(Convolution(s.In(fmt.Sprint("conv", i+1)), ReLU(x), 4*channels, 3, 1, 1), n, grid, grid, 2, 2*channels)
		grid *= 2
		x = graph.Reshape(graph.Transpose(x, 2, 3), n, grid, grid, channels)
	}
	return Flatten(graph.Sigmoid(graph.Slice(x, graph.AxisRange(), graph.AxisRangeFromStart(side), graph.AxisRangeFromStart(side))))
}
