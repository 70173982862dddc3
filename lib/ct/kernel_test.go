package ct

import (
	"math"
	"testing"

	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/internal/testenv"
)

func TestKernelsAgree(t *testing.T) {
	rng := seeded.Stream(0)
	random := func(rows int) (m [][]float32) {
		for range rows {
			m = append(m, []float32{float32(rng.NormFloat64()), float32(5 * rng.NormFloat64()), float32(rng.NormFloat64())})
		}
		return m
	}
	e, fromR := testenv.Must(NewEstimator(random(9), random(7), make([]float32, 7))), random(4)
	fast := testenv.Must(e.Effect(fromR, 100, seeded.Stream(1)))
	fromR = append(fromR, []float32{float32(math.NaN()), 0, 0})
	_, err := e.Effect(fromR, 100, rng)
	testenv.ErrorWith(t, err, "not finite")
	e.kernel = portable
	plain := testenv.Must(e.Effect(fromR[:4], 100, seeded.Stream(1)))
	testenv.Close(t, "P", fast.P, plain.P, 1e-6)
	testenv.Close(t, "StdErr", fast.StdErr, plain.StdErr, 1e-6)
}
