package nets

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/dist"
)

// MLP is the CSG paper's network for Shifted-MNIST, with a sigmoid after every layer. At width 1:
//
//	encoder  x → 400 → [v, 100] → s
//	decoder  [v, s → 100] → 400 → x
//
// With no v, the branch beside it has 200 units.
type MLP struct {
	Width float64
	// Centering hands each sigmoid's output h to the next layer as 2h − 1, and starts the decoder dark.
	// The network can compute the same functions, and learns them in fewer steps.
	Centering bool
}

// Encode implements Network.
func (m MLP) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	hidden := graph.Sigmoid(Dense(s.In("hidden"), x, scaled(400, m.Width)))
	side := m.layer(s.In("side"), hidden, m.sideUnits(sizes))
	q := Posterior{S: func(v *graph.Node) Head {
		both := beside(v, side)
		return Head{m.layer(s.In("s"), both, sizes.S), func() *graph.Node {
			return Deviations(s.In("s_std"), ReLU(BatchNorm(s.In("s_norm"), both)), sizes.S)
		}}
	}}
	if sizes.V > 0 {
		q.V = Head{m.layer(s.In("v"), hidden, sizes.V), func() *graph.Node { return Deviations(s.In("v_std"), hidden, sizes.V) }}
	}
	return q
}

// Decode implements Network.
func (m MLP) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	side := m.layer(s.In("side"), z.S, m.sideUnits(sizes))
	hidden := m.layer(s.In("hidden"), beside(z.V, side), scaled(400, m.Width))
	return Reconstruct(s.In("x"), m.centered(hidden), sizes.Spec, m.Centering)
}

func (m MLP) sideUnits(sizes Sizes) int {
	if sizes.V == 0 {
		return scaled(200, m.Width)
	}
	return scaled(100, m.Width)
}

// layer takes the outputs of sigmoids to the outputs of sigmoids.
func (m MLP) layer(s *Scope, h *graph.Node, outputs int) *graph.Node {
	return graph.Sigmoid(Dense(s, m.centered(h), outputs))
}

func (m MLP) centered(h *graph.Node) *graph.Node {
	if !m.Centering {
		return h
	}
	return graph.SubScalar(graph.MulScalar(h, 2), 1)
}
