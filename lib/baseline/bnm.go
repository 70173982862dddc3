package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// BNMSettings is batch nuclear-norm maximisation (Cui et al., 2020), which makes the predictions for
// a batch of target inputs both sure and varied.
type BNMSettings struct {
	Settings
	// Weight multiplies the mean singular value.
	Weight float64 `json:"weight"`
}

// BNM needs classes and unlabelled target inputs.
func BNM(options ...func(*BNMSettings)) BNMSettings {
	return configure(BNMSettings{Settings: warmERM(), Weight: 1}, options)
}

// Name implements trainer.Method.
func (BNMSettings) Name() string { return "bnm" }

// Search gives the ranges for random search.
func (c BNMSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.01, High: 3})
}

// Build implements trainer.Method.
func (c BNMSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{NeedsTarget: true}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		source, target := net.bothFeatures(s, b)
		mean := graph.DivScalar(NuclearNorm(graph.Softmax(net.logits(s, target))), min(c.Batch, len(spec.Classes)))
		return []trainer.Term{net.labelLoss(s, source, b.Y), {Name: "mean singular value", Weight: -c.Weight, Value: mean}}
	}, checkWeight("weight", c.Weight), needsClasses(spec))
}

// NuclearNorm is the sum of a matrix's singular values. For P = UΣVᵀ it is ⟨Q, P⟩ with Q = UVᵀ, which is also its
// gradient. Q comes from the Newton–Schulz iteration, which resolves singular values down to 1e-4 of ‖P‖.
func NuclearNorm(p *graph.Node) *graph.Node {
	const iterations = 28
	if p.Shape().Dim(0) < p.Shape().Dim(1) {
		p = graph.Transpose(p, 0, 1)
	}
	q := graph.StopGradient(p)
	q = graph.Div(q, graph.Sqrt(graph.ReduceAllSum(graph.Square(q))))
	q = dist.Repeat(iterations, func(_ *graph.Node, q ...*graph.Node) []*graph.Node {
		return []*graph.Node{graph.Sub(graph.MulScalar(q[0], 1.5), graph.MatMul(q[0], graph.MulScalar(inner(q[0], q[0]), 0.5)))}
	}, q)[0]
	return graph.ReduceAllSum(graph.Mul(graph.StopGradient(q), p))
}
