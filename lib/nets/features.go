package nets

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
)

// Features is a network for a backbone's features or a table: one hidden layer each way, of 128 ReLUs at width 1.
type Features struct{ Width float64 }

// Encode implements Network.
func (f Features) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	hidden := f.hidden(s, x)
	q := Posterior{S: func(*graph.Node) Head { return LinearHead(s, "s", hidden, sizes.S) }}
	if sizes.V > 0 {
		q.V = LinearHead(s, "v", hidden, sizes.V)
	}
	return q
}

// Decode implements Network.
func (f Features) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	return Reconstruct(s.In("x"), f.hidden(s, z.Joined()), sizes.Spec, false)
}

func (f Features) hidden(s *Scope, x *graph.Node) *graph.Node {
	return ReLU(Dense(s.In("hidden"), x, scaled(128, f.Width)))
}

// standardised is a network that works in standardised units, for a task with Spec.Scaling.
type standardised struct{ Network }

func (n standardised) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	return n.Network.Encode(s, Standardise(x, sizes.Spec), sizes)
}

func (n standardised) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	return Unstandardise(n.Network.Decode(s, z, sizes), sizes.Spec)
}

// Standardise applies a task's Spec.Scaling, if it has one, to [n, size] inputs.
func Standardise(x *graph.Node, spec datasets.Spec) *graph.Node {
	if spec.Scaling == "" {
		return x
	}
	return graph.Div(graph.Sub(x, row(x, spec.InputMean)), row(x, spec.InputStd))
}

// Unstandardise undoes Standardise.
func Unstandardise(x *graph.Node, spec datasets.Spec) *graph.Node {
	if spec.Scaling == "" {
		return x
	}
	return graph.Add(graph.Mul(x, row(x, spec.InputStd)), row(x, spec.InputMean))
}

func row(like *graph.Node, values []float32) *graph.Node {
	return graph.Const(like.Graph(), [][]float32{values})
}
