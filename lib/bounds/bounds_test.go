package bounds_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distmv"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/bounds"
)

func randomGaussian(rng *rand.Rand, d int) bounds.Gaussian {
	var cov mat.SymDense
	cov.SymOuterK(1/float64(2*d+2), RandomMatrix(rng, d, 2*d+2))
	return bounds.Gaussian{Mean: Flat(RandomMatrix(rng, 1, d)), Cov: &cov}
}

func TestDivergencesMatchMonteCarlo(t *testing.T) {
	for _, d := range []int{1, 2, 7, 40, 150} {
		rng := seeded.Stream(d)
		q, p := randomGaussian(rng, d), randomGaussian(rng, d)
		samples := Must(q.Sample(10_000, d))
		fisher, kl := Must(bounds.FisherMC(samples, q.LogDensity, p.LogDensity)), Must(bounds.KLMC(samples, q.LogDensity, p.LogDensity))
		Near(t, "Fisher", Must(bounds.Fisher(q, p)), fisher.Value, 4*fisher.StdErr)
		Near(t, "KL", Must(bounds.KL(q, p)), kl.Value, 4*kl.StdErr)
		Near(t, "Fisher of equals", Must(bounds.Fisher(q, q)), 0, 0)
		normalQ, _ := distmv.NewNormal(q.Mean, q.Cov, nil)
		normalP, _ := distmv.NewNormal(p.Mean, p.Cov, nil)
		Near(t, "gonum's KL", Must(bounds.KL(q, p)), distmv.KullbackLeibler{}.DistNormal(normalQ, normalP), 1e-8)
	}
}

func TestJacobianMatchesFiniteDifferencesAndSVD(t *testing.T) {
	const dz, dx = 4, 9
	rng := seeded.Stream(1)
	w, points := RandomMatrix(rng, dz, dx), RandomMatrix(rng, 3, dz)
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		got := Compute(backend, func(g *graph.Graph) []*graph.Node {
			return []*graph.Node{bounds.Jacobian(func(z *graph.Node) *graph.Node { return graph.Tanh(graph.MatMul(z, Const(g, w))) }, Const(g, points))}
		})[0]
		for i := range 3 {
			want := mat.NewDense(dx, dz, nil)
			fd.Jacobian(want, func(y, z []float64) {
				for j := range y {
					y[j] = math.Tanh(mat.Dot(mat.NewVecDense(dz, z), w.ColView(j)))
				}
			}, points.RawRowView(i), &fd.JacobianSettings{Formula: fd.Central})
			jacobian := mat.DenseCopyOf(mat.NewDense(dz, dx, got[i*dz*dx:][:dz*dx]).T())
			Close(t, "Jacobian", Flat(jacobian), Flat(want), 1e-6)
			var svd mat.SVD
			svd.Factorize(want, mat.SVDNone)
			values, local := svd.Values(nil), bounds.Linearise(jacobian, jacobian)
			Close(t, "norms", []float64{local.DecoderMax, local.DecoderMin, local.HeadMax}, []float64{values[0], values[dz-1], values[0]}, 1e-6)
		}
	})
}

func TestLinearErrorFallsAsTheFourthPowerUnderTheBound(t *testing.T) {
	Property(t, func(t *rapid.T) {
		rng, dz := seeded.Stream(rapid.Int().Draw(t, "seed")), rapid.IntRange(2, 50).Draw(t, "dz")
		model := bounds.Linear{F: RandomMatrix(rng, 2*dz+4, dz), G: RandomMatrix(rng, 1, dz)}
		clear(model.G.RawRowView(0)[dz/2:])
		test, prior := randomGaussian(rng, dz), randomGaussian(rng, dz)
		at := func(noise float64) bounds.Errors { model.Noise = noise; return Must(model.Errors(test, prior)) }
		small, smaller := at(0.01), at(0.001)
		Near(t, "the slope", math.Log10(small.Exact/smaller.Exact), 4, 0.1)
		Near(t, "leading order over exact", small.LeadingOrder/small.Exact, 1, 0.02)
		if small.Exact > small.Bound {
			t.Fatalf("the error is above the bound: %+v", small)
		}
	})
}

func TestExactErrorMatchesASimulation(t *testing.T) {
	const n = 50_000
	rng := seeded.Stream(2)
	model := bounds.Linear{F: RandomMatrix(rng, 4, 2), G: mat.NewDense(1, 2, []float64{1, 0}), Noise: 0.8}
	test, prior := randomGaussian(rng, 2), randomGaussian(rng, 2)
	z, noise := Must(test.Sample(n, 0)), RandomMatrix(rng, n, 4)
	var x mat.Dense
	x.Mul(z, model.F.T())
	x.Apply(func(i, j int, value float64) float64 { return value + model.Noise*noise.At(i, j) }, &x)
	// The best predictor's residual is orthogonal to any other predictor, so the risks differ by the error.
	risk := func(g bounds.Gaussian) float64 {
		var residual mat.Dense
		residual.Sub(Must(model.Predict(g, &x)), z.ColView(0))
		return math.Pow(mat.Norm(&residual, 2), 2) / n
	}
	Near(t, "simulated over exact", (risk(prior)-risk(test))/Must(model.Errors(test, prior)).Exact, 1, 0.05)
}

