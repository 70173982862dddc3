// Package bounds makes the CSG paper's theory computable: the Fisher divergence between two priors,
// the out-of-distribution generalisation bound, and a check of semantic identification.
//
// It works in float64 on gonum matrices, whose rows are samples. docs/theory.md has the formulas.
package bounds

import (
	"errors"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/internal/seeded"
)

// ErrNotPositiveDefinite marks a covariance that no density has.
var ErrNotPositiveDefinite = errors.New("the covariance is not positive definite")

// A Gaussian is N(Mean, Cov). Whatever uses one checks it.
type Gaussian struct {
	Mean []float64
	Cov  *mat.SymDense
}

// Correlated is the standard Gaussian over [s, v], d values each, in which sᵢ and vᵢ have correlation rho.
func Correlated(d int, rho float64) Gaussian {
	if d < 1 {
		return Gaussian{}
	}
	g := Gaussian{make([]float64, 2*d), mat.NewSymDense(2*d, nil)}
	for i := range d {
		g.Cov.SetSym(i, i, 1)
		g.Cov.SetSym(d+i, d+i, 1)
		g.Cov.SetSym(i, d+i, rho)
	}
	return g
}

// Fit estimates a Gaussian from samples. It shrinks the covariance towards a multiple of the identity by
// the oracle-approximating rule of Chen et al. (2010), so fewer samples than dimensions are no obstacle.
func Fit(samples mat.Matrix) (Gaussian, error) {
	n, d := samples.Dims()
	if n < 2 {
		return Gaussian{}, fmt.Errorf("a covariance needs at least 2 samples, and there are %d", n)
	}
	centred, mean := centre(samples)
	g := Gaussian{mean, gram(centred, 1/float64(n))}
	trace, squares := g.Cov.Trace(), math.Pow(mat.Norm(g.Cov, 2), 2)
	if !(trace > 0) || math.IsInf(squares, 0) {
		return Gaussian{}, errors.New("the samples must be finite and not all the same")
	}
	p := float64(d)
	shrinkage := 1.0
	if spread := (float64(n) + 1 - 2/p) * (squares - trace*trace/p); spread > 0 {
		shrinkage = min(1, ((1-2/p)*squares+trace*trace)/spread)
	}
	g.Cov.ScaleSym(1-shrinkage, g.Cov)
	for i := range d {
		g.Cov.SetSym(i, i, g.Cov.At(i, i)+shrinkage*trace/p)
	}
	return g, nil
}

// Independent cuts the link between the first dimS coordinates and the others.
func (g Gaussian) Independent(dimS int) Gaussian {
	if g.Cov == nil {
		return g
	}
	cut := Gaussian{g.Mean, mat.NewSymDense(g.Cov.SymmetricDim(), nil)}
	cut.Cov.CopySym(g.Cov)
	for i := range min(dimS, g.Cov.SymmetricDim()) {
		for j := dimS; j < g.Cov.SymmetricDim(); j++ {
			cut.Cov.SetSym(i, j, 0)
		}
	}
	return cut
}

// Sample draws n rows.
func (g Gaussian) Sample(n, seed int) (*mat.Dense, error) {
	f, err := g.factor()
	if err != nil || n < 1 {
		return nil, errors.Join(err, atLeast(1, n))
	}
	rng := seeded.Stream(seed, "gaussian")
	noise := mat.NewDense(n, len(g.Mean), nil)
	noise.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, noise)
	samples := product(noise, mat.DenseCopyOf(f.cholesky.RawU()))
	for i := range n {
		floats.Add(samples.RawRowView(i), g.Mean)
	}
	return samples, nil
}

// Score returns ∇ log p(z) = Cov⁻¹(Mean − z) for each row of z.
func (g Gaussian) Score(z mat.Matrix) (*mat.Dense, error) {
	f, err := g.factor()
	if err != nil {
		return nil, err
	}
	if _, d := z.Dims(); d != len(g.Mean) {
		return nil, fmt.Errorf("the points have %d dimensions, and the Gaussian has %d", d, len(g.Mean))
	}
	var towardsMean mat.Dense
	towardsMean.Apply(func(_, j int, value float64) float64 { return g.Mean[j] - value }, z)
	return product(&towardsMean, f.precision), nil
}

// LogDensity is the Gaussian as a Density.
func (g Gaussian) LogDensity(z *graph.Node) *graph.Node {
	f, err := g.factor()
	if err != nil {
		panic(err)
	}
	d := len(g.Mean)
	z.AssertDims(-1, d)
	centred := graph.Sub(z, graph.Const(z.Graph(), [][]float64{g.Mean}))
	precision := graph.Reshape(graph.Const(z.Graph(), f.precision.RawMatrix().Data), d, d)
	squares := graph.ReduceSum(graph.Mul(graph.MatMul(centred, precision), centred), 1)
	return graph.MulScalar(graph.AddScalar(squares, f.cholesky.LogDet()+float64(d)*math.Log(2*math.Pi)), -0.5)
}

// factored is a Gaussian that has been checked.
type factored struct {
	Gaussian
	cholesky  mat.Cholesky
	precision *mat.Dense
}

func (g Gaussian) factor() (*factored, error) {
	if g.Cov == nil || g.Cov.SymmetricDim() != len(g.Mean) || len(g.Mean) == 0 {
		return nil, fmt.Errorf("a Gaussian with %d means needs a covariance of that size", len(g.Mean))
	}
	if !finite(g.Mean...) || !finite(mat.DenseCopyOf(g.Cov).RawMatrix().Data...) {
		return nil, errors.New("the Gaussian's mean and covariance must be finite")
	}
	f := &factored{Gaussian: g}
	var precision mat.SymDense
	if !f.cholesky.Factorize(g.Cov) || f.cholesky.InverseTo(&precision) != nil {
		return nil, ErrNotPositiveDefinite
	}
	f.precision = mat.DenseCopyOf(&precision)
	return f, nil
}

func factorBoth(test, train Gaussian) (q, p *factored, err error) {
	if q, err = test.factor(); err != nil {
		return nil, nil, fmt.Errorf("the first Gaussian: %w", err)
	}
	if p, err = train.factor(); err != nil {
		return nil, nil, fmt.Errorf("the second Gaussian: %w", err)
	}
	if len(test.Mean) != len(train.Mean) {
		return nil, nil, fmt.Errorf("the Gaussians have %d and %d dimensions", len(test.Mean), len(train.Mean))
	}
	return q, p, nil
}
