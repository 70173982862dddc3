package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// IRMSettings is invariant risk minimisation (IRMv1, Arjovsky et al., 2019), which seeks logits that no
// environment would gain by rescaling.
type IRMSettings struct {
	Settings
	// The penalty has weight 1 for the first Warmup steps, and then Weight.
	Weight float64 `json:"weight"`
	Warmup int     `json:"warmup"`
}

// IRM needs classes and environments.
func IRM(options ...func(*IRMSettings)) IRMSettings {
	return configure(IRMSettings{Settings: ERM(), Weight: 100, Warmup: 500}, options)
}

// Name implements trainer.Method.
func (IRMSettings) Name() string { return "irm" }

// Search gives the ranges for random search.
func (c IRMSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.1, High: 1e4})
}

// Build implements trainer.Method.
func (c IRMSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	environments := len(spec.Environments)
	return c.model(spec, trainer.Stage{Balance: trainer.ByEnvironment}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		h := net.features(s, b.X)
		penalty := InvariancePenalty(net.logits(s, h), b.Y, b.Part, environments)
		warm := indicator(graph.GreaterOrEqual(stepsDone(s), graph.Scalar(s.Graph(), h.DType(), c.Warmup)), h)
		weight := graph.OnePlus(graph.MulScalar(warm, c.Weight-1))
		return []trainer.Term{net.labelLoss(s, h, b.Y), {Name: "weighted penalty", Weight: 1, Value: graph.Mul(penalty, weight)}}
	}, checkWeight("weight", c.Weight), within("warmup", c.Warmup, 0, 1<<24), c.atLeast(2*environments), needsClasses(spec))
}

// InvariancePenalty is the mean over environments of g², where g = mean Σ_c (p_c − 1[y = c])·logit_c is the slope of
// the cross-entropy in a scale on the logits. It multiplies the g of two halves of an environment's rows, which is
// unbiased. The rows must take the environments in turn, as a balanced batch does.
func InvariancePenalty(logits, y, environment *graph.Node, environments int) *graph.Node {
	slopes := graph.ReduceSum(graph.Mul(graph.Sub(graph.Softmax(logits), oneHot(y, logits.Shape().Dim(1), logits)), logits), 1)
	half := make([]int32, logits.Shape().Dim(0))
	for row := range half {
		half[row] = int32(row / environments % 2 * environments)
	}
	even, odd := halves(meansBy(slopes, oneHot(graph.Add(environment, graph.Const(logits.Graph(), half)), 2*environments, logits)))
	return graph.ReduceAllMean(graph.Mul(even, odd))
}