func TestIdentification(t *testing.T) {
	check := func(learn func(s, v float64) []float64) bounds.Identification {
		rng := seeded.Stream(3)
		learned := mat.NewDense(200*5, 2, nil)
		for group := range 200 {
			s := rng.NormFloat64()
			for i := range 5 {
				learned.SetRow(5*group+i, learn(s, 0.95*s+0.31*rng.NormFloat64())) // v is strongly correlated with s.
			}
		}
		return Must(bounds.Identify(learned, 5))
	}
	if got := check(func(s, _ float64) []float64 { return []float64{s * s * s, math.Exp(s)} }); !got.Passed() || got.Leak > 1e-9 {
		t.Errorf("a reparameterisation is %v", got)
	}
	for name, learn := range map[string]func(s, v float64) []float64{
		"mixed":                       func(s, v float64) []float64 { return []float64{s - 0.7*v, 1} },
		"in a small coordinate":       func(s, v float64) []float64 { return []float64{1000 * s, 0.001 * v} },
		"between the two coordinates": func(s, v float64) []float64 { return []float64{s, s + 0.05*v} },
	} {
		if got := check(learn); got.Passed() {
			t.Errorf("with v %s, s is %v", name, got)
		}
	}
}

func TestShiftScoresRiseWithTheShift(t *testing.T) {
	train := bounds.Correlated(2, 0.8)
	reference := Must(bounds.NewReference(Must(train.Sample(2000, 0))))
	var previous float64
	for i, rho := range []float64{0.5, 0, -0.8} {
		test := bounds.Correlated(2, rho)
		domain := Must(test.Sample(2000, 1+i))
		shift, mmd := Must(reference.Shift(domain)), Must(reference.MMD(domain))
		Near(t, "Fisher", shift.Value, Must(bounds.Fisher(test, train)), 4*shift.StdErr)
		if mmd < previous {
			t.Errorf("MMD fell to %v at a correlation of %v", mmd, rho)
		}
		previous = mmd
	}
	Near(t, "Spearman with a tie", Must(bounds.Spearman([]float64{1, 2, 2, 9}, []float64{1, 3, 2, 4})), math.Sqrt(0.9), 1e-12)
}

func TestAwkwardInputGivesAnAnswerOrAnError(t *testing.T) {
	for _, rho := range []float64{1, 1.5} {
		if _, err := bounds.Fisher(bounds.Correlated(1, 0), bounds.Correlated(1, rho)); !errors.Is(err, bounds.ErrNotPositiveDefinite) {
			t.Errorf("a correlation of %v gave %v", rho, err)
		}
	}
	_, err := bounds.KL(bounds.Correlated(1, 0), bounds.Correlated(2, 0))
	ErrorWith(t, err, "2 and 4 dimensions")
	_, err = bounds.Fisher(bounds.Correlated(1, math.NaN()), bounds.Gaussian{})
	ErrorWith(t, err, "must be finite")
	_, err = bounds.Fit(mat.NewDense(5, 2, nil))
	ErrorWith(t, err, "not all the same")
	_, err = bounds.Identify(RandomMatrix(seeded.Stream(0), 10, 20), 2)
	ErrorWith(t, err, "needs more groups")
	standard := bounds.Correlated(1, 0)
	_, err = bounds.KLMC(Must(standard.Sample(10, 0)), standard.LogDensity, func(z *graph.Node) *graph.Node { return graph.Log(graph.ReduceSum(z, 1)) })
	ErrorWith(t, err, "gives NaN")
	_, err = bounds.FisherMC(mat.NewDense(4, 3, nil), standard.LogDensity, standard.LogDensity)
	ErrorWith(t, err, "3")

	Property(t, func(t *rapid.T) {
		rng, n, d := seeded.Stream(rapid.Int().Draw(t, "seed")), rapid.IntRange(2, 12).Draw(t, "n"), rapid.IntRange(1, 60).Draw(t, "d")
		if fisher := Must(bounds.Fisher(Must(bounds.Fit(RandomMatrix(rng, n, d))), Must(bounds.Fit(RandomMatrix(rng, n, d))))); !(fisher >= 0) || math.IsInf(fisher, 0) {
			t.Fatalf("%d samples in %d dimensions gave %v", n, d, fisher)
		}
	})
}
