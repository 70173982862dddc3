package dist_test

import (
	"math"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distmv"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/dist"
)

func TestBlockMatchesTheJointGaussian(t *testing.T) {
	Property(t, func(t *rapid.T) {
		rng := seeded.Stream(rapid.Int().Draw(t, "seed"))
		ds, dv := rapid.IntRange(1, 9).Draw(t, "ds"), rapid.IntRange(1, 9).Draw(t, "dv")
		d := ds + dv
		sigma, factor := covariance(rng, d, 100)
		l, mean, point := mat.DenseCopyOf(factor), Flat(RandomMatrix(rng, 1, d)), RandomMatrix(rng, 1, d)
		values := dist.BlockValues{MeanS: mean[:ds], MeanV: mean[ds:],
			Lss: l.Slice(0, ds, 0, ds).(*mat.Dense), Mvs: l.Slice(ds, d, 0, ds).(*mat.Dense), Lvv: l.Slice(ds, d, ds, d).(*mat.Dense)}
		logProb := func(from, to int) float64 {
			normal, _ := distmv.NewNormal(mean[from:to], sigma.SliceSym(from, to), nil)
			return normal.LogProb(Flat(point)[from:to])
		}
		got := Compute(device.Host(), func(g *graph.Graph) (results []*graph.Node) {
			z := dist.SplitLatent(Const(g, point), ds)
			learned := dist.NewBlock(graph.Const(g, values.MeanS), graph.Const(g, values.MeanV), Const(g, values.Lss), Const(g, values.Mvs), Const(g, values.Lvv))
			for _, p := range []*dist.Block{values.Prior(g, dtypes.Float64), learned} {
				results = append(results, graph.Concatenate([]*graph.Node{p.LogProb(z), dist.Independent(p).LogProb(z), p.VGivenS(z.S).LogProb(z.V)}, 0))
			}
			return results
		})
		want := []float64{logProb(0, d), logProb(0, ds) + logProb(ds, d), logProb(0, d) - logProb(0, ds)}
		Close(t, "fixed", got[0], want, 1e-7)
		Close(t, "learned", got[1], want, 1e-7)
	})
}

func twoClasses(g *graph.Graph) dist.ClassMixture {
	return dist.ClassMixture{DimS: 1, Mixture: dist.Mixture{
		Logits: graph.Const(g, []float64{0, math.Log(3)}),
		Mean:   graph.Const(g, [][]float64{{-1, -2}, {1, 2}}),
		Std:    graph.Const(g, [][]float64{{1, 0.5}, {2, 0.5}}),
	}}
}

func TestSamplesHaveTheRightMoments(t *testing.T) {
	const n = 40_000
	for name, c := range map[string]struct {
		prior            func(g *graph.Graph) dist.Prior
		mean, covariance []float64
	}{
		"block":   {func(g *graph.Graph) dist.Prior { return dist.Correlated(1, 1, 0.5, 2, 0.9).Prior(g, dtypes.Float64) }, []float64{0.5, 0.5}, []float64{4, 3.6, 3.6, 4}},
		"mixture": {func(g *graph.Graph) dist.Prior { return twoClasses(g) }, []float64{0.5, 1}, []float64{4, 1.5, 1.5, 3.25}},
	} {
		draws := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
			noise := Noise{Graph: g, Rand: seeded.Stream(4)}
			return []*graph.Node{c.prior(g).Sample(noise, n).Joined(), dist.Independent(c.prior(g)).Sample(noise, n).Joined()}
		})
		for i, want := range [][]float64{c.covariance, {c.covariance[0], 0, 0, c.covariance[3]}} {
			samples := mat.NewDense(n, 2, draws[i])
			var got mat.SymDense
			stat.CovarianceMatrix(&got, samples, nil)
			Close(t, name+" covariance", Flat(&got), want, 0.12)
			Close(t, name+" mean", []float64{stat.Mean(mat.Col(nil, 0, samples), nil), stat.Mean(mat.Col(nil, 1, samples), nil)}, c.mean, 0.04)
		}
	}
}

func TestClassMixtureDensityAndLabel(t *testing.T) {
	const s, v = 0.3, -0.4
	density := func(x, mean, std float64) float64 { return distuv.Normal{Mu: mean, Sigma: std}.Prob(x) }
	first, second := 0.25*density(s, -1, 1), 0.75*density(s, 1, 2)
	got := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
		z := dist.SplitLatent(graph.Const(g, [][]float64{{s, v}}), 1)
		return []*graph.Node{twoClasses(g).LogProb(z), twoClasses(g).Label(z.S).Prediction()}
	})
	Near(t, "log p(s, v)", got[0][0], math.Log(first*density(v, -2, 0.5)+second*density(v, 2, 0.5)), 1e-9)
	Close(t, "p(y|s)", got[1], []float64{first / (first + second), second / (first + second)}, 1e-9)
}

func TestFixedPriorRefusesABadFactor(t *testing.T) {
	values := dist.Correlated(2, 2, 0, 1, 0.5)
	values.Lvv.Set(0, 1, 0.3)
	_, err := graph.CallOnce(device.Host(), func(g *graph.Graph) *graph.Node { return values.Prior(g, dtypes.Float64).S().L })
	ErrorWith(t, err, "Lvv must be lower triangular")
}
