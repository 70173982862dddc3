package nets

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/dist"
)

// Plain is a network for vectors, with unbounded latents. Each half is a linear map plus a hidden layer
// of 64 tanh units at width 1, so it is smooth and starts out nearly linear.
type Plain struct{ Width float64 }

// Encode implements Network.
func (p Plain) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	features := p.features(s, Flatten(x))
	q := Posterior{S: func(v *graph.Node) Head { return LinearHead(s, "s", beside(v, features), sizes.S) }}
	if sizes.V > 0 {
		q.V = LinearHead(s, "v", features, sizes.V)
	}
	return q
}

// Decode implements Network.
func (p Plain) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	return Reconstruct(s.In("x"), p.features(s, z.Joined()), sizes.Spec, true)
}

func (p Plain) features(s *Scope, x *graph.Node) *graph.Node {
	return beside(x, graph.Tanh(Dense(s.In("hidden"), x, scaled(64, p.Width))))
}
