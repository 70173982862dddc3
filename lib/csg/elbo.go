package csg

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/dist"
)

// Terms are the log-densities that every CSG objective is made of, for n examples at K values of
// z = (s, v) each. Every field is [K, n]. The methods combine them and return [n].
//
// The values of z are particles drawn from q(z|x), or else the single point at q's mean.
type Terms struct {
	Likelihood *graph.Node // log p(x|z)
	Label      *graph.Node // log p(y|s); nil for unlabelled inputs
	Prior      *graph.Node // log p(z), the training domain's prior
	Working    *graph.Node // log p̃(z), the prior whose posterior q approximates
	Posterior  *graph.Node // log q(z|x)
}

// LogRatio is log p(z) − log p̃(z), as [K, n]. It carries q's draws over to the training domain.
func (t Terms) LogRatio() *graph.Node {
	if t.Prior == t.Working {
		return graph.StopGradient(graph.ZerosLike(t.Prior))
	}
	return graph.Sub(t.Prior, t.Working)
}

// LogOmega is log ω(z) = log p(y|s) + log p(z) − log p̃(z), as [K, n].
func (t Terms) LogOmega() *graph.Node { return graph.Add(t.Label, t.LogRatio()) }

// LogPi is log π(y|x) = log E_q[ω]. It is not normalised over y.
func (t Terms) LogPi() *graph.Node { return logMeanExp(t.LogOmega()) }

// LogPredictive is log π(y|x) normalised over y: the training domain's predictor at the true label.
// With one value of z it is log p(y|s).
func (t Terms) LogPredictive() *graph.Node {
	if t.particles() == 1 {
		return graph.Squeeze(t.Label, 0)
	}
	return graph.Sub(t.LogPi(), logMeanExp(t.LogRatio()))
}

// LogImportance is log p̃(z) + log p(x|z) − log q(z|x), as [K, n].
func (t Terms) LogImportance() *graph.Node {
	return graph.Sub(graph.Add(t.Working, t.Likelihood), t.Posterior)
}

// ELBO is the objective for labelled data:
//
//	w · log π(y|x) + E_q[ω · log(p̃(z) p(x|z) / q(z|x))] / π(y|x)
//
// With particles and a label weight w of 1, its mean is a lower bound on log p(x, y).
// At q's mean it is the authors' training objective, and bounds nothing.
func (t Terms) ELBO(labelWeight float64) *graph.Node {
	weighted := t.LogImportance()
	if t.particles() > 1 {
		weighted = graph.Mul(graph.Softmax(t.LogOmega(), 0), weighted)
	}
	elbo := graph.ReduceSum(weighted, 0)
	if labelWeight == 0 {
		return elbo
	}
	return graph.Add(elbo, graph.MulScalar(t.LogPi(), labelWeight))
}

// UnlabelledELBO is E_q[log p̃(z) + log p(x|z) − log q(z|x)], the ordinary bound on log p̃(x).
func (t Terms) UnlabelledELBO() *graph.Node { return graph.ReduceMean(t.LogImportance(), 0) }

// LogEvidence is the importance-sampled estimate of log p(x) in the training domain.
// Its mean is a lower bound that tightens as K grows.
func (t Terms) LogEvidence() *graph.Node {
	return logMeanExp(graph.Sub(graph.Add(t.Prior, t.Likelihood), t.Posterior))
}

func (t Terms) particles() int { return t.Posterior.Shape().Dim(0) }

func logMeanExp(x *graph.Node) *graph.Node {
	return graph.SubScalar(dist.LogSumExp(x, 0), math.Log(float64(x.Shape().Dim(0))))
}
