package bounds

import (
	"math"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
)

// rankTolerance is the smallest ratio of singular values that float32 Jacobians can tell from 0.
const rankTolerance = 1e-6

// Jacobian differentiates f, which maps [m, d] to [m, outputs] row by row, at each row of z.
// It returns [n, d, outputs]: each point's transposed Jacobian.
//
// A gradient is linear in the weights on the outputs, so differentiating it once more gives a derivative
// along one input. That takes d copies of a point, where plain gradients would take one for each output.
func Jacobian(f func(*graph.Node) *graph.Node, z *graph.Node) *graph.Node {
	n, d := z.Shape().Dim(0), z.Shape().Dim(1)
	copies := graph.Reshape(graph.BroadcastToDims(graph.ExpandAxes(z, 1), n, d, d), n*d, d)
	axes := graph.Reshape(graph.BroadcastPrefix(graph.ConvertDType(graph.Diagonal(z.Graph(), d), z.DType()), n), n*d, d)
	y := graph.Reshape(f(copies), n*d, -1)
	weights := graph.OnesLike(y)
	pulled := autodiff.Gradient(graph.ReduceAllSum(graph.Mul(y, weights)), copies)[0]
	return graph.Reshape(autodiff.Gradient(graph.ReduceAllSum(graph.Mul(pulled, axes)), weights)[0], n, d, -1)
}

// A Linearisation is what the bound needs of the decoder f and the label head g at one point.
type Linearisation struct {
	// DecoderMin and DecoderMax are J_f's extreme singular values, and HeadMax is J_g's largest.
	DecoderMin, DecoderMax, HeadMax float64
	// HeadRank is J_g's rank.
	HeadRank int
	// sensitivity is J_g (J_fᵀ J_f)⁻¹, over the directions that the decoder does not lose.
	sensitivity *mat.Dense
}

// Linearise takes the Jacobians J_f, as [dx, dz], and J_g, as [dy, dz].
func Linearise(decoder, head *mat.Dense) Linearisation {
	var eigen mat.EigenSym // Of J_fᵀ J_f, which is several times quicker than an SVD of J_f.
	var vectors, scaled mat.Dense
	eigen.Factorize(gram(decoder, 1), true)
	eigen.VectorsTo(&vectors)
	squares := eigen.Values(nil)
	var svd mat.SVD
	svd.Factorize(head, mat.SVDNone)
	l := Linearisation{
		DecoderMin: math.Sqrt(max(squares[0], 0)), DecoderMax: math.Sqrt(squares[len(squares)-1]),
		HeadMax: svd.Values(nil)[0], HeadRank: svd.Rank(1e-3),
	}
	scaled.Apply(func(_, j int, value float64) float64 {
		if squares[j] <= math.Pow(rankTolerance*l.DecoderMax, 2) {
			return 0
		}
		return value / squares[j]
	}, product(head, &vectors))
	l.sensitivity = product(&scaled, vectors.T())
	return l
}

// RankDeficient reports whether the decoder loses a direction of z here.
func (l Linearisation) RankDeficient() bool { return l.DecoderMin <= rankTolerance*l.DecoderMax }
