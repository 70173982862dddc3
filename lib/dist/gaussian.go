package dist

import (
	"math"

	"github.com/gomlx/gomlx/core/graph"
)

var halfLogTwoPi = 0.5 * math.Log(2*math.Pi)

// Normal is a Gaussian with independent coordinates. Mean is [n, d], or [1, d] for all rows alike.
// Std is a scalar or has Mean's shape.
type Normal struct{ Mean, Std *graph.Node }

// LogProb is Σᵢ −½ ((xᵢ − meanᵢ) / stdᵢ)² − log stdᵢ − ½ log 2π, for each row.
func (p Normal) LogProb(x *graph.Node) *graph.Node {
	residual := graph.Sub(x, p.Mean)
	if p.Std.IsScalar() { // Scaling the sums saves a pass over x.
		squares := graph.Div(graph.ReduceSum(graph.Square(residual), 1), graph.Square(p.Std))
		return gaussianLogProb(squares, graph.MulScalar(graph.Log(p.Std), dim(x)), dim(x))
	}
	squares := graph.ReduceSum(graph.Square(graph.Div(residual, p.Std)), 1)
	return gaussianLogProb(squares, graph.ReduceSum(graph.Log(p.Std), 1), dim(x))
}

// Sample draws mean + std·ε, through which gradients pass.
func (p Normal) Sample(noise Noise, n int) *graph.Node {
	return graph.Add(p.Mean, graph.Mul(p.Std, noise.Normal(n, dim(p.Mean))))
}

// Tile repeats the distribution's rows until there are n.
func (p Normal) Tile(n int) Normal {
	if p.Std.IsScalar() {
		return Normal{Tile(p.Mean, n), p.Std}
	}
	return Normal{Tile(p.Mean, n), Tile(p.Std, n)}
}

// Gaussian is N(mean, L Lᵀ), for a lower-triangular L with a positive diagonal.
type Gaussian struct {
	// Mean is [1, d], or [n, d] for a conditional distribution. L is [d, d].
	Mean, L *graph.Node
	inverse *graph.Node
}

// NewGaussian takes a [d] mean and a [d, d] Cholesky factor. It inverts the factor once, for all examples.
func NewGaussian(mean, l *graph.Node) Gaussian {
	l.AssertDims(dim(mean), dim(mean))
	return Gaussian{asRow(mean), l, InvertLower(l)}
}

// Whiten returns L⁻¹(x − mean) for each row, which is standard normal when x is a sample.
func (p Gaussian) Whiten(x *graph.Node) *graph.Node {
	return mulTransposed(graph.Sub(x, p.Mean), p.inverse)
}

// LogProb is −½ ‖L⁻¹(x − mean)‖² − Σᵢ log Lᵢᵢ − (d/2) log 2π, for each row.
func (p Gaussian) LogProb(x *graph.Node) *graph.Node {
	squares := graph.ReduceSum(graph.Square(p.Whiten(x)), 1)
	return gaussianLogProb(squares, graph.ReduceAllSum(graph.Log(diagonalOf(p.L))), dim(x))
}

// Sample draws mean + L ε.
func (p Gaussian) Sample(noise Noise, n int) *graph.Node {
	return graph.Add(p.Mean, mulTransposed(noise.Normal(n, dim(p.L)), p.L))
}

// Covariance is L Lᵀ.
func (p Gaussian) Covariance() *graph.Node { return mulTransposed(p.L, p.L) }

func gaussianLogProb(squares, logScale *graph.Node, d int) *graph.Node {
	return graph.Sub(graph.MulScalar(squares, -0.5), graph.AddScalar(logScale, float64(d)*halfLogTwoPi))
}
