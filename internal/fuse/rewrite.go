// Package fuse speeds up graphs on GoMLX's Go backend, which runs each operation as it is written.
//
// It works below automatic differentiation, so graph code, its gradients of any order and a run's key stay as they are.
package fuse

import (
	"slices"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
)

// Backend returns the Go backend, with common operations laid out better or replaced by its fused kernels.
func Backend(goBackend compute.Backend) compute.Backend { return backend{goBackend} }

type backend struct{ compute.Backend }

func (b backend) Builder(name string) compute.Builder {
	inner := b.Backend.Builder(name)
	return builder{inner, &rewriter{inner.Main(), inner, map[compute.Value]origin{}}}
}

type builder struct {
	compute.Builder
	main *rewriter
}

func (b builder) Main() compute.Function { return b.main }

// A rewriter builds a graph's main function. What a rewrite makes needless stays in the graph, and is never run.
type rewriter struct {
	compute.Function
	builder compute.Builder
	origins map[compute.Value]origin
}

// An origin says that a value is a step towards a fused kernel, and what from.
type origin struct {
	kind kind
	of   compute.Value
}

type kind int

const (
	_           kind = iota
	one              // The float32 scalar 1.
	exponential      // exp(of)
	sigmoid          // σ of anything
	complement       // 1 − of, where that is a sigmoid
	slope            // of × (1 − of), likewise
)

func (r *rewriter) note(o origin) func(compute.Value, error) (compute.Value, error) {
	return func(value compute.Value, err error) (compute.Value, error) {
		if err == nil {
			r.origins[value] = o
		}
		return value, err
	}
}

func (r *rewriter) shape(value compute.Value) shapes.Shape {
	shape, _ := r.builder.OpShape(value) // A value with no shape matches no rewrite, and its own operation reports it.
	return shape
}

func (r *rewriter) isMatrix(value compute.Value) bool {
	return r.shape(value).Rank() == 2 && r.shape(value).DType == dtypes.Float32 && r.shape(value).Size() > 0
}

func (r *rewriter) Constant(flat any, dims ...int) (compute.Value, error) {
	if values, _ := flat.([]float32); len(dims) == 0 && slices.Equal(values, []float32{1}) {
		return r.note(origin{kind: one})(r.Function.Constant(flat))
	}
	return r.Function.Constant(flat, dims...)
}

// Transpose does not copy for the order that a value has, which the gradient of every product asks for.
func (r *rewriter) Transpose(x compute.Value, order ...int) (compute.Value, error) {
	if slices.IsSorted(order) && len(order) == r.shape(x).Rank() {
		return x, nil
	}
	return r.Function.Transpose(x, order...)
}

// DotGeneral chooses the layout in which the backend transposes the fewest values. It transposes the right side
// of a bᵀ, and both sides of aᵀ b, which is a weight's gradient.
func (r *rewriter) DotGeneral(a compute.Value, aSummed, aBatch []int, b compute.Value, bSummed, bBatch []int, config compute.DotGeneralConfig) (compute.Value, error) {
	if r.isMatrix(a) && r.isMatrix(b) && len(aBatch)+len(bBatch) == 0 && config == (compute.DotGeneralConfig{}) {
		switch summed := slices.Concat(aSummed, bSummed); {
		case slices.Equal(summed, []int{1, 1}) && r.shape(b).Dim(0) >= 2*r.shape(a).Dim(0):
			product, err := r.Function.DotGeneral(b, bSummed, nil, a, aSummed, nil, config)
			if err != nil {
				return nil, err
			}
			return r.Transpose(product, 1, 0)
		case slices.Equal(summed, []int{0, 0}):
			transposed, err := r.Transpose(a, 1, 0)
			if err != nil {
				return nil, err
			}
			return r.Function.DotGeneral(transposed, []int{1}, nil, b, bSummed, nil, config)
		}
	}
	return r.Function.DotGeneral(a, aSummed, aBatch, b, bSummed, bBatch, config)
}

func (r *rewriter) Exp(x compute.Value) (compute.Value, error) {
	return r.note(origin{exponential, x})(r.Function.Exp(x))
}

// Log1p finds a softplus.
func (r *rewriter) Log1p(x compute.Value) (compute.Value, error) {
	if o := r.origins[x]; o.kind == exponential && r.isMatrix(x) {
		return r.FusedActivation(o.of, compute.ActivationConfig{Type: compute.ActivationSoftplus})
	}
	return r.Function.Log1p(x)
}

func (r *rewriter) Logistic(x compute.Value) (compute.Value, error) {
	if r.isMatrix(x) {
		return r.note(origin{kind: sigmoid})(r.FusedActivation(x, compute.ActivationConfig{Type: compute.ActivationSigmoid}))
	}
	return r.Function.Logistic(x)
}

func (r *rewriter) Sub(x, y compute.Value) (compute.Value, error) {
	if r.origins[x].kind == one && r.origins[y].kind == sigmoid {
		return r.note(origin{complement, y})(r.Function.Sub(x, y))
	}
	return r.Function.Sub(x, y)
}

// Mul finds the gradient of a sigmoid.
func (r *rewriter) Mul(x, y compute.Value) (compute.Value, error) {
	switch o := r.origins[y]; {
	case o.kind == complement && o.of == x:
		return r.note(origin{slope, x})(r.Function.Mul(x, y))
	case o.kind == slope && r.shape(x).Equal(r.shape(y)):
		return r.FusedActivationVJP(o.of, nil, x, compute.ActivationConfig{Type: compute.ActivationSigmoid})
	}
	return r.Function.Mul(x, y)
}
