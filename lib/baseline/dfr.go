package baseline

import (
	"errors"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// DFRSettings is deep feature reweighting (Kirichenko et al., 2023). After ERM it refits a sparse last layer
// on group-balanced subsamples of the validation split, and averages the fits.
// Its validation score is therefore optimistic.
type DFRSettings struct {
	Settings
	// Fits is the number of subsamples. All are fitted at once, in RefitSteps steps from the rate RefitRate.
	Fits       int     `json:"fits"`
	RefitSteps int     `json:"refit_steps"`
	RefitRate  float64 `json:"refit_lr"`
	// L1 is the penalty on the weights, which act on standardised features.
	L1 float64 `json:"l1"`
}

// DFR needs classes, and a validation split with group labels.
func DFR(options ...func(*DFRSettings)) DFRSettings {
	return configure(DFRSettings{Settings: ERM(), Fits: 20, RefitSteps: 200, RefitRate: 0.05, L1: 1e-3}, options)
}

// Name implements trainer.Method.
func (DFRSettings) Name() string { return "dfr" }

// Search gives the ranges for random search.
func (c DFRSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "l1", Low: 1e-4, High: 0.1})
}

// Build implements trainer.Method.
func (c DFRSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	const rowsPerFit, scalingRows = 16, 2048
	model, err := c.Settings.Build(spec)
	net, _ := c.classifier(spec)
	scaling, refit := trainer.Adam(1, trainer.Steps(1)), trainer.Adam(c.RefitRate, trainer.Steps(c.RefitSteps))
	scaling.Batch, refit.Batch = scalingRows, c.Fits*rowsPerFit
	model.Stages = append(model.Stages,
		trainer.Stage{Recipe: scaling, Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
			c.layers(s, spec).fitScaling(net.features(s.Frozen(), b.X))
			return nil
		}},
		trainer.Stage{Recipe: refit, OnValidation: true, Balance: trainer.ByGroup, Subsamples: c.Fits, Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
			l := c.layers(s, spec)
			return RefitTerms(l.standardise(net.features(s.Frozen(), b.X)), b.Y, l.weights, l.bias, c.L1)
		}})
	model.Predict = func(s *nets.Scope, x *graph.Node) *graph.Node {
		l := c.layers(s, spec)
		return graph.Softmax(graph.Add(graph.MatMul(l.standardise(net.features(s, x)), graph.ReduceMean(l.weights, 0)), graph.ReduceMean(l.bias, 0)))
	}
	return model, errors.Join(err, needsClasses(spec), within("fits", c.Fits, 1, 256), within("refit_steps", c.RefitSteps, 1, 1e9),
		within("refit_lr", c.RefitRate, 1e-9, 1e3), checkWeight("l1", c.L1))
}

// RefitTerms is the loss of several linear classifiers, each on its own block of rows: the mean cross-entropy, and l1
// times the mean of their weights' 1-norms. weights is [fits, d, classes] and bias [fits, 1, classes].
func RefitTerms(h, y, weights, bias *graph.Node, l1 float64) []trainer.Term {
	fits := weights.Shape().Dim(0)
	logits := graph.Add(graph.Einsum("fnd,fdc->fnc", graph.Reshape(h, fits, -1, h.Shape().Dim(1)), weights), bias)
	return []trainer.Term{
		{Name: "refit loss", Weight: 1, Value: graph.Neg(dist.Categorical{Logits: graph.Reshape(logits, h.Shape().Dim(0), -1)}.LogProb(y))},
		{Name: "1-norm", Weight: l1, Value: graph.ReduceSum(graph.Abs(weights), 1, 2)},
	}
}

type lastLayers struct {
	mean, std     *nets.Variable
	weights, bias *graph.Node
}

func (c DFRSettings) layers(s *nets.Scope, spec datasets.Spec) lastLayers {
	s = s.In("refit")
	return lastLayers{
		s.State("mean", nets.Constant(0), 1, c.DimS), s.State("std", nets.Constant(1), 1, c.DimS),
		s.Param("weights", nets.Constant(0), c.Fits, c.DimS, len(spec.Classes)), s.Param("bias", nets.Constant(0), c.Fits, 1, len(spec.Classes)),
	}
}

func (l lastLayers) fitScaling(h *graph.Node) {
	l.mean.Set(graph.ReduceAndKeep(h, graph.ReduceMean, 0))
	l.std.Set(graph.Sqrt(graph.AddScalar(graph.ReduceAndKeep(graph.Square(graph.Sub(h, l.mean.Value())), graph.ReduceMean, 0), 1e-8)))
}

func (l lastLayers) standardise(h *graph.Node) *graph.Node {
	return graph.Div(graph.Sub(h, l.mean.Value()), l.std.Value())
}
