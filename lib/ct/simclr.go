package ct

import (
	"strings"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

const (
	viewSide    = 16
	projection  = 64
	temperature = 0.2
)

// simCLR is contrastive learning (Chen et al., 2020) on 16×16 views: two augmented views of an image
// must pick each other out of the batch. r ignores whatever the augmentations change.
type simCLR struct{ RepresentationSettings }

func (c simCLR) Encode(s *nets.Scope, x *graph.Node, _ datasets.Spec) dist.Normal {
	return dist.Normal{Mean: c.features(s, c.view(s, x, ""))}
}

func (c simCLR) features(s *nets.Scope, view *graph.Node) *graph.Node {
	hidden := nets.ReLU(nets.BatchNorm(s.In("norm"), nets.Dense(s.In("hidden"), view, c.RepHidden)))
	return nets.BatchNorm(s.In("r_norm"), nets.Dense(s.In("r"), hidden, c.Latent))
}

func (c simCLR) Stages(datasets.Spec) []trainer.Stage {
	return c.stage(func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		views := graph.Concatenate([]*graph.Node{c.view(s, b.X, c.Augment), c.view(s, b.X, c.Augment)}, 0)
		z := nets.Dense(s.In("projection"), nets.ReLU(c.features(s, views)), projection)
		return []trainer.Term{{Name: "contrastive loss", Weight: 1, Value: NTXent(z, temperature)}}
	})
}

// NTXent is SimCLR's loss for each of 2n projections, of which rows i and n + i come from one image.
func NTXent(z *graph.Node, temperature float64) *graph.Node {
	g, rows := z.Graph(), z.Shape().Dim(0)
	z = graph.L2NormalizeWithEpsilon(z, 1e-12, 1)
	similarity := graph.DivScalar(graph.DotGeneral(z, []int{1}, nil, z, []int{1}, nil), temperature)
	others := graph.Sub(similarity, graph.MulScalar(graph.ConvertDType(graph.Diagonal(g, rows), z.DType()), 1e4))
	partner := graph.ModScalar(graph.AddScalar(graph.Iota(g, shapes.Make(dtypes.Int32, rows), 0), rows/2), rows)
	return graph.Neg(dist.Categorical{Logits: others}.LogProb(partner))
}

// view shrinks images to 16×16, with the named augmentations, and takes out each channel's mean:
//
//	crop   zoom each axis by up to 20%, and move by up to 10% of the side
//	color  mix the channels by a random matrix with entries in [0, 1), and add a random colour
//	noise  add N(0, 0.2²) to each value
func (c simCLR) view(s *nets.Scope, x *graph.Node, augmentations string) *graph.Node {
	dims := imageDims(x, 1)
	n, channels := dims[0], dims[3]
	filter := func(side int) *graph.Node {
		if !strings.Contains(augmentations, "crop") {
			return nets.ResizeFilter(x, side, viewSide)
		}
		return nets.TentFilter(side, viewSide, s.Between(0.8, 1.2, n, 1, 1), s.Between(-0.1, 0.1, n, 1, 1))
	}
	x = nets.Resample(x, filter(dims[1]), filter(dims[2]))
	if strings.Contains(augmentations, "color") {
		x = graph.Add(graph.Einsum("ncp,ndc->ndp", x, graph.Square(s.Between(0, 1, n, channels, channels))), s.Between(-1, 1, n, channels, 1))
	}
	if strings.Contains(augmentations, "noise") {
		x = graph.Add(x, graph.MulScalar(s.Normal(x.Shape().Dimensions...), 0.2))
	}
	return graph.Sub(x, graph.ReduceAndKeep(x, graph.ReduceMean, 2))
}
