package bounds

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/internal/parallel"
	"github.com/causalnb/causalnb/internal/seeded"
)

const (
	resamples = 40
	// mmdSamples bounds MMD's quadratic cost.
	mmdSamples = 400
)

// A Reference is the training domain's encoded inputs, against which other domains are scored without labels.
type Reference struct {
	samples *mat.Dense
	// fits holds the Gaussian of the samples, and then those of their bootstrap resamples.
	fits []*factored
}

// NewReference prepares the training domain's side.
func NewReference(samples *mat.Dense) (Reference, error) {
	fits, err := bootstrapFits(samples, "reference")
	return Reference{samples, fits}, err
}

// Shift is the Fisher divergence from a Gaussian fitted to the domain to one fitted to the reference.
// Its standard error comes from resampling both. Finite samples put even a domain with no shift above 0.
func (r Reference) Shift(domain *mat.Dense) (Estimate, error) {
	if err := r.check(domain); err != nil {
		return Estimate{}, err
	}
	fits, err := bootstrapFits(domain, "domain")
	if err != nil {
		return Estimate{}, err
	}
	values := make([]float64, len(fits))
	for i, q := range fits {
		slope, offset := scoreGap(q, r.fits[i])
		values[i] = meanSquare(slope, q.Cov, offset)
	}
	return Estimate{values[0], stat.StdDev(values[1:], nil)}, nil
}

// MMD is the unbiased squared maximum mean discrepancy from the reference, on the first 400 rows of each.
// The kernel is Gaussian, and its width is the reference's median distance.
func (r Reference) MMD(domain *mat.Dense) (float64, error) {
	if err := errors.Join(r.check(domain), atLeast(2, domain.RawMatrix().Rows)); err != nil {
		return 0, err
	}
	own := squaredDistances(r.samples, r.samples)
	slices.Sort(own)
	width := max(own[len(own)/2], math.SmallestNonzeroFloat32)
	kernel := func(squares []float64) (mean float64) {
		for _, square := range squares {
			mean += math.Exp(-square/width) / float64(len(squares))
		}
		return mean
	}
	return kernel(own) + kernel(squaredDistances(domain, domain)) - 2*kernel(squaredDistances(r.samples, domain)), nil
}

func (r Reference) check(domain *mat.Dense) error {
	if _, d := domain.Dims(); len(r.fits) == 0 || d != len(r.fits[0].Mean) || !finite(mat.Sum(domain)) {
		return fmt.Errorf("the domain must be finite and have the reference's dimensions, and it has %d", d)
	}
	return nil
}

// squaredDistances leaves out each row's distance from the row of the same number.
func squaredDistances(a, b *mat.Dense) (squares []float64) {
	for i := range min(mmdSamples, a.RawMatrix().Rows) {
		for j := range min(mmdSamples, b.RawMatrix().Rows) {
			if i != j {
				var square float64
				for k, value := range b.RawRowView(j) {
					square += (a.RawRowView(i)[k] - value) * (a.RawRowView(i)[k] - value)
				}
				squares = append(squares, square)
			}
		}
	}
	return squares
}

func bootstrapFits(samples *mat.Dense, purpose string) ([]*factored, error) {
	n, _ := samples.Dims()
	if err := atLeast(10, n); err != nil {
		return nil, err
	}
	rng := seeded.Stream(0, "bootstrap", purpose)
	rows := make([][]int, 1+resamples) // The first fit keeps the samples as they are.
	for i := range resamples {
		for range n {
			rows[i+1] = append(rows[i+1], rng.IntN(n))
		}
	}
	fits := make([]*factored, len(rows))
	return fits, parallel.Each(len(rows), func(i int) error {
		drawn := mat.DenseCopyOf(samples)
		for row, from := range rows[i] {
			drawn.SetRow(row, samples.RawRowView(from))
		}
		g, err := Fit(drawn)
		if err == nil {
			fits[i], err = g.factor()
		}
		return err
	})
}

// Spearman is the correlation of two lists' ranks. Ties share their mean rank.
func Spearman(a, b []float64) (float64, error) {
	if len(a) != len(b) || len(a) < 3 || !finite(a...) || !finite(b...) {
		return 0, fmt.Errorf("a rank correlation needs two finite lists of one length, at least 3, and got %d and %d values", len(a), len(b))
	}
	if floats.Min(a) == floats.Max(a) || floats.Min(b) == floats.Max(b) {
		return 0, errors.New("a constant list has no rank correlation")
	}
	return stat.Correlation(ranks(a), ranks(b), nil), nil
}

func ranks(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	ranked := make([]float64, len(values))
	for i, value := range values {
		first, _ := slices.BinarySearch(sorted, value)
		past, _ := slices.BinarySearch(sorted, math.Nextafter(value, math.Inf(1)))
		ranked[i] = float64(first+past) / 2
	}
	return ranked
}
