package bounds

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/lib/device"
)

// samplesPerBatch bounds the memory of a Monte Carlo estimate.
const samplesPerBatch = 8192

// Fisher is F(q ‖ p) = E_q ‖∇ log q − ∇ log p‖². For q = N(m̃, S̃), p = N(m, S) and D = S⁻¹ − S̃⁻¹, it is
//
//	tr(D S̃ D) + ‖S⁻¹(m̃ − m)‖²
func Fisher(q, p Gaussian) (float64, error) {
	fq, fp, err := factorBoth(q, p)
	if err != nil {
		return 0, err
	}
	slope, offset := scoreGap(fq, fp)
	return meanSquare(slope, q.Cov, offset), nil
}

// scoreGap gives ∇ log q − ∇ log p at z as slope·(z − m̃) + offset.
func scoreGap(q, p *factored) (slope, offset *mat.Dense) {
	return difference(p.precision, q.precision), product(p.precision, difference(vector(q.Mean), vector(p.Mean)))
}

// KL is KL(q ‖ p) = E_q[log q − log p]. Unlike Fisher, it does not change when z is rescaled.
func KL(q, p Gaussian) (float64, error) {
	fq, fp, err := factorBoth(q, p)
	if err != nil {
		return 0, err
	}
	slope, offset := scoreGap(fq, fp)
	shift := mat.Dot(difference(vector(q.Mean), vector(p.Mean)).ColView(0), offset.ColView(0))
	return max(0, (product(slope, q.Cov).Trace()+shift+fp.cholesky.LogDet()-fq.cholesky.LogDet())/2), nil
}

// A Density is graph code for a log-density. It maps float64 points [n, d] to [n], each row by itself.
type Density func(z *graph.Node) *graph.Node

// FisherMC estimates F(q ‖ p) from samples of q, for any differentiable log-densities. Neither need be normalised.
func FisherMC(samples mat.Matrix, q, p Density) (Estimate, error) {
	return expectation(samples, q, p, func(z, logRatio *graph.Node) *graph.Node {
		return graph.ReduceSum(graph.Square(autodiff.Gradient(graph.ReduceAllSum(logRatio), z)[0]), 1)
	})
}

// KLMC estimates KL(q ‖ p) from samples of q. Both densities must be normalised.
func KLMC(samples mat.Matrix, q, p Density) (Estimate, error) {
	return expectation(samples, q, p, func(_, logRatio *graph.Node) *graph.Node { return logRatio })
}

func expectation(samples mat.Matrix, q, p Density, term func(z, logRatio *graph.Node) *graph.Node) (Estimate, error) {
	if q == nil || p == nil {
		return Estimate{}, errors.New("both densities are needed")
	}
	exec, err := graph.NewExec(device.Host(), func(z *graph.Node) *graph.Node {
		logQ, logP := q(z), p(z)
		if n := z.Shape().Dim(0); logQ.Shape().CheckDims(n) != nil || logP.Shape().CheckDims(n) != nil {
			panic(fmt.Errorf("a log-density must give one value for each of the %d points, but they give %s and %s", n, logQ.Shape(), logP.Shape()))
		}
		return term(z, graph.Sub(logQ, logP))
	})
	if err != nil {
		return Estimate{}, err
	}
	defer exec.Finalize()
	_, d := samples.Dims()
	var terms []float64
	for batch := range slices.Chunk(mat.DenseCopyOf(samples).RawMatrix().Data, max(1, samplesPerBatch*d)) {
		values, err := exec.Call1(tensors.FromFlatDataAndDimensions(batch, len(batch)/d, d))
		if err != nil {
			return Estimate{}, err
		}
		terms = append(terms, tensors.MustCopyFlatData[float64](values)...)
	}
	return estimateMean(terms)
}
