package baseline

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// GroupDROSettings is group distributionally robust optimisation (Sagawa et al., 2020), which moves weight
// to the groups with the highest loss.
type GroupDROSettings struct {
	Settings
	// GroupRate is the step size of the groups' weights.
	GroupRate float64 `json:"group_lr"`
	// Adjustment is C: a group of n training examples counts as if its loss were C/√n higher.
	Adjustment float64 `json:"adjustment"`
}

// GroupDRO needs group labels.
func GroupDRO(options ...func(*GroupDROSettings)) GroupDROSettings {
	return configure(GroupDROSettings{Settings: ERM(), GroupRate: 0.01}, options)
}

// Name implements trainer.Method.
func (GroupDROSettings) Name() string { return "groupdro" }

// Search gives the ranges for random search.
func (c GroupDROSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "group_lr", Low: 1e-3, High: 0.1})
}

// Build implements trainer.Method.
func (c GroupDROSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{Balance: trainer.ByGroup}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		plain := net.labelLoss(s, net.features(s, b.X), b.Y)
		logWeights := s.State("group_log_weights", nets.Constant(0), len(spec.Groups))
		robust, next := c.Robust(plain.Value, b.Part, logWeights.Value(), spec.GroupSizes)
		logWeights.Set(next)
		plain.Weight = 0
		return []trainer.Term{plain, {Name: "robust loss", Weight: 1, Value: robust}}
	}, checkWeight("group_lr", c.GroupRate), checkWeight("adjustment", c.Adjustment))
}

// Robust takes each row's loss and group, and updates log q by q_g ← q_g·exp(rate·(L_g + C/√n_g)), normalised.
// It returns Σ q_g L_g with the new log q. A group with no training examples gets no weight.
func (c GroupDROSettings) Robust(losses, group, logQ *graph.Node, sizes []int) (loss, nextLogQ *graph.Node) {
	const ruledOut = -1e3
	offsets := make([]float64, len(sizes))
	for g, size := range sizes {
		if offsets[g] = ruledOut; size > 0 {
			offsets[g] = c.GroupRate * c.Adjustment / math.Sqrt(float64(size))
		}
	}
	means := meansBy(losses, oneHot(group, len(sizes), losses))
	rise := graph.Add(graph.MulScalar(means, c.GroupRate), graph.ConstAsDType(losses.Graph(), losses.DType(), offsets))
	nextLogQ = graph.StopGradient(graph.LogSoftmax(graph.Add(logQ, rise)))
	return graph.ReduceAllSum(graph.Mul(graph.Exp(nextLogQ), means)), nextLogQ
}
