package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// CORALSettings is correlation alignment (Sun and Saenko, 2016), which matches the means and covariances
// of the features between domains.
type CORALSettings struct {
	Settings
	// Weight multiplies the gap between the moments.
	Weight float64 `json:"weight"`
	// Align is "environments", as in DomainBed, or "target", as in the original. "auto" is the first
	// on a task that has environments, and the second on any other.
	Align string `json:"align"`
}

// CORAL needs environments or unlabelled target inputs.
func CORAL(options ...func(*CORALSettings)) CORALSettings {
	return configure(CORALSettings{Settings: warmERM(), Weight: 1, Align: "auto"}, options)
}

// Name implements trainer.Method.
func (CORALSettings) Name() string { return "coral" }

// Search gives the ranges for random search.
func (c CORALSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.3, High: 100})
}

// Build implements trainer.Method.
func (c CORALSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	stage, domains := trainer.Stage{Balance: trainer.ByEnvironment}, len(spec.Environments)
	rows := 2 * domains
	if c.Align == "target" || c.Align == "auto" && domains == 0 {
		stage, domains, rows = trainer.Stage{NeedsTarget: true}, 2, 2
	}
	return c.model(spec, stage, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		var source, h, domain *graph.Node
		if stage.NeedsTarget {
			source, h = net.bothFeatures(s, b)
			h, domain = stack(source, h), graph.Const(s.Graph(), firstThenSecond(c.Batch))
		} else {
			source = net.features(s, b.X)
			h, domain = source, b.Part
		}
		return []trainer.Term{net.labelLoss(s, source, b.Y), {Name: "moment gap", Weight: c.Weight, Value: MomentGap(h, domain, domains)}}
	}, checkWeight("weight", c.Weight), c.atLeast(rows), choice.Check("align", c.Align, "auto", "environments", "target"))
}

func firstThenSecond(n int) []int32 {
	domain := make([]int32, 2*n)
	for i := range n {
		domain[n+i] = 1
	}
	return domain
}

// MomentGap is the mean, over pairs of domains, of the mean squared difference between their feature means
// plus that between their sample covariances. h is [n, d], and domain gives each row's index.
func MomentGap(h, domain *graph.Node, domains int) *graph.Node {
	membership := oneHot(domain, domains, h)
	var means, covariances []*graph.Node
	for i := range domains {
		inside := graph.SliceAxis(membership, 1, graph.AxisElem(i))
		count := graph.ReduceAllSum(inside)
		mean := graph.Div(inner(inside, h), count)
		centred := graph.Mul(graph.Sub(h, mean), inside)
		means, covariances = append(means, mean), append(covariances, graph.Div(inner(centred, centred), graph.MinusOne(count)))
	}
	// The mean squared difference over pairs is twice the sample variance.
	gap := func(moments []*graph.Node) *graph.Node {
		all := graph.Stack(moments, 0)
		spread := graph.ReduceAllMean(graph.Square(graph.Sub(all, graph.ReduceAndKeep(all, graph.ReduceMean, 0))))
		return graph.MulScalar(spread, 2*float64(domains)/float64(domains-1))
	}
	return graph.Add(gap(means), gap(covariances))
}
