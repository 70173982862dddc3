package testenv

import (
	"math/rand/v2"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"
)

// Compute runs float64 graph code and returns each result flat.
func Compute(backend compute.Backend, code func(g *graph.Graph) []*graph.Node) [][]float64 {
	var flat [][]float64
	for _, result := range Must(graph.CallOnceN(backend, code)) {
		flat = append(flat, tensors.MustCopyFlatData[float64](result))
	}
	return flat
}

// Const puts a matrix in a graph.
func Const(g *graph.Graph, m mat.Matrix) *graph.Node {
	rows, columns := m.Dims()
	return graph.Reshape(graph.Const(g, Flat(m)), rows, columns)
}

// Flat returns a matrix's entries in row-major order.
func Flat(m mat.Matrix) []float64 { return mat.DenseCopyOf(m).RawMatrix().Data }

// RandomMatrix has standard normal entries.
func RandomMatrix(rng *rand.Rand, rows, columns int) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	m.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, m)
	return m
}

// Noise is a float64 dist.Noise whose draws are constants.
type Noise struct {
	Graph *graph.Graph
	Rand  *rand.Rand
}

// Normal implements dist.Noise.
func (n Noise) Normal(dims ...int) *graph.Node { return n.draw(dims, n.Rand.NormFloat64) }

// Uniform implements dist.Noise.
func (n Noise) Uniform(dims ...int) *graph.Node { return n.draw(dims, n.Rand.Float64) }

func (n Noise) draw(dims []int, one func() float64) *graph.Node {
	values := make([]float64, dims[0]*dims[1])
	for i := range values {
		values[i] = one()
	}
	return graph.ConstTensor(n.Graph, tensors.FromFlatDataAndDimensions(values, dims...))
}
