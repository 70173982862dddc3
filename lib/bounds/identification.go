package bounds

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LeakTolerance is the largest Identification.Worst that passes.
const LeakTolerance = 0.05

// Identification says how much a learned s moves with the true v while the true s is held fixed.
// Both numbers are shares of variance: 0 if it does not move at all, and 1 if v is all that moves it.
type Identification struct {
	// Leak is the mean share over s's coordinates. Worst is the share in the direction where it is largest.
	Leak, Worst float64
}

// Passed reports whether s is a function of the true s alone, to within LeakTolerance.
func (i Identification) Passed() bool { return i.Worst <= LeakTolerance }

func (i Identification) String() string {
	verdict := map[bool]string{true: "identified", false: "not identified"}[i.Passed()]
	return fmt.Sprintf("%s (v moves %.1f%% of its variance, and %.1f%% in the worst direction)", verdict, 100*i.Leak, 100*i.Worst)
}

// Identify checks semantic identification. learned holds the learned s in groups of variants rows:
// within a group the true s is the same, and the true v is drawn afresh. So neither a reparameterisation
// of s nor its correlation with v in the data counts as a leak.
func Identify(learned mat.Matrix, variants int) (Identification, error) {
	n, d := learned.Dims()
	if variants < 2 || n%variants != 0 || n/variants < 2 {
		return Identification{}, fmt.Errorf("%d rows are not two or more groups of %d, with at least 2 in each", n, variants)
	}
	if n/variants <= d {
		return Identification{}, fmt.Errorf("an s of %d dimensions needs more groups than that, and there are %d", d, n/variants)
	}
	all, _ := centre(learned)
	if !finite(all.RawMatrix().Data...) {
		return Identification{}, errors.New("the learned s must be finite")
	}
	varying := standardise(all, learned)
	if varying == 0 {
		return Identification{}, errors.New("the learned s is constant")
	}
	moved := mat.NewDense(n, d, nil)
	for first := 0; first < n; first += variants {
		group, _ := centre(all.Slice(first, first+variants, 0, d))
		moved.Slice(first, first+variants, 0, d).(*mat.Dense).Copy(group)
	}
	total, within := gram(all, 1), gram(moved, float64(variants)/float64(variants-1))

	var eigen mat.EigenSym
	var whiten mat.Dense
	eigen.Factorize(total, true)
	eigen.VectorsTo(&whiten)
	variances := eigen.Values(nil)
	whiten.Apply(func(_, j int, value float64) float64 {
		if variances[j] < 1e-8*variances[d-1] { // Only rounding moves s that way.
			return 0
		}
		return value / math.Sqrt(variances[j])
	}, &whiten)
	eigen.Factorize(mat.NewSymDense(d, product(whiten.T(), within, &whiten).RawMatrix().Data), false)
	return Identification{Leak: min(1, within.Trace()/float64(varying)), Worst: min(1, floats.Max(eigen.Values(nil)))}, nil
}

// standardise scales each centred column to length 1, or to 0 if it is constant, and counts the others.
func standardise(centred *mat.Dense, original mat.Matrix) (varying int) {
	for j := range centred.RawMatrix().Cols {
		column, scale := mat.Col(nil, j, centred), 0.0
		if length := floats.Norm(column, 2); length > 1e-9*floats.Norm(mat.Col(nil, j, original), 2) {
			scale, varying = 1/length, varying+1
		}
		floats.Scale(scale, column)
		centred.SetCol(j, column)
	}
	return varying
}
