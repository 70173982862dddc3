package baseline

import (
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// DANSettings is the deep adaptation network (Long et al., 2015), which brings the source's and the target's
// features together in maximum mean discrepancy.
type DANSettings struct {
	Settings
	// Weight multiplies MMD².
	Weight float64 `json:"weight"`
}

// DAN needs unlabelled target inputs.
func DAN(options ...func(*DANSettings)) DANSettings {
	return configure(DANSettings{Settings: warmERM(), Weight: 1}, options)
}

// Name implements trainer.Method.
func (DANSettings) Name() string { return "dan" }

// Search gives the ranges for random search.
func (c DANSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.03, High: 10})
}

// Build implements trainer.Method.
func (c DANSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{NeedsTarget: true}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		source, target := net.bothFeatures(s, b)
		return []trainer.Term{net.labelLoss(s, source, b.Y), {Name: "MMD²", Weight: c.Weight, Value: MMD(source, target)}}
	}, checkWeight("weight", c.Weight), within("batch", c.Batch, 2, 4096))
}

// MMD is the unbiased estimate of MMD² between two [n, d] samples. Its kernel is Σ exp(−‖a − b‖² / (2αm)) over
// α in {⅛, ¼, ½, 1, 2}, where m is the mean squared distance between all rows, and takes no gradient.
func MMD(source, target *graph.Node) *graph.Node {
	x, n := stack(source, target), source.Shape().Dim(0)
	x = graph.Sub(x, graph.ReduceAndKeep(x, graph.ReduceMean, 0)) // Keeps the distances exact when the rows are close.
	norms := graph.ReduceSum(graph.Square(x), 1)
	distances := graph.Sub(graph.Add(graph.ExpandAxes(norms, 0), graph.ExpandAxes(norms, 1)), graph.MulScalar(outer(x, x), 2))
	mean := graph.StopGradient(graph.MaxScalar(graph.ReduceAllMean(distances), 1e-12))
	term := graph.Exp(graph.Div(distances, graph.MulScalar(mean, -4)))
	kernel := term
	for range 4 {
		term = graph.Square(term) // Halves α.
		kernel = graph.Add(kernel, term)
	}
	signs := mat.NewDense(2*n, 2*n, nil)
	signs.Apply(func(i, j int, _ float64) float64 {
		switch {
		case i == j:
			return 0
		case i/n == j/n:
			return 1 / float64(n*(n-1))
		}
		return -1 / float64(n*n)
	}, signs)
	return graph.ReduceAllSum(graph.Mul(kernel, graph.Reshape(graph.ConstAsDType(x.Graph(), x.DType(), signs.RawMatrix().Data), 2*n, 2*n)))
}
