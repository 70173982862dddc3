package nets

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// Conv is a small network whose s cannot see where in the image a shape is. At width 1, with ReLUs:
//
//	s        16 filters of 5×5 at stride 2 → 32 of 3×3 → the maximum over positions → s
//	v        x → 64 → v
//	decoder  [s, v] → 128 → x
//
// The image is padded, so that a stroke at its edge gives the same features as one in the middle.
// Without that, the features that go missing give the position away.
type Conv struct{ Width float64 }

// Encode implements Network.
func (c Conv) Encode(s *Scope, x *graph.Node, sizes Sizes) Posterior {
	maps := ReLU(Convolution(s.In("conv1"), x, scaled(16, c.Width), 5, 2, 4))
	maps = Convolution(s.In("conv2"), maps, scaled(32, c.Width), 3, 1, 0)
	s.MarkMaps(pretrained.Maps{Node: maps})
	pooled := ReLU(graph.ReduceMax(graph.Reshape(maps, x.Shape().Dim(0), -1, maps.Shape().Dim(3)), 1))
	q := Posterior{S: func(*graph.Node) Head { return LinearHead(s, "s", pooled, sizes.S) }}
	if sizes.V > 0 {
		q.V = LinearHead(s, "v", ReLU(Dense(s.In("hidden"), x, scaled(64, c.Width))), sizes.V)
	}
	return q
}

// Decode implements Network.
func (c Conv) Decode(s *Scope, z dist.Latent, sizes Sizes) *graph.Node {
	return Reconstruct(s.In("x"), ReLU(Dense(s.In("hidden"), z.Joined(), scaled(128, c.Width))), sizes.Spec, true)
}

// LinearHead is a Head with one layer for the mean and one for the deviations.
func LinearHead(s *Scope, name string, features *graph.Node, outputs int) Head {
	return Head{Dense(s.In(name), features, outputs), func() *graph.Node { return Deviations(s.In(name+"_std"), features, outputs) }}
}
