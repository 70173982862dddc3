package bounds

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
)

// Linear is a CSG in which everything has a closed form: x = F z + N(0, Noise²·I) and E[y|z] = G z.
// F is [dx, dz] and G is [dy, dz], with zeros in the columns of v.
type Linear struct {
	F, G  *mat.Dense
	Noise float64
}

// Errors compares the predictor that is best under one prior with the one that is best in the test domain.
type Errors struct {
	// Exact is E_test ‖E[y|x] − Ẽ[y|x]‖². LeadingOrder is its σ⁴ term, and Bound the paper's bound on that term.
	Exact, LeadingOrder, Bound float64
}

// Predict returns the exact E[y|x] under a prior, for each row of x.
func (l Linear) Predict(prior Gaussian, x mat.Matrix) (*mat.Dense, error) {
	p, err := prior.factor()
	if err != nil {
		return nil, err
	}
	slope, offset, err := l.predictor(p)
	if _, dx := x.Dims(); err == nil && dx != l.F.RawMatrix().Rows {
		err = fmt.Errorf("the inputs have %d values, and F has %d rows", dx, l.F.RawMatrix().Rows)
	}
	if err != nil {
		return nil, err
	}
	y := product(x, slope.T())
	y.Apply(func(_, j int, value float64) float64 { return value + offset.At(j, 0) }, y)
	return y, nil
}

// predictor gives E[y|x] = slope·x + offset, from E[z|x] = (FᵀF + σ²S⁻¹)⁻¹(Fᵀx + σ²S⁻¹m).
func (l Linear) predictor(p *factored) (slope, offset *mat.Dense, err error) {
	switch dz := len(p.Mean); {
	case l.F == nil || l.G == nil || l.F.RawMatrix().Cols != dz || l.G.RawMatrix().Cols != dz:
		return nil, nil, fmt.Errorf("the matrices F and G must each have %d columns, as the prior has dimensions", dz)
	case !(l.Noise > 0) || !finite(l.Noise, mat.Sum(l.F), mat.Sum(l.G)):
		return nil, nil, errors.New("the noise must be above 0, and everything finite")
	}
	var pull, system, solved mat.Dense
	pull.Scale(l.Noise*l.Noise, p.precision)
	system.Add(gram(l.F, 1), &pull)
	if err := solved.Solve(&system, l.G.T()); err != nil {
		return nil, nil, fmt.Errorf("the posterior is singular: %w", err)
	}
	return product(solved.T(), l.F.T()), product(solved.T(), &pull, vector(p.Mean)), nil
}

// Errors gives the error of predicting by prior in a domain whose true prior is test.
func (l Linear) Errors(test, prior Gaussian) (Errors, error) {
	q, p, err := factorBoth(test, prior)
	if err != nil {
		return Errors{}, err
	}
	usedSlope, usedOffset, err := l.predictor(p)
	if err != nil {
		return Errors{}, err
	}
	bestSlope, bestOffset, err := l.predictor(q)
	if err != nil {
		return Errors{}, err
	}
	gap, variance := difference(usedSlope, bestSlope), l.Noise*l.Noise
	atMean := product(gap, l.F, vector(q.Mean))
	atMean.Add(atMean, difference(usedOffset, bestOffset))
	exact := meanSquare(product(gap, l.F), q.Cov, atMean) + variance*math.Pow(mat.Norm(gap, 2), 2)

	local := Linearise(l.F, l.G)
	if local.RankDeficient() {
		return Errors{}, errors.New("the matrix F is not injective, so the bound does not apply")
	}
	slope, offset := scoreGap(q, p)
	totalNoise := float64(l.F.RawMatrix().Rows) * variance
	return Errors{
		Exact:        exact,
		LeadingOrder: variance * variance * meanSquare(product(local.sensitivity, slope), q.Cov, product(local.sensitivity, offset)),
		Bound:        bound(totalNoise, 1/local.DecoderMin, local.HeadMax, meanSquare(slope, q.Cov, offset)),
	}, nil
}

// bound is σ_μ⁴ · B'⁴_{f⁻¹} · B'²_g · F(p̃ ‖ p), where totalNoise is σ_μ².
func bound(totalNoise, inverseDecoder, head, fisher float64) float64 {
	if math.IsInf(inverseDecoder, 1) {
		return inverseDecoder // Not ∞ · 0.
	}
	return math.Pow(totalNoise*inverseDecoder*inverseDecoder*head, 2) * fisher
}
