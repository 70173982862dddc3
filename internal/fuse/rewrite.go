// Package fuse speeds up graphs on GoMLX's Go backend, which runs each operation as it is written.
//
// It works below automatic differentiation, and rounds as the backend does. So graph code, its gradients of
// any order, a run's key and its result all stay as they are.
package fuse

import (
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
)

// Backend returns the Go backend, with some operations given to faster kernels than it would choose.
func Backend(goBackend compute.Backend) compute.Backend { return backend{goBackend} }

type backend struct{ compute.Backend }

func (b backend) Builder(name string) compute.Builder {
	inner := b.Backend.Builder(name)
	return builder{inner, &rewriter{inner.Main(), inner}}
}

type builder struct {
	compute.Builder
	main *rewriter
}

func (b builder) Main() compute.Function { return b.main }

// A rewriter builds a graph's main function.
type rewriter struct {
	compute.Function
	builder compute.Builder
}

func (r *rewriter) shape(value compute.Value) shapes.Shape {
	shape, _ := r.builder.OpShape(value) // A value with no shape matches no rewrite, and its own operation reports it.
	return shape
}

func isMatrix(shape shapes.Shape) bool {
	return shape.Rank() == 2 && shape.DType == dtypes.Float32 && shape.Size() > 0
}

// Transpose does not copy for the order that a value has, which the gradient of every product asks for.
func (r *rewriter) Transpose(x compute.Value, order ...int) (compute.Value, error) {
	if slices.Equal(order, []int{0, 1}) && isMatrix(r.shape(x)) {
		return x, nil
	}
	return r.Function.Transpose(x, order...)
}

// Logistic takes the fused kernel, which uses every core.
func (r *rewriter) Logistic(x compute.Value) (compute.Value, error) {
	if isMatrix(r.shape(x)) {
		return r.FusedActivation(x, compute.ActivationConfig{Type: compute.ActivationSigmoid})
	}
	return r.Function.Logistic(x)
}

// DotGeneral lays a large product out so that the fewest values are transposed. The backend transposes the
// right side of a bᵀ, and both sides of aᵀ b, which is a weight's gradient.
func (r *rewriter) DotGeneral(a compute.Value, aSummed, aBatch []int, b compute.Value, bSummed, bBatch []int, config compute.DotGeneralConfig) (compute.Value, error) {
	// From this many multiplications on, the backend's kernel adds in one order for every layout.
	const large = 4 << 20
	left, right, summed := r.shape(a), r.shape(b), slices.Concat(aSummed, bSummed)
	switch {
	case !isMatrix(left) || !isMatrix(right) || len(aBatch)+len(bBatch) > 0 || config != compute.DotGeneralConfig{}:
	case slices.Equal(summed, []int{1, 1}) && left.Dim(0)*right.Size() >= large && right.Dim(0) >= 2*left.Dim(0):
		product, err := r.Function.DotGeneral(b, bSummed, nil, a, aSummed, nil, config)
		if err != nil {
			return nil, err
		}
		return r.Transpose(product, 1, 0)
	case slices.Equal(summed, []int{0, 0}) && left.Dim(1)*right.Size() >= large:
		transposed, err := r.Transpose(a, 1, 0)
		if err != nil {
			return nil, err
		}
		return r.Function.DotGeneral(transposed, []int{1}, nil, b, bSummed, nil, config)
	}
	return r.Function.DotGeneral(a, aSummed, aBatch, b, bSummed, bBatch, config)
}
