package bounds

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

// largeNoise is the blur in z, against z's own spread, from which the small-noise expansion is in doubt.
const largeNoise = 0.3

// Measurements are what is read off a trained model to estimate its bound.
type Measurements struct {
	// Train and Test are encoded inputs from the two domains, as [s, v]. DimS of their columns are s.
	Train, Test *mat.Dense
	DimS        int
	// AtTrain and AtTest linearise the model at the first rows of each.
	AtTrain, AtTest []Linearisation
	// Residual is E‖x − f(z)‖² on held-out inputs of the training domain, which have DimX values.
	Residual float64
	DimX     int
	// Trivial is an error that needs no theory: a bound above it says nothing.
	Trivial float64
}

// A Report is the generalisation bound of a trained model for one test domain, factor by factor.
// It is an estimate in every case: a maximum over samples underestimates a supremum, and the theorem
// assumes that the model is semantic-identified.
type Report struct {
	// Noise is σ_μ², the total noise variance. InverseDecoder is B'_{f⁻¹}, and Head is B'_g.
	Noise, InverseDecoder, Head float64
	// Training is for predicting by the training prior, and Independent by p(s) p(v).
	Training, Independent PriorReport
	// Failures lists the theorem's assumptions that plainly do not hold.
	Failures []string
	// Points is how many points the Jacobians were taken at.
	Points int
}

// A PriorReport is the part of a Report that depends on the prior that is used to predict.
type PriorReport struct {
	Fisher, KL, Bound float64
	// LeadingOrder estimates the error itself. Its standard error covers only the choice of test points.
	LeadingOrder Estimate
	Vacuous      bool
}

// Report computes the bound.
func (m Measurements) Report() (Report, error) {
	train, err := Fit(m.Train)
	test, testErr := Fit(m.Test)
	if err := errors.Join(err, testErr); err != nil {
		return Report{}, fmt.Errorf("fitting the priors: %w", err)
	}
	r := Report{Noise: m.Residual, Points: len(m.AtTrain) + len(m.AtTest)}
	if dz := len(train.Mean); m.DimX > dz { // The encoder fits dz of the noise's dx directions.
		r.Noise *= float64(m.DimX) / float64(m.DimX-dz)
	}
	r.examine(m, train)
	if r.Training, err = r.under(m, test, train); err == nil {
		r.Independent, err = r.under(m, test, train.Independent(m.DimS))
	}
	return r, err
}

// examine takes the Jacobian bounds, and checks the assumptions.
func (r *Report) examine(m Measurements, train Gaussian) {
	deficient, headRank := 0, 0
	var blurs []float64
	for _, points := range [][]Linearisation{m.AtTrain, m.AtTest} {
		for _, at := range points {
			r.InverseDecoder, r.Head, headRank = max(r.InverseDecoder, 1/at.DecoderMin), max(r.Head, at.HeadMax), max(headRank, at.HeadRank)
			blurs = append(blurs, math.Sqrt(r.Noise/float64(m.DimX))/max(at.DecoderMin, math.SmallestNonzeroFloat32))
			if at.RankDeficient() {
				deficient++
			}
		}
	}
	if deficient > 0 {
		r.InverseDecoder = math.Inf(1)
		r.Failures = append(r.Failures, fmt.Sprintf("the decoder is rank-deficient at %d of %d points", deficient, r.Points))
	}
	if headRank < m.DimS {
		r.Failures = append(r.Failures, fmt.Sprintf("the label head is not injective: it has rank %d on an s of %d dimensions", headRank, m.DimS))
	}
	var eigen mat.EigenSym
	eigen.Factorize(train.Cov, false)
	if blur := stat.Mean(blurs, nil) / math.Sqrt(eigen.Values(nil)[0]); deficient == 0 && blur > largeNoise {
		r.Failures = append(r.Failures, fmt.Sprintf("the noise is not small: it blurs z by %.2g times the training prior's least deviation", blur))
	}
}

func (r Report) under(m Measurements, test, prior Gaussian) (p PriorReport, err error) {
	q, used, err := factorBoth(test, prior)
	if err != nil {
		return p, err
	}
	slope, offset := scoreGap(q, used)
	terms := make([]float64, len(m.AtTest))
	for i, at := range m.AtTest {
		gap := product(slope, difference(m.Test.RowView(i), vector(test.Mean)))
		gap.Add(gap, offset)
		terms[i] = math.Pow(r.Noise/float64(m.DimX)*mat.Norm(product(at.sensitivity, gap), 2), 2)
	}
	p.Fisher = meanSquare(slope, test.Cov, offset)
	p.Bound = bound(r.Noise, r.InverseDecoder, r.Head, p.Fisher)
	p.Vacuous = p.Bound >= m.Trivial
	if p.KL, err = KL(test, prior); err == nil {
		p.LeadingOrder, err = estimateMean(terms)
	}
	return p, err
}
