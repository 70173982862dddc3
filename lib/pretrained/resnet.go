package pretrained

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors/images"
	"github.com/gomlx/gomlx/ml/layers/activation"
)

var plainBlock = regexp.MustCompile(`^layer[1-4]\.\d+\.(conv[1-3]|bn[1-3]|downsample\.[01])\.\w+$`)

// becomeResNet reads the depth, the width and the kind of block from the tensors.
func (m *Model) becomeResNet(trunk tensors) error {
	for name := range trunk {
		if strings.HasPrefix(name, "layer") && !plainBlock.MatchString(name) {
			return fmt.Errorf("it has %s, which is no part of a plain or wide ResNet", name)
		}
	}
	if m.Width = len(trunk["layer4.0.downsample.1.bias"].values); m.Width == 0 || !trunk.has("conv1.weight") {
		return errors.New("it lacks the stem or the four stages of a plain or wide ResNet")
	}
	m.tensors, m.body = trunk, resNet
	return nil
}

func resNet(n network, x *graph.Node) Output {
	x = activation.Relu(n.convNorm(graph.TransposeAllAxes(x, 0, 3, 1, 2), "conv1", "bn1", 2))
	x = graph.MaxPool(x).ChannelsAxis(images.ChannelsFirst).Window(3).Strides(2).PaddingPerDim([][2]int{{1, 1}, {1, 1}}).Done()
	for stage := 1; stage <= 4; stage++ {
		stride := min(stage, 2)
		for block := 0; n.has(fmt.Sprintf("layer%d.%d.conv1.weight", stage, block)); block++ {
			x, stride = n.residualBlock(x, fmt.Sprintf("layer%d.%d.", stage, block), stride), 1
		}
	}
	return Output{graph.ReduceMean(x, 2, 3), Maps{x, func(x *graph.Node) *graph.Node { return graph.TransposeAllAxes(x, 0, 2, 3, 1) }}}
}

// residualBlock takes its stride in its first 3×3 convolution.
func (n network) residualBlock(x *graph.Node, at string, stride int) *graph.Node {
	shortcut, strides := x, []int{stride, 1}
	if n.has(at + "conv3.weight") {
		strides = []int{1, stride, 1}
	}
	if n.has(at + "downsample.0.weight") {
		shortcut = n.convNorm(x, at+"downsample.0", at+"downsample.1", stride)
	}
	for i, stride := range strides {
		if x = n.convNorm(x, fmt.Sprint(at, "conv", i+1), fmt.Sprint(at, "bn", i+1), stride); i == len(strides)-1 {
			x = graph.Add(x, shortcut)
		}
		x = activation.Relu(x)
	}
	return x
}

// convNorm folds a batch norm into the convolution before it.
func (n network) convNorm(x *graph.Node, conv, norm string, stride int) *graph.Node {
	const epsilon = 1e-5
	scale := graph.Mul(n.weight(norm+".weight"), graph.Rsqrt(graph.AddScalar(n.constant(n.get(norm+".running_var")), epsilon)))
	offset := graph.Sub(n.weight(norm+".bias"), graph.Mul(scale, n.constant(n.get(norm+".running_mean"))))
	kernel := graph.Mul(n.weight(conv+".weight"), graph.Reshape(scale, -1, 1, 1, 1))
	return graph.Add(convolve(x, kernel, stride, kernel.Shape().Dim(2)/2), graph.Reshape(offset, 1, -1, 1, 1))
}
