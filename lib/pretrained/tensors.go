package pretrained

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
	gomlx "github.com/gomlx/gomlx/core/tensors"
	"github.com/nlpodyssey/safetensors"

	"github.com/causalnb/causalnb/internal/mapped"
)

type tensor struct {
	dims   []int
	values []float32
}

type tensors map[string]tensor

func parse(content []byte) (tensors, error) {
	file, err := safetensors.Deserialize(content)
	if err != nil {
		return nil, fmt.Errorf("it is not a whole safetensors file (convert a .pth checkpoint first): %w", err)
	}
	all := tensors{}
	for _, named := range file.Tensors() {
		switch view := named.TensorView; view.DType() {
		case safetensors.F32:
			t := tensor{values: mapped.Floats(view.Data())}
			for _, dim := range view.Shape() {
				t.dims = append(t.dims, int(dim))
			}
			all[named.Name] = t
		case safetensors.F16, safetensors.BF16, safetensors.F64:
			return nil, fmt.Errorf("%s is %s, and weights must be float32", named.Name, view.DType())
		}
	}
	return all, nil
}

func (t tensors) has(name string) bool { return t[name].values != nil }

// around returns the tensors that share a landmark's prefix, such as "module.encoder_q.", without that prefix.
// It passes over MoCo's key encoder.
func (t tensors) around(landmark string) tensors {
	for _, name := range slices.Sorted(maps.Keys(t)) {
		prefix, found := strings.CutSuffix(name, landmark)
		if !found || strings.Contains(prefix, "encoder_k") {
			continue
		}
		trunk := tensors{}
		for name, value := range t {
			if rest, ok := strings.CutPrefix(name, prefix); ok {
				trunk[rest] = value
			}
		}
		return trunk
	}
	return nil
}

// A network is a model's tensors within one graph.
type network struct {
	tensors
	graph     *graph.Graph
	trainable Weights
}

func (n network) get(name string) tensor {
	if !n.has(name) {
		panic(fmt.Errorf("the backbone has no tensor %s", name))
	}
	return n.tensors[name]
}

func (n network) constant(t tensor) *graph.Node {
	return graph.ConstTensor(n.graph, gomlx.FromFlatDataAndDimensions(t.values, t.dims...))
}

func (n network) weight(name string) *graph.Node {
	t := n.get(name)
	if n.trainable == nil {
		return n.constant(t)
	}
	return n.trainable(name, t.values, t.dims...)
}

// convolve is PyTorch's Conv2d, over [n, channels, height, width].
func convolve(x, kernel *graph.Node, stride, padding int) *graph.Node {
	return graph.Convolve(x, kernel).AxesConfig(graph.ConvolveAxesConfig{
		InputChannels: 1, InputSpatial: []int{2, 3}, KernelInputChannels: 1, KernelSpatial: []int{2, 3}, OutputChannels: 1, OutputSpatial: []int{2, 3},
	}).Strides(stride).PaddingPerDim([][2]int{{padding, padding}, {padding, padding}}).Done()
}
