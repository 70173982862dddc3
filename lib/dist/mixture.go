package dist

import "github.com/gomlx/gomlx/core/graph"

// Mixture is Σₖ πₖ N(meanₖ, diag stdₖ²). Logits is [k], and gives π by a softmax. Mean and Std are [k, d].
type Mixture struct{ Logits, Mean, Std *graph.Node }

// LogJoint returns log πₖ + log N(x; component k) as [n, k].
func (p Mixture) LogJoint(x *graph.Node) *graph.Node {
	scaled := graph.Div(graph.Sub(graph.ExpandAxes(x, 1), graph.ExpandAxes(p.Mean, 0)), graph.ExpandAxes(p.Std, 0))
	logScale := graph.Sub(graph.ReduceSum(graph.Log(p.Std), 1), graph.LogSoftmax(p.Logits))
	return gaussianLogProb(graph.ReduceSum(graph.Square(scaled), 2), asRow(logScale), dim(x))
}

// LogProb implements Density.
func (p Mixture) LogProb(x *graph.Node) *graph.Node { return LogSumExp(p.LogJoint(x), 1) }

// Sample implements Density. No gradient reaches Logits.
func (p Mixture) Sample(noise Noise, n int) *graph.Node {
	k := dim(p.Logits)
	gumbel := graph.Neg(graph.Log(graph.Neg(graph.Log(noise.Uniform(n, k)))))
	component := graph.OneHot(graph.ArgMax(graph.Add(asRow(p.Logits), gumbel), 1), k, p.Mean.DType())
	component = graph.StopGradient(component)
	return Normal{graph.MatMul(component, p.Mean), graph.MatMul(component, p.Std)}.Sample(noise, n)
}

// ClassMixture is a prior with one Gaussian per class: p(s, v) = Σ_y π_y p(s|y) p(v|y).
// The class is all that links s and v.
type ClassMixture struct {
	// Mixture is over [s, v], whose first DimS columns are s.
	Mixture Mixture
	DimS    int
}

// LogProb implements Prior.
func (p ClassMixture) LogProb(z Latent) *graph.Node { return p.Mixture.LogProb(z.Joined()) }

// Sample implements Prior.
func (p ClassMixture) Sample(noise Noise, n int) Latent {
	return SplitLatent(p.Mixture.Sample(noise, n), p.DimS)
}

// Marginals implements Prior.
func (p ClassMixture) Marginals() (s, v Density) {
	mean, std := SplitLatent(p.Mixture.Mean, p.DimS), SplitLatent(p.Mixture.Std, p.DimS)
	if mean.V != nil {
		v = Mixture{p.Mixture.Logits, mean.V, std.V}
	}
	return Mixture{p.Mixture.Logits, mean.S, std.S}, v
}

// Label is p(y|s) by Bayes' rule.
func (p ClassMixture) Label(s *graph.Node) Label {
	marginal, _ := p.Marginals()
	return Categorical{marginal.(Mixture).LogJoint(s)}
}
