package baseline

import (
	"math"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// RSCSettings is representation self-challenging (Huang et al., 2020), which mutes the features that the
// classifier leans on most, so that it must learn others.
type RSCSettings struct {
	Settings
	// DropFeatures is the share of h that is muted, in the share DropRows of a batch.
	DropFeatures float64 `json:"drop_features"`
	DropRows     float64 `json:"drop_rows"`
}

// RSC needs classes.
func RSC(options ...func(*RSCSettings)) RSCSettings {
	return configure(RSCSettings{Settings: ERM(), DropFeatures: 1.0 / 3, DropRows: 1.0 / 3}, options)
}

// Name implements trainer.Method.
func (RSCSettings) Name() string { return "rsc" }

// Search gives the ranges for random search.
func (c RSCSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "drop_features", Low: 0.05, High: 0.5}, trainer.Range{Setting: "drop_rows", Low: 0.05, High: 0.5})
}

// Build implements trainer.Method.
func (c RSCSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		challenged := c.Challenge(net.features(s, b.X), b.Y, func(h *graph.Node) *graph.Node { return net.logits(s, h) })
		return []trainer.Term{net.labelLoss(s, challenged, b.Y)}
	}, within("drop_features", c.DropFeatures, 0, 1), within("drop_rows", c.DropRows, 0, 1), needsClasses(spec))
}

// Challenge zeroes the features with the largest gradient of the true class's logit, in the rows whose
// true-class probability falls most by that.
func (c RSCSettings) Challenge(h, y *graph.Node, head func(h *graph.Node) *graph.Node) *graph.Node {
	fixed := graph.Identity(graph.StopGradient(h))
	logits := head(fixed)
	if logits.Shape().Dim(1) == 2 { // The head for two classes holds its first logit at 0, which has no gradient.
		logits = graph.Sub(logits, graph.ReduceAndKeep(logits, graph.ReduceMean, 1))
	}
	slopes := autodiff.Gradient(graph.ReduceAllSum(graph.Mul(logits, oneHot(y, logits.Shape().Dim(1), h))), fixed)[0]
	muted := largest(slopes, c.DropFeatures)
	truth := func(logits *graph.Node) *graph.Node { return graph.Exp(dist.Categorical{Logits: logits}.LogProb(y)) }
	fall := graph.Sub(truth(logits), truth(head(graph.Mul(fixed, graph.OneMinus(muted)))))
	return graph.Mul(h, graph.OneMinus(graph.Mul(muted, graph.ExpandAxes(largest(fall, c.DropRows), 1))))
}

// largest marks a share of the values along the last axis with 1. Values that tie at the limit are not marked.
func largest(x *graph.Node, share float64) *graph.Node {
	const mostPairs = 512 // Up to here, comparing every pair is faster than the Go backend's sort.
	x, axis := graph.StopGradient(x), x.Rank()-1
	count := int(math.Round(share * float64(x.Shape().Dim(axis))))
	if count == x.Shape().Dim(axis) {
		return graph.StopGradient(graph.OnesLike(x))
	}
	if x.Shape().Dim(axis) > mostPairs {
		return indicator(graph.GreaterThan(x, graph.SliceAxis(graph.Sort(x, axis, false), axis, graph.AxisElem(count))), x)
	}
	atLeast := graph.ReduceSum(indicator(graph.GreaterOrEqual(graph.ExpandAxes(x, axis), graph.ExpandAxes(x, axis+1)), x), axis+1)
	return indicator(graph.LessOrEqual(atLeast, graph.Scalar(x.Graph(), x.DType(), count)), x)
}
