package main

import (
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/causalnb/causalnb/lib/device"
)

// productRaces find the processor's limit, which bounds every other race.
func productRaces() []race {
	return []race{productRace("float32", dtypes.Float32), productRace("bfloat16", dtypes.BFloat16)}
}

func productRace(precision string, dtype dtypes.DType) race {
	const side, repeats = 1024, 20
	rate := func(seconds float64) string { return fmt.Sprintf("%.0f GFLOP/s", 2*side*side*side/seconds/1e9) }
	return race{"A product of two 1024² matrices, " + precision, rate, 0, func() []contender {
		backend := must(device.Open(*deviceName))
		halves := tensors.FromFlatDataAndDimensions(slices.Repeat([]float32{0.5}, side*side), side, side)
		x := graph.MustExecOnce(backend, func(x *graph.Node) *graph.Node { return graph.ConvertDType(x, dtype) }, halves)
		multiply := graph.MustNewExec1(backend, func(a, b *graph.Node) *graph.Node {
			return graph.ConvertDType(graph.ReduceAllMax(graph.MatMul(a, b)), dtypes.Float64) // XLA would compute only a slice.
		})
		largest := func() float64 { return tensors.ToScalar[float64](multiply.MustCall(x, x)) }
		return []contender{{name: "causalnb", answer: []float64{largest()}, round: func() float64 {
			return timed(func() {
				for range repeats {
					largest()
				}
			}) / repeats
		}}, peer("PyTorch", "products", nil, map[string]any{"side": side, "precision": precision})}
	}}
}
