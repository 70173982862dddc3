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
type MLP struct{ Width float64; A Architecture }

// Encode implements Network.
func (m MLP) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	if s.Training() && m.A.Noise > 0 { x = graph.Add(x, graph.MulScalar(s.Normal(x.Shape().Dimensions...), m.A.Noise)) }
	if s.Training() && m.A.Drop > 0 { x = graph.Mul(x, graph.MulScalar(graph.NonNegativeIndicator(graph.SubScalar(s.Uniform(x.Shape().Dimensions...), m.A.Drop)), 1/(1-m.A.Drop))) }
	hidden := graph.Sigmoid(Dense(s.In("hidden"), x, scaled(400, m.Width)))
	side := m.sigmoidLayer(s.In("side"), hidden, m.sideUnits(sizes))
	q := Posterior{S: func(v *graph.Node) Head {
		both := beside(v, side)
		return Head{m.sigmoidLayer(s.In("s"), both, sizes.S), func() *graph.Node {
			return Deviations(s.In("s_std"), ReLU(BatchNorm(s.In("s_norm"), both)), sizes.S)
		}}
	}}
	if sizes.V > 0 {
		q.V = Head{m.sigmoidLayer(s.In("v"), hidden, sizes.V), func() *graph.Node { return Deviations(s.In("v_std"), hidden, sizes.V) }}
	}
	return q
}

// Decode implements Network.
func (m MLP) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	side := m.sigmoidLayer(s.In("side"), z.S, m.sideUnits(sizes))
	hidden := m.sigmoidLayer(s.In("hidden"), beside(z.V, side), scaled(400, m.Width))
	if m.A.Cen > 0 { return graph.Sigmoid(graph.AddScalar(Dense(s.In("x"), graph.MulScalar(graph.SubScalar(hidden, 0.5), m.A.Cen), sizes.Size()), -2)) }
	return reconstruct(s.In("x"), hidden, sizes.Spec)
}

func (m MLP) sideUnits(sizes Sizes) int {
	if sizes.V == 0 {
		return scaled(200, m.Width)
	}
	return scaled(100, m.Width)
}

func (m MLP) sigmoidLayer(s *Scope, x *graph.Node, outputs int) *graph.Node {
	if m.A.Cen > 0 { x = graph.MulScalar(graph.SubScalar(x, 0.5), m.A.Cen) }
	return graph.Sigmoid(Dense(s, x, outputs))
}
