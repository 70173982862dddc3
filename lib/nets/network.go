package nets

import (
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/dist"
)

// A Network is an encoder and a decoder. CSG uses both. A baseline uses the encoder's mean of s as its
// features, so that the two are compared on one network.
type Network interface {
	// Encode maps [n, shape...] inputs to q(s, v|x).
	Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior
	// Decode returns the mean of p(x|s, v), with n rows of sizes.Size() values.
	Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node
}

// Sizes tells a Network of the task and the latent dimensions. V is 0 in a model with no v.
type Sizes struct {
	datasets.Spec
	S, V int
}

// Posterior is q(s, v|x) = q(v|x) q(s|v, x).
type Posterior struct {
	// V is q(v|x). It is left empty in a model with no v.
	V Head
	// S gives q(s|v, x). With several particles, v stacks one [n, dv] block for each: line other
	// features up with dist.Tile. An s that ignores v may keep n rows.
	S func(v *graph.Node) Head
}

// Mean returns the latent at the mean of each factor.
func (q Posterior) Mean() dist.Latent { return dist.Latent{S: q.S(q.V.Mean).Mean, V: q.V.Mean} }

// A Head is a Gaussian with independent coordinates. Its deviations are built only if they are used.
type Head struct {
	Mean *graph.Node
	Std  func() *graph.Node
}

// Architecture is the part of a method's settings that chooses its network.
type Architecture struct {
	// Net is "mlp", "conv", "plain", "features" or "finetune".
	Net  string `json:"net"`
	DimS int    `json:"dim_s"`
	DimV int    `json:"dim_v"`
	// Width multiplies the sizes of the hidden layers.
	Width float64 `json:"width"`
	// Centering is the MLP's field of that name.
	Centering bool `json:"centering"`
	// Network, if set, is used in place of Net.
	Network Network `json:"-"`
}

// maxWidth and maxLatent keep a mistyped setting from exhausting memory.
const (
	maxWidth  = 32
	maxLatent = 4096
)

// Build returns the network and its sizes for a task.
func (a Architecture) Build(spec datasets.Spec) (Network, Sizes, error) {
	sizes := Sizes{spec, a.DimS, a.DimV}
	if a.DimS < 1 || a.DimV < 0 || max(a.DimS, a.DimV) > maxLatent {
		return nil, sizes, fmt.Errorf("dim_s must be from 1 and dim_v from 0, up to %d, but they are %d and %d", maxLatent, a.DimS, a.DimV)
	}
	network, err := a.network(spec)
	if spec.Scaling != "" {
		network = standardised{network}
	}
	return network, sizes, err
}

func (a Architecture) network(spec datasets.Spec) (Network, error) {
	switch {
	case a.Network != nil:
		return a.Network, nil
	case !(a.Width > 0 && a.Width <= maxWidth):
		return nil, fmt.Errorf("width must be above 0 and at most %d, but it is %v", maxWidth, a.Width)
	case spec.FineTunes() != (a.Net == "finetune"):
		return nil, errors.New("net=finetune, which in Go is the option FineTune, goes with a task from backbone.FineTune or --finetune, and with no other")
	}
	known := map[string]Network{"mlp": MLP{a.Width, a.Centering}, "conv": Conv{a.Width}, "plain": Plain{a.Width}, "features": Features{a.Width}, "finetune": FineTuned{a.Width}}
	return known[a.Net], choice.Check("net", a.Net, "mlp", "conv", "plain", "features", "finetune")
}

// Deviations is a layer of positive outputs, which start near softplus(0) ≈ 0.69.
func Deviations(s *Scope, features *graph.Node, outputs int) *graph.Node {
	const floor = 1e-6 // Keeps log q finite where the softplus underflows.
	return graph.AddScalar(graph.Softplus(DenseFrom(s, features, outputs, Gaussian(0.01), Constant(0))), floor)
}

// Reconstruct is a decoder's last layer. Pixels are squashed to their range, and may start near black.
func Reconstruct(s *Scope, features *graph.Node, spec datasets.Spec, startDark bool) *graph.Node {
	weights := FanIn(features.Shape().Dim(1))
	bias := weights
	if spec.Pixels && startDark {
		bias = Constant(-2)
	}
	x := DenseFrom(s, features, spec.Size(), weights, bias)
	if spec.Pixels {
		if x = graph.Sigmoid(x); spec.Black != 0 {
			x = graph.AddScalar(graph.MulScalar(x, 1-spec.Black), spec.Black)
		}
	}
	return x
}

func scaled(units int, width float64) int { return max(1, int(float64(units)*width)) }

// beside joins two matrices side by side. The first may be nil.
func beside(left, right *graph.Node) *graph.Node {
	if left == nil {
		return right
	}
	return graph.Concatenate([]*graph.Node{left, dist.Tile(right, left.Shape().Dim(0))}, 1)
}
