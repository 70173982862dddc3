package pretrained

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/ml/layers/activation"
	"github.com/gomlx/gomlx/ml/nn"
)

func (m *Model) becomeDINOv2(trunk tensors, heads int) error {
	if !trunk.has("encoder.layer.0.mlp.fc1.weight") || trunk.has("embeddings.register_tokens") {
		return errors.New("DINOv2 with registers or SwiGLU layers is not supported")
	}
	m.tensors, m.Width = trunk, len(trunk["embeddings.cls_token"].values)
	m.body = func(n network, x *graph.Node) Output { return dinoV2(n, x, cmp.Or(heads, m.Width/64)) }
	return nil
}

// dinoV2's features are its class token, after the last layer norm. Its maps are what the last attention reads.
func dinoV2(n network, x *graph.Node, heads int) Output {
	x, side := n.embed(x)
	var read *graph.Node
	layer := func(i int) string { return fmt.Sprintf("encoder.layer.%d.", i) }
	for i := 0; n.has(layer(i) + "norm1.weight"); i++ {
		at := layer(i)
		read = n.layerNorm(x, at+"norm1")
		asking := read
		if !n.has(layer(i+1) + "norm1.weight") { // Only the class token goes on.
			x, asking = graph.SliceAxis(x, 1, graph.AxisElem(0)), graph.SliceAxis(read, 1, graph.AxisElem(0))
		}
		x = graph.Add(x, n.scaledLinear(n.attend(asking, read, at+"attention.attention.", heads), at+"attention.output.dense", at+"layer_scale1"))
		hidden := n.linear(n.layerNorm(x, at+"norm2"), at+"mlp.fc1", activation.TypeGelu)
		x = graph.Add(x, n.scaledLinear(hidden, at+"mlp.fc2", at+"layer_scale2"))
	}
	return Output{graph.Squeeze(n.layerNorm(x, "layernorm"), 1), Maps{read, func(tokens *graph.Node) *graph.Node {
		return graph.Reshape(graph.SliceAxis(tokens, 1, graph.AxisRangeToEnd(1)), tokens.Shape().Dim(0), side, side, -1)
	}}}
}

// embed returns the class token and one token for each patch, and the number of patches a side.
func (n network) embed(x *graph.Node) (tokens *graph.Node, side int) {
	const at = "embeddings.patch_embeddings.projection"
	kernel := n.weight(at + ".weight")
	count, width, patch := x.Shape().Dim(0), kernel.Shape().Dim(0), kernel.Shape().Dim(2)
	side = x.Shape().Dim(1) / patch
	x = graph.Reshape(graph.TransposeAllAxes(graph.Reshape(x, count, side, patch, side, patch, 3), 0, 1, 3, 5, 2, 4), count, side*side, -1)
	x = nn.Dense(x, graph.Reshape(kernel, width, -1), n.weight(at+".bias"), compute.DenseLayoutOutputsInput)

	positions := n.weight("embeddings.position_embeddings")
	stored := int(math.Sqrt(float64(positions.Shape().Dim(1))))
	resize := graph.Const(n.graph, bicubic(stored, side))
	grid := graph.Reshape(graph.SliceAxis(positions, 1, graph.AxisRangeToEnd(1)), stored, stored, width)
	grid = graph.Einsum("xb,ybc->yxc", resize, graph.Einsum("ya,abc->ybc", resize, grid))
	class := graph.Add(n.weight("embeddings.cls_token"), graph.SliceAxis(positions, 1, graph.AxisElem(0)))
	return graph.Concatenate([]*graph.Node{graph.BroadcastToDims(class, count, 1, width), graph.Add(x, graph.Reshape(grid, 1, -1, width))}, 1), side
}

// bicubic is the [to, from] matrix of PyTorch's bicubic interpolation, with no antialiasing.
func bicubic(from, to int) [][]float32 {
	const a = -0.75
	matrix := make([][]float32, to)
	for i := range matrix {
		matrix[i] = make([]float32, from)
		centre := (float64(i)+0.5)*float64(from)/float64(to) - 0.5
		for j := int(math.Floor(centre)) - 1; j <= int(math.Floor(centre))+2; j++ {
			d := math.Abs(centre - float64(j))
			weight := a * (((d-5)*d+8)*d - 4)
			if d <= 1 {
				weight = ((a+2)*d-(a+3))*d*d + 1
			}
			matrix[i][min(max(j, 0), from-1)] += float32(weight)
		}
	}
	return matrix
}

func (n network) attend(asking, read *graph.Node, at string, heads int) *graph.Node {
	project := func(x *graph.Node, name string) *graph.Node {
		return graph.Reshape(n.linear(x, at+name), x.Shape().Dim(0), x.Shape().Dim(1), heads, -1)
	}
	mixed := nn.FusedScaledDotProductAttention(project(asking, "query"), project(read, "key"), project(read, "value"), compute.AttentionAxesLayoutBSHD)
	return graph.ReshapeLike(mixed, asking)
}

func (n network) linear(x *graph.Node, at string, then ...activation.Type) *graph.Node {
	return nn.Dense(x, n.weight(at+".weight"), n.weight(at+".bias"), compute.DenseLayoutOutputsInput, then...)
}

// scaledLinear folds a layer scale into the layer before it.
func (n network) scaledLinear(x *graph.Node, at, scaleAt string) *graph.Node {
	scale := n.weight(scaleAt + ".lambda1")
	return nn.Dense(x, graph.Mul(n.weight(at+".weight"), graph.ExpandAxes(scale, 1)), graph.Mul(n.weight(at+".bias"), scale), compute.DenseLayoutOutputsInput)
}

func (n network) layerNorm(x *graph.Node, at string) *graph.Node {
	return nn.LayerNorm(x, []int{x.Rank() - 1}, 1e-6, n.weight(at+".weight"), n.weight(at+".bias"), nil)
}
