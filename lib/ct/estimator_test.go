package ct_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/ct"
)

func normals(rng *rand.Rand, rows, columns int, std float64) [][]float32 {
	m := make([][]float32, rows)
	for i := range m {
		for range columns {
			m[i] = append(m[i], float32(std*rng.NormFloat64()))
		}
	}
	return m
}

type readout struct {
	bank, weights [][]float32
	bias          []float32
}

func randomReadout(rng *rand.Rand, bank, hidden, classes int) readout {
	return readout{normals(rng, bank, hidden, 1), normals(rng, classes, hidden, 1/math.Sqrt(float64(hidden))), normals(rng, 1, classes, 0.3)[0]}
}

func (o readout) estimator() *ct.Estimator { return Must(ct.NewEstimator(o.bank, o.weights, o.bias)) }

func (o readout) logits(a, b []float32) (logits []float64) {
	for y, weights := range o.weights {
		logit := float64(o.bias[y])
		for h, weight := range weights {
			logit += float64(weight) * max(float64(a[h])+float64(b[h]), 0)
		}
		logits = append(logits, logit)
	}
	return logits
}

func softmax(logits []float64) (p []float64) {
	for _, logit := range logits {
		p = append(p, math.Exp(logit-floats.LogSumExp(logits)))
	}
	return p
}

func TestEqualsTheLiteralDoubleLoop(t *testing.T) {
	Property(t, func(t *rapid.T) {
		rng, size := seeded.Stream(rapid.Int().Draw(t, "seed")), func(name string, low, high int) int { return rapid.IntRange(low, high).Draw(t, name) }
		hidden, classes, nj := size("hidden", 1, 70), size("classes", 2, 13), size("nj", 1, 1500)
		o, fromR := randomReadout(rng, size("bank", 1, 50), hidden, classes), normals(rng, size("ni", 1, 10), hidden, 2)
		p, logits, weight := make([]float64, classes), make([]float64, classes), 1/float64(len(fromR)*nj)
		draws := seeded.Stream(7)
		for range nj {
			other := o.bank[draws.IntN(len(o.bank))]
			for _, a := range fromR {
				floats.AddScaled(p, weight, softmax(o.logits(a, other)))
				floats.AddScaled(logits, weight, o.logits(a, other))
			}
		}
		Close(t, "probabilities", Must(o.estimator().Effect(fromR, nj, seeded.Stream(7))).P, p, 1e-5)
		Close(t, "logits", Must(o.estimator().LogitAverage(fromR, nj, seeded.Stream(7))), softmax(logits), 1e-5)
	})
}

// r has a finite population here, so that the exact effect can be enumerated.
func TestIntervalsCover(t *testing.T) {
	const hidden, classes, repeats = 32, 4, 1500
	for _, spreadOfR := range []float64{0, 0.15, 0.6} {
		rng := seeded.Stream(1, spreadOfR)
		o, population := randomReadout(rng, 200, hidden, classes), normals(rng, 300, hidden, spreadOfR)
		exact := make([]float64, classes)
		for _, a := range population {
			for _, b := range o.bank {
				floats.AddScaled(exact, 1.0/(200*300), softmax(o.logits(a, b)))
			}
		}
		estimator, covered := o.estimator(), 0.0
		for range repeats {
			var fromR [][]float32
			for range 10 {
				fromR = append(fromR, population[rng.IntN(len(population))])
			}
			effect := Must(estimator.Effect(fromR, 256, rng))
			for y, truth := range exact {
				if low, high := effect.Interval(y); low <= truth && truth <= high {
					covered += 1.0 / (repeats * classes)
				}
			}
		}
		t.Logf("with r spread by %v, the intervals cover %.1f%%", spreadOfR, 100*covered)
		Near(t, "coverage", covered, 0.95, 0.015)
	}
}

func TestMemoryDoesNotGrowWithNj(t *testing.T) {
	rng := seeded.Stream(2)
	estimator, fromR := randomReadout(rng, 20, 8, 3).estimator(), normals(rng, 2, 8, 1)
	allocations := func(nj int) float64 {
		return testing.AllocsPerRun(1, func() { Must(estimator.Effect(fromR, nj, rng)) })
	}
	Near(t, "allocations", allocations(1_000_000), allocations(10), 0)
}

func TestEstimatorNamesBadInput(t *testing.T) {
	rng := seeded.Stream(3)
	o := randomReadout(rng, 5, 4, 2)
	_, err := ct.NewEstimator(nil, o.weights, o.bias)
	ErrorWith(t, err, "bank of x' is empty")
	_, err = o.estimator().Effect(normals(rng, 2, 4, 1), 0, rng)
	ErrorWith(t, err, "Nj, must be at least 1")
	_, err = o.estimator().Effect(normals(rng, 2, 3, 1), 5, rng)
	ErrorWith(t, err, "has 3 values, but the hidden layer has 4")
	if low, high := Must(o.estimator().Effect(normals(rng, 1, 4, 1), 5, rng)).Interval(0); low != 0 || high != 1 {
		t.Errorf("one draw of r gave the interval [%v, %v]", low, high)
	}
}
