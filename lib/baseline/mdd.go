package baseline

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// MDDSettings is margin disparity discrepancy (Zhang et al., 2019). A second head learns to agree with the first
// on the source and to disagree on the target, and through a reversed gradient the encoder learns to stop it.
type MDDSettings struct {
	Settings
	// Weight multiplies the disparity, and Margin its source part.
	Weight float64 `json:"weight"`
	Margin float64 `json:"margin"`
}

// MDD needs classes and unlabelled target inputs.
func MDD(options ...func(*MDDSettings)) MDDSettings {
	return configure(MDDSettings{Settings: warmERM(), Weight: 1, Margin: 4}, options)
}

// Name implements trainer.Method.
func (MDDSettings) Name() string { return "mdd" }

// Search gives the ranges for random search.
func (c MDDSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.1, High: 30})
}

// Build implements trainer.Method.
func (c MDDSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	const reversal = 0.1
	return c.model(spec, trainer.Stage{NeedsTarget: true}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		source, target := net.bothFeatures(s, b)
		h, adversary := stack(source, target), s.In("adversary")
		second := net.logits(adversary, Reverse(h, stepsDone(adversary), reversal))
		return []trainer.Term{net.labelLoss(s, source, b.Y), {Name: "disparity", Weight: c.Weight, Value: Disparity(net.logits(s, h), second, c.Margin)}}
	}, checkWeight("weight", c.Weight), checkWeight("margin", c.Margin), needsClasses(spec))
}

// Disparity is −margin·log p'(ŷ) on the source − log(1 − p'(ŷ)) on the target, where ŷ is the main head's class and
// p' the second head's softmax. Both take [2n, classes] logits, the source's rows first. It returns [n].
func Disparity(main, second *graph.Node, margin float64) *graph.Node {
	const ruledOut = 1e9
	chosen := oneHot(graph.ArgMax(graph.StopGradient(main), 1, dtypes.Int32), main.Shape().Dim(1), second)
	logP := graph.LogSoftmax(second)
	agree, _ := halves(graph.ReduceSum(graph.Mul(logP, chosen), 1))
	_, disagree := halves(dist.LogSumExp(graph.Sub(logP, graph.MulScalar(chosen, ruledOut)), 1))
	return graph.Neg(graph.Add(graph.MulScalar(agree, margin), disagree))
}
