package baseline

import (
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// CNBBSettings is the network with batch balancing (He et al., 2021). It weighs a batch's examples so that each
// feature, read as a treatment, is independent of the others.
type CNBBSettings struct {
	Settings
	// The weights take BalanceSteps projected gradient steps at BalanceRate, under a penalty of BalanceL2·‖w‖².
	BalanceSteps int     `json:"balance_steps"`
	BalanceRate  float64 `json:"balance_lr"`
	BalanceL2    float64 `json:"balance_l2"`
	// Quantization rewards features that are far from 0.5.
	Quantization float64 `json:"quantization"`
}

// CNBB needs nothing beyond labelled examples.
func CNBB(options ...func(*CNBBSettings)) CNBBSettings {
	return configure(CNBBSettings{Settings: ERM(), BalanceSteps: 4, BalanceRate: 1e-3, BalanceL2: 1e-4, Quantization: 3e-6}, options)
}

// Name implements trainer.Method.
func (CNBBSettings) Name() string { return "cnbb" }

// Search gives the ranges for random search.
func (c CNBBSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "balance_lr", Low: 1e-5, High: 1e-2}, trainer.Range{Setting: "quantization", Low: 1e-7, High: 1e-4})
}

// Build implements trainer.Method.
func (c CNBBSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		h := net.features(s, b.X)
		loss := net.labelLoss(s, h, b.Y)
		loss.Value = graph.ReduceAllSum(graph.Mul(loss.Value, c.Weights(h)))
		return []trainer.Term{loss, {Name: "quantization", Weight: -c.Quantization, Value: graph.ReduceAllSum(graph.Square(graph.SubScalar(h, 0.5)))}}
	}, within("balance_steps", c.BalanceSteps, 0, 100), checkWeight("balance_lr", c.BalanceRate), checkWeight("balance_l2", c.BalanceL2), checkWeight("quantization", c.Quantization))
}

// Weights returns [n] weights for [n, d] features. They start equal, stay non-negative, sum to 1 and take no gradient.
func (c CNBBSettings) Weights(h *graph.Node) *graph.Node {
	h = graph.StopGradient(h)
	n := h.Shape().Dim(0)
	w := graph.BroadcastToDims(graph.Scalar(h.Graph(), h.DType(), 1/float64(n)), n)
	for range c.BalanceSteps {
		w = graph.Identity(w)
		slope := autodiff.Gradient(graph.Add(Imbalance(h, w), graph.MulScalar(graph.ReduceAllSum(graph.Square(w)), c.BalanceL2)), w)[0]
		w = graph.MaxScalar(graph.Sub(w, graph.MulScalar(graph.Sub(slope, graph.ReduceAllMean(slope)), c.BalanceRate)), 0)
		w = graph.Div(w, graph.ReduceAllSum(w))
	}
	return graph.StopGradient(w)
}

// Imbalance sums, over features j, the squared distance between the other features' weighted means in the rows where
// h_j > 0.5 and in the rest. A feature with no weight on one side adds nothing.
func Imbalance(h, w *graph.Node) *graph.Node {
	const leastMass = 1e-6
	treated := indicator(graph.GreaterThan(h, graph.Scalar(h.Graph(), h.DType(), 0.5)), h)
	counted := graph.OneMinus(indicator(graph.Diagonal(h.Graph(), h.Shape().Dim(1)), h))
	means := func(side *graph.Node) *graph.Node { // [treatment, feature]
		weights := graph.Mul(side, graph.ExpandAxes(w, 1))
		mass := graph.ExpandAxes(graph.ReduceSum(weights, 0), 1)
		counted = graph.Mul(counted, indicator(graph.GreaterThan(mass, graph.Scalar(h.Graph(), h.DType(), leastMass)), h))
		return graph.Div(inner(weights, h), graph.MaxScalar(mass, leastMass))
	}
	gap := graph.Sub(means(treated), means(graph.OneMinus(treated)))
	return graph.ReduceAllSum(graph.Mul(graph.Square(gap), counted))
}
