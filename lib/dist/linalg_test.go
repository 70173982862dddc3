package dist_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/dist"
)

// covariance returns a random matrix with the given condition number, and its Cholesky factor.
func covariance(rng *rand.Rand, d int, condition float64) (*mat.SymDense, *mat.TriDense) {
	var qr mat.QR
	var q mat.Dense
	qr.Factorize(RandomMatrix(rng, d, d))
	qr.QTo(&q)
	q.Apply(func(_, j int, v float64) float64 {
		return v * math.Pow(condition, -0.5*float64(j)/float64(max(d-1, 1)))
	}, &q)
	var a mat.SymDense
	var cholesky mat.Cholesky
	var l mat.TriDense
	a.SymOuterK(1, &q)
	cholesky.Factorize(&a)
	cholesky.LTo(&l)
	return &a, &l
}

func checkAlgebra(t Failer, backend compute.Backend, dtype dtypes.DType, rng *rand.Rand, d int, condition, tolerance float64) {
	a, l := covariance(rng, d, condition)
	var inverse mat.TriDense
	NoError(t, inverse.InverseTri(l))
	got := Compute(backend, func(g *graph.Graph) []*graph.Node {
		in := func(f func(*graph.Node) *graph.Node, m mat.Matrix) *graph.Node {
			return graph.ConvertDType(f(graph.ConvertDType(Const(g, m), dtype)), dtypes.Float64)
		}
		return []*graph.Node{in(dist.Cholesky, a), in(dist.InvertLower, l)}
	})
	Close(t, "Cholesky", got[0], Flat(l), tolerance)
	Close(t, "InvertLower", got[1], Flat(&inverse), tolerance*mat.Norm(&inverse, 2))
}

func TestAlgebraMatchesGonum(t *testing.T) {
	Property(t, func(t *rapid.T) {
		rng := seeded.Stream(rapid.Int().Draw(t, "seed"))
		condition := math.Pow(10, rapid.Float64Range(0, 10).Draw(t, "log condition"))
		checkAlgebra(t, device.Host(), dtypes.Float64, rng, rapid.IntRange(1, 40).Draw(t, "d"), condition, 1e-8)
	})
}

func TestAlgebraOnLargeIllConditionedMatrices(t *testing.T) {
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		checkAlgebra(t, backend, dtypes.Float64, seeded.Stream(1), 150, 1e12, 1e-7)
		checkAlgebra(t, backend, dtypes.Float32, seeded.Stream(2), 100, 1e4, 1e-4)
	})
}

func TestAlgebraGradientsMatchFiniteDifferences(t *testing.T) {
	const d, h = 7, 1e-6
	rng := seeded.Stream(3)
	a, l := covariance(rng, d, 50)
	weights, symmetric := RandomMatrix(rng, d, d), RandomMatrix(rng, d, d)
	symmetric.Add(symmetric, mat.DenseCopyOf(symmetric.T()))
	_, lower := covariance(rng, d, 2)
	for name, c := range map[string]struct {
		f             func(*graph.Node) *graph.Node
		at, direction mat.Matrix
	}{"Cholesky": {dist.Cholesky, a, symmetric}, "InvertLower": {dist.InvertLower, l, lower}} {
		got := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
			loss := func(x *graph.Node) *graph.Node { return graph.ReduceAllSum(graph.Mul(c.f(x), Const(g, weights))) }
			x, direction := Const(g, c.at), Const(g, c.direction)
			step := graph.MulScalar(direction, h)
			return []*graph.Node{
				graph.ReduceAllSum(graph.Mul(autodiff.Gradient(loss(x), x)[0], direction)),
				graph.DivScalar(graph.Sub(loss(graph.Add(x, step)), loss(graph.Sub(x, step))), 2*h),
			}
		})
		Close(t, name, got[0], got[1], 1e-5*math.Abs(got[1][0]))
	}
}
