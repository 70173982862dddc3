package dist

import (
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"
)

// InvertLower inverts a lower-triangular [d, d] matrix with 2⌈log₂ d⌉ matrix products.
//
// If W inverts the diagonal blocks of size b, and C holds the blocks that join them in pairs,
// then W − W C W inverts the diagonal blocks of size 2b.
//
// The gradient is exact and costs two products. Second derivatives with respect to l are not exact.
func InvertLower(l *graph.Node) *graph.Node {
	g, d := l.Graph(), dim(l)
	fixed := graph.StopGradient(l)
	w := DiagonalMatrix(graph.Reciprocal(diagonalOf(fixed)))
	for block := 1; block < d; block *= 2 {
		joins := mask(g, l.DType(), d, func(i, j int) bool { return i/block == j/block+1 && (j/block)%2 == 0 })
		w = graph.Sub(w, graph.MatMul(graph.MatMul(w, graph.Mul(fixed, joins)), w))
	}
	// dW = −W dL W, added as a term whose value is zero.
	return graph.Sub(w, graph.MatMul(graph.MatMul(w, graph.TakeLowerTriangular(graph.Sub(l, fixed), 0)), w))
}

// Cholesky returns the lower-triangular L with L Lᵀ = a, for a positive-definite [d, d] matrix.
// Anything else gives NaN. It is one loop on the device, so the graph's size does not depend on d.
//
// The gradient is exact and avoids the loop. Second derivatives with respect to a are not exact.
func Cholesky(a *graph.Node) *graph.Node {
	d, fixed := dim(a), graph.StopGradient(a)
	l := Repeat(d, func(column *graph.Node, state ...*graph.Node) []*graph.Node {
		rest, l := state[0], state[1]
		pick := graph.Reshape(graph.OneHot(column, d, a.DType()), d, 1)
		values := graph.MatMul(rest, pick)
		values = graph.Div(values, graph.Sqrt(graph.ReduceAllSum(graph.Mul(values, pick))))
		return []*graph.Node{graph.Sub(rest, mulTransposed(values, values)), graph.Add(l, mulTransposed(values, pick))}
	}, fixed, graph.ZerosLike(fixed))[1]
	l = graph.StopGradient(graph.TakeLowerTriangular(l, 0))

	// dL = L Φ(L⁻¹ dA L⁻ᵀ), where Φ keeps the lower triangle and halves the diagonal.
	w := InvertLower(l)
	change := mulTransposed(graph.MatMul(w, graph.Sub(a, fixed)), w)
	phi := graph.MulScalar(graph.Add(graph.TakeLowerTriangular(change, 0), graph.TakeLowerTriangular(change, -1)), 0.5)
	return graph.Add(l, graph.MatMul(l, phi))
}

// Repeat takes a state through step so many times, as one loop on the device. It has no gradient.
func Repeat(times int, step func(index *graph.Node, state ...*graph.Node) []*graph.Node, state ...*graph.Node) []*graph.Node {
	g := state[0].Graph()
	parameters := func(g *graph.Graph) (index *graph.Node, current []*graph.Node) {
		index = graph.Parameter(g, "index", shapes.Make(dtypes.Int32))
		for i, part := range state {
			current = append(current, graph.Parameter(g, fmt.Sprint("state", i), part.Shape()))
		}
		return index, current
	}
	unfinished := graph.NewClosure(g, func(g *graph.Graph) []*graph.Node {
		index, _ := parameters(g)
		return []*graph.Node{graph.LessThan(index, graph.Const(g, int32(times)))}
	})
	body := graph.NewClosure(g, func(g *graph.Graph) []*graph.Node {
		index, current := parameters(g)
		return append([]*graph.Node{graph.OnePlus(index)}, step(index, current...)...)
	})
	return graph.While(unfinished, body, append([]*graph.Node{graph.Const(g, int32(0))}, state...)...)[1:]
}

// DiagonalMatrix puts a [d] vector on the diagonal of a [d, d] matrix.
func DiagonalMatrix(values *graph.Node) *graph.Node {
	return graph.Mul(identity(values), asRow(values))
}

func diagonalOf(square *graph.Node) *graph.Node {
	return graph.ReduceSum(graph.Mul(square, identity(square)), 0)
}

func identity(like *graph.Node) *graph.Node {
	return graph.ConvertDType(graph.Diagonal(like.Graph(), dim(like)), like.DType())
}

func mask(g *graph.Graph, dtype dtypes.DType, d int, keep func(i, j int) bool) *graph.Node {
	ones := mat.NewDense(d, d, nil)
	for i := range d {
		for j := range d {
			if keep(i, j) {
				ones.Set(i, j, 1)
			}
		}
	}
	return constant(g, dtype, ones)
}

// mulTransposed is a bᵀ.
func mulTransposed(a, b *graph.Node) *graph.Node {
	return graph.DotGeneral(a, []int{1}, nil, b, []int{1}, nil)
}

func constant(g *graph.Graph, dtype dtypes.DType, m mat.Matrix) *graph.Node {
	rows, columns := m.Dims()
	values := tensors.FromFlatDataAndDimensions(mat.DenseCopyOf(m).RawMatrix().Data, rows, columns)
	return graph.ConvertDType(graph.ConstTensor(g, values), dtype)
}

func asRow(vector *graph.Node) *graph.Node { return graph.Reshape(vector, 1, dim(vector)) }

// dim is the length of the last axis.
func dim(x *graph.Node) int { return x.Shape().Dim(-1) }

func rows(x *graph.Node) int { return x.Shape().Dim(0) }
