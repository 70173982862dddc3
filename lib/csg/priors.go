package csg

import (
	"math"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
)

// priors returns p and p̃.
func (c Settings) priors(s *nets.Scope, sizes nets.Sizes) (prior, working dist.Prior) {
	prior = c.prior(s.In("prior"), sizes)
	switch c.Working {
	case WorkingIndependent:
		return prior, dist.Independent(prior)
	case WorkingTarget:
		return prior, c.targetPrior(s.In("target_prior"), sizes, prior)
	}
	return prior, prior
}

func (c Settings) prior(s *nets.Scope, sizes nets.Sizes) dist.Prior {
	switch {
	case c.CustomPrior != nil:
		return c.CustomPrior(s, sizes)
	case c.Prior == "mixture" && !sizes.Continuous():
		return c.learnedMixture(s, sizes)
	case c.Prior != "fixed":
		return c.learnedGaussian(s, sizes)
	case sizes.V == 0:
		mean := graph.BroadcastToDims(graph.Scalar(s.Graph(), dtypes.Float32, c.PriorMean), 1, sizes.S)
		return dist.Product{S: dist.Normal{Mean: mean, Std: graph.Scalar(s.Graph(), dtypes.Float32, c.PriorStd)}}
	}
	return dist.Correlated(sizes.S, sizes.V, c.PriorMean, c.PriorStd, c.Correlation).Prior(s.Graph(), dtypes.Float32)
}

// targetPrior is learned from unlabelled inputs. A mixture keeps the training domain's p(s|y), which is
// what ties its components to the classes, and learns only where v lies.
func (c Settings) targetPrior(s *nets.Scope, sizes nets.Sizes, source dist.Prior) dist.Prior {
	if _, ok := source.(dist.ClassMixture); !ok {
		return c.learnedGaussian(s, sizes)
	}
	marginalS, _ := source.Marginals()
	target := dist.Product{S: marginalS}
	if sizes.V > 0 {
		target.V = dist.Normal{Mean: s.Param("v/mean", nets.Constant(c.PriorMean), 1, sizes.V), Std: graph.Exp(s.Param("v/log_std", nets.Constant(math.Log(c.PriorStd)), 1, sizes.V))}
	}
	return target
}

// learnedGaussian starts as the authors' does, with √(correlation)·std on the diagonal of Mvs.
func (c Settings) learnedGaussian(s *nets.Scope, sizes nets.Sizes) dist.Prior {
	block := func(s *nets.Scope, d int) (mean, l *graph.Node) {
		diagonal := graph.Exp(s.Param("log_diagonal", nets.Constant(math.Log(c.PriorStd)), d))
		below := graph.TakeLowerTriangular(s.Param("below", nets.Constant(0), d, d), -1)
		return s.Param("mean", nets.Constant(c.PriorMean), d), graph.Add(dist.DiagonalMatrix(diagonal), below)
	}
	meanS, lss := block(s.In("s"), sizes.S)
	if sizes.V == 0 {
		return dist.Product{S: dist.NewGaussian(meanS, lss)}
	}
	meanV, lvv := block(s.In("v"), sizes.V)
	link := mat.NewDense(sizes.V, sizes.S, nil)
	for i := range min(sizes.S, sizes.V) {
		link.Set(i, i, math.Copysign(math.Sqrt(math.Abs(c.Correlation)), c.Correlation)*c.PriorStd)
	}
	return dist.NewBlock(meanS, meanV, lss, s.Param("link", nets.Values(link.RawMatrix().Data), sizes.V, sizes.S), lvv)
}

// learnedMixture has equally likely classes, and one fixed deviation for all, so that none can collapse.
func (c Settings) learnedMixture(s *nets.Scope, sizes nets.Sizes) dist.Prior {
	classes, d := len(sizes.Classes), sizes.S+sizes.V
	return dist.ClassMixture{DimS: sizes.S, Mixture: dist.Mixture{
		Logits: graph.Const(s.Graph(), slices.Repeat([]float32{0}, classes)),
		Mean:   graph.AddScalar(s.Param("mean", nets.Gaussian(0.1*c.PriorStd), classes, d), c.PriorMean),
		Std:    graph.BroadcastToDims(graph.Scalar(s.Graph(), dtypes.Float32, c.PriorStd), classes, d),
	}}
}
