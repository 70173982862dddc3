package ct

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/pretrained"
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

// PatchConvolutions is the paper's branch for photographs: three convolutions, each with batch norm and a ReLU, and then
// the mean over positions. Their strides leave them one patch of 2×2 pixels at every 16th row and column, so here
// they are dense layers on those patches. It takes images, or what datasets.CutPatches gives. Untrained, they stay random.
func PatchConvolutions(trained bool) Bag {
	return func(s *nets.Scope, x *graph.Node) *graph.Node {
		filters := s
		if !trained {
			filters = s.Frozen()
		}
		if imageDims(x, 1)[3] != datasets.PatchValues {
			x = cutPatches(x)
		}
		grid := x.Shape().Dimensions
		x = graph.Reshape(x, -1, grid[3])
		for i, channels := range []int{32, 64, 128} {
			x = nets.ReLU(nets.BatchNorm(s.In(fmt.Sprint("norm", i+1)), nets.Dense(filters.In(fmt.Sprint("conv", i+1)), x, channels)))
		}
		x = graph.Reshape(x, grid[0], grid[1], grid[2], -1)
		s.MarkMaps(pretrained.Maps{Node: x})
		return graph.ReduceMean(x, 1, 2)
	}
}

// cutPatches is datasets.CutPatches as graph code.
func cutPatches(x *graph.Node) *graph.Node {
	every := func(axis, first int) graph.SliceAxisSpec {
		return graph.AxisRange(first, x.Shape().Dim(axis)-1+first).Stride(datasets.PatchSpacing)
	}
	var corners []*graph.Node
	for corner := range 4 {
		corners = append(corners, graph.Slice(x, graph.AxisRange(), every(1, corner/2), every(2, corner%2)))
	}
	return graph.Concatenate(corners, 3)
}

func imageDims(x *graph.Node, multiple int) []int {
	dims := x.Shape().Dimensions
	if len(dims) != 4 || dims[1]%multiple != 0 || dims[2]%multiple != 0 {
		panic(fmt.Errorf("this needs images [height, width, channels] whose sides are multiples of %d, but the inputs are %v", multiple, dims[1:]))
	}
	return dims
}
