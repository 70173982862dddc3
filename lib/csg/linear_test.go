package csg_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/nets"
)

// The linear-Gaussian model: s and v are standard normal with correlation rho,
// x = s + v + N(0, noise²) and y = s + N(0, 1). It is observed at one point.
const rho, noise, observedX, observedY = 0.6, 0.7, 0.8, -0.3

// linear is the exact decoder, and an encoder that is exact under a prior with the given correlation
// when its bias is 0.
type linear struct{ correlation, bias float64 }

func (linear) Decode(_ *nets.Scope, z dist.Latent, _ nets.Sizes) *graph.Node {
	return graph.Add(z.S, z.V)
}

func (l linear) Encode(_ *nets.Scope, x *graph.Node, _ nets.Sizes) nets.Posterior {
	head := func(mean *graph.Node, variance float64) nets.Head {
		return nets.Head{Mean: graph.AddScalar(mean, l.bias), Std: func() *graph.Node { return graph.Scalar(x.Graph(), x.DType(), math.Sqrt(variance)) }}
	}
	r := l.correlation
	gain := (1 + r) / (2 + 2*r + noise*noise)
	gainS := (1 - r*r) / (1 - r*r + noise*noise)
	return nets.Posterior{V: head(graph.MulScalar(x, gain), 1-gain*(1+r)), S: func(v *graph.Node) nets.Head {
		residual := graph.Sub(dist.Tile(x, v.Shape().Dim(0)), graph.MulScalar(v, 1+r))
		return head(graph.Add(graph.MulScalar(v, r), graph.MulScalar(residual, gainS)), (1-r*r)*(1-gainS))
	}}
}

// estimate returns the mean and standard error of a quantity over independent sets of particles.
func estimate(variant func(...csg.Option) csg.Settings, network linear, particles int, of func(*csg.Model, *graph.Node) *graph.Node) (mean, stderr float64) {
	const repeats = 2000
	settings := variant(func(c *csg.Settings) {
		c.Network, c.DimS, c.DimV, c.Particles, c.PosteriorStd = network, 1, 1, particles, 0
		c.Prior, c.PriorMean, c.PriorStd, c.Correlation, c.NoiseStd = "fixed", 0, 1, rho, noise
	})
	weights := nets.Weights{"label/weights": {Dims: []int{1, 1}, Data: []float32{1}}, "label/bias": {Dims: []int{1}, Data: []float32{0}}, "label/log_std": {Data: []float32{0}}}
	values := Must(eval.Once(weights, 0, func(s *nets.Scope) []*graph.Node {
		x := graph.BroadcastToDims(graph.Scalar(s.Graph(), dtypes.Float32, observedX), repeats, 1)
		return []*graph.Node{graph.ConvertDType(of(settings.Model(s, datasets.Spec{Shape: []int{1}, LabelStd: 1}), x), dtypes.Float64)}
	}))[0].Data
	wide := make([]float64, len(values))
	for i, value := range values {
		wide[i] = float64(value)
	}
	mean, std := stat.MeanStdDev(wide, nil)
	return mean, std / math.Sqrt(repeats)
}

func elbo(m *csg.Model, x *graph.Node) *graph.Node {
	y := graph.BroadcastToDims(graph.Scalar(x.Graph(), x.DType(), observedY), x.Shape().Dim(0))
	return m.Terms(m.Draw(x, m.Settings.Particles), x, y).ELBO(1)
}

func exactJoint() *distmv.Normal {
	joint, _ := distmv.NewNormal([]float64{0, 0}, mat.NewSymDense(2, []float64{2 + 2*rho + noise*noise, 1 + rho, 1 + rho, 2}), nil)
	return joint
}

func TestParticleELBOIsBelowTheLikelihoodAndReachesIt(t *testing.T) {
	exact := exactJoint().LogProb([]float64{observedX, observedY})
	for name, c := range map[string]struct {
		variant     func(...csg.Option) csg.Settings
		correlation float64
	}{"CSG": {csg.New, rho}, "CSG-ind": {csg.Independent, 0}} {
		var gaps []float64
		for _, particles := range []int{1, 8, 512} {
			mean, stderr := estimate(c.variant, linear{c.correlation, 0}, particles, elbo)
			if mean > exact+3*stderr {
				t.Errorf("%s with %d particles: the ELBO %v is above log p(x, y) = %v", name, particles, mean, exact)
			}
			gaps = append(gaps, mean-exact)
		}
		if !slices.IsSorted(gaps) || gaps[0] > -0.02 || gaps[2] < -0.003 {
			t.Errorf("%s: the gaps %v do not close as the particles grow", name, gaps)
		}
		if wrong, _ := estimate(c.variant, linear{c.correlation, 0.5}, 512, elbo); wrong > exact-0.05 {
			t.Errorf("%s: a wrong posterior gives %v, which should stay under %v", name, wrong, exact)
		}
	}
}

func TestImportanceSamplingFindsTheEvidenceFromAWrongPosterior(t *testing.T) {
	marginal := exactJoint().MarginalNormalSingle(0, nil)
	got, _ := estimate(csg.Independent, linear{0, 0.2}, 512, func(m *csg.Model, x *graph.Node) *graph.Node {
		return m.Terms(m.Draw(x, 512), x, nil).LogEvidence()
	})
	Near(t, "log p(x)", got, marginal.LogProb(observedX), 0.005)
}

// Under the independent prior, q's draws must be reweighted to predict the training domain.
func TestPredictiveIsTheTrainingDomainsConditional(t *testing.T) {
	joint := exactJoint()
	want := joint.LogProb([]float64{observedX, observedY}) - joint.MarginalNormalSingle(0, nil).LogProb(observedX)
	got, _ := estimate(csg.Independent, linear{}, 512, func(m *csg.Model, x *graph.Node) *graph.Node {
		y := graph.BroadcastToDims(graph.Scalar(x.Graph(), x.DType(), observedY), x.Shape().Dim(0))
		return m.Terms(m.Draw(x, 512), x, y).LogPredictive()
	})
	Near(t, "log π(y|x)", got, want, 0.005)
}
