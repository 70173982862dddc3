package bounds

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
)

func centre(samples mat.Matrix) (centred *mat.Dense, mean []float64) {
	centred = mat.DenseCopyOf(samples)
	n, d := centred.Dims()
	mean = make([]float64, d)
	for i := range n {
		floats.AddScaled(mean, 1/float64(n), centred.RawRowView(i))
	}
	for i := range n {
		floats.Sub(centred.RawRowView(i), mean)
	}
	return centred, mean
}

// gram is scale · aᵀa.
func gram(a *mat.Dense, scale float64) *mat.SymDense {
	square := product(a.T(), a)
	square.Scale(scale, square)
	return mat.NewSymDense(square.RawMatrix().Rows, square.RawMatrix().Data)
}

func product(factors ...mat.Matrix) *mat.Dense {
	var result mat.Dense
	result.Product(factors...)
	return &result
}

func difference(a, b mat.Matrix) *mat.Dense {
	var result mat.Dense
	result.Sub(a, b)
	return &result
}

func vector(values []float64) *mat.VecDense { return mat.NewVecDense(len(values), values) }

// meanSquare is E‖M x + c‖² for an x of mean 0 and the given covariance.
func meanSquare(m *mat.Dense, cov mat.Matrix, c *mat.Dense) float64 {
	spread := floats.Dot(product(m, mat.DenseCopyOf(cov)).RawMatrix().Data, mat.DenseCopyOf(m).RawMatrix().Data)
	return max(spread, 0) + math.Pow(mat.Norm(c, 2), 2)
}

// An Estimate is a Monte Carlo mean with its standard error.
type Estimate struct{ Value, StdErr float64 }

func (e Estimate) String() string { return fmt.Sprintf("%.4g ± %.2g", e.Value, e.StdErr) }

func estimateMean(terms []float64) (Estimate, error) {
	if i := slices.IndexFunc(terms, func(term float64) bool { return !finite(term) }); i >= 0 {
		return Estimate{}, fmt.Errorf("sample %d gives %v", i, terms[i])
	}
	if err := atLeast(2, len(terms)); err != nil {
		return Estimate{}, err
	}
	mean, std := stat.MeanStdDev(terms, nil)
	return Estimate{mean, stat.StdErr(std, float64(len(terms)))}, nil
}

func finite(values ...float64) bool {
	return !slices.ContainsFunc(values, func(value float64) bool { return math.IsNaN(value) || math.IsInf(value, 0) })
}

func atLeast(least, samples int) error {
	if samples < least {
		return fmt.Errorf("this needs at least %d samples, and there are %d", least, samples)
	}
	return nil
}
