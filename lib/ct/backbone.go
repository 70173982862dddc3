package ct

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// features takes the input, such as a frozen backbone's features, as r.
type features struct{}

func (features) Stages(datasets.Spec) []trainer.Stage { return nil }

func (features) Encode(_ *nets.Scope, x *graph.Node, spec datasets.Spec) dist.Normal {
	return dist.Normal{Mean: nets.Standardise(nets.Flatten(x), spec)}
}

// fineTuned is the paper's representation for Waterbirds: a backbone that has been trained on the labels.
type fineTuned struct{ RepresentationSettings }

func (fineTuned) Encode(s *nets.Scope, x *graph.Node, spec datasets.Spec) dist.Normal {
	return dist.Normal{Mean: nets.BatchNorm(s.In("norm"), nets.TunedBackbone(s, x, spec))}
}

func (f fineTuned) Stages(spec datasets.Spec) []trainer.Stage {
	stages := f.stage(func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		label := nets.LabelHead(s.In("label"), f.Encode(s, b.X, spec).Mean, spec)
		return []trainer.Term{{Name: "backbone's label loss", Weight: 1, Value: graph.Neg(label.LogProb(b.Y))}}
	})
	stages[0].Recipe.BackboneShare = trainer.FineTuningRecipe().BackboneShare
	return stages
}
