package ct

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/nets"
)

// patchSide is the height and width of a patch.
const patchSide = 4

// A Bag is f(x'): a view of an input that keeps local cues, such as colour, and loses its shape.
type Bag func(s *nets.Scope, x *graph.Node) *graph.Node

func (c Settings) bag() Bag {
	if c.CustomBag != nil {
		return c.CustomBag
	}
	return map[string]Bag{"pixels": Pixels, "mean-patch": MeanPatch, "conv": PatchConvolutions(true), "random-conv": PatchConvolutions(false)}[c.Bag]
}

// Pixels is the paper's dense form for small images: every eighth pixel. Of a vector it keeps every eighth value.
func Pixels(_ *nets.Scope, x *graph.Node) *graph.Node {
	eighth := graph.AxisRange().Stride(8)
	if x.Rank() == 4 {
		return graph.Slice(x, graph.AxisRange(), eighth, eighth, graph.AxisRange())
	}
	return graph.SliceAxis(nets.Flatten(x), 1, eighth)
}

// MeanPatch is the mean of the image's 4×4 patches.
func MeanPatch(_ *nets.Scope, x *graph.Node) *graph.Node { return graph.ReduceMean(Patches(x), 1) }

// Patches cuts images into 4×4 patches, as [n, patches, 16·channels].
func Patches(x *graph.Node) *graph.Node {
	dims := imageDims(x, patchSide)
	grid := graph.Reshape(x, dims[0], dims[1]/patchSide, patchSide, dims[2]/patchSide, patchSide*dims[3])
	return graph.Reshape(graph.Transpose(grid, 2, 3), dims[0], -1, patchSide*patchSide*dims[3])
}

// PatchConvolutions is the paper's branch for photographs: three convolutions that never see more than 2×2
// pixels, each with batch norm and a ReLU, and then the mean over positions. Untrained, they stay random.
func PatchConvolutions(trained bool) Bag {
	return func(s *nets.Scope, x *graph.Node) *graph.Node {
		filters := s
		if !trained {
			filters = s.Frozen()
		}
		for i, layer := range []struct{ channels, size, stride int }{{32, 2, 4}, {64, 1, 2}, {128, 1, 2}} {
			// Batch norm takes out the convolution's bias.
			x = nets.Convolution(filters.In(fmt.Sprint("conv", i+1)), x, layer.channels, layer.size, layer.stride, 0)
			normalised := nets.BatchNorm(s.In(fmt.Sprint("norm", i+1)), graph.Reshape(x, -1, layer.channels))
			x = nets.ReLU(graph.ReshapeLike(normalised, x))
		}
		return graph.ReduceMean(x, 1, 2)
	}
}

func imageDims(x *graph.Node, multiple int) []int {
	dims := x.Shape().Dimensions
	if len(dims) != 4 || dims[1]%multiple != 0 || dims[2]%multiple != 0 {
		panic(fmt.Errorf("this needs images [height, width, channels] whose sides are multiples of %d, but the inputs are %v", multiple, dims[1:]))
	}
	return dims
}
