//go:build goexperiment.simd

package fuse

import (
	"simd"

	"github.com/gomlx/gomlx/core/graph"
)

// kernels lists the longest forms first. A pass over a block costs about the same whatever it computes.
var kernels = []kernel{
	{minus(leaf, times(over(leaf, plus(form{graph.NodeTypeSqrt, []form{leaf}}, leaf)), leaf)), rootStep},
	{plus(times(leaf, leaf), times(leaf, leaf)), twoProducts},
	{plus(times(leaf, leaf), leaf), productPlus},
	{plus(leaf, times(leaf, leaf)), plusProduct},
	{minus(leaf, times(leaf, leaf)), minusProduct},
	{plus(leaf, leaf), sum},
	{minus(leaf, leaf), difference},
}

var leaf form

func plus(a, b form) form  { return form{graph.NodeTypeAdd, []form{a, b}} }
func minus(a, b form) form { return form{graph.NodeTypeSub, []form{a, b}} }
func times(a, b form) form { return form{graph.NodeTypeMul, []form{a, b}} }
func over(a, b form) form  { return form{graph.NodeTypeDiv, []form{a, b}} }

func load(b *block, i int) simd.Float32s { return simd.LoadFloat32s(b[i:]) }

// rootStep is a − b / (√c + d) · e.
func rootStep(out *block, in *operands) {
	a, b, c, d, e := in[0], in[1], in[2], in[3], in[4]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Sub(load(b, i).Div(load(c, i).Sqrt().Add(load(d, i))).Mul(load(e, i))).Store(out[i:])
	}
}

// twoProducts is ab + cd.
func twoProducts(out *block, in *operands) {
	a, b, c, d := in[0], in[1], in[2], in[3]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Mul(load(b, i)).Add(load(c, i).Mul(load(d, i))).Store(out[i:])
	}
}

// productPlus is ab + c.
func productPlus(out *block, in *operands) {
	a, b, c := in[0], in[1], in[2]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Mul(load(b, i)).Add(load(c, i)).Store(out[i:])
	}
}

// plusProduct is a + bc.
func plusProduct(out *block, in *operands) {
	a, b, c := in[0], in[1], in[2]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Add(load(b, i).Mul(load(c, i))).Store(out[i:])
	}
}

// minusProduct is a − bc.
func minusProduct(out *block, in *operands) {
	a, b, c := in[0], in[1], in[2]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Sub(load(b, i).Mul(load(c, i))).Store(out[i:])
	}
}

// sum is a + b.
func sum(out *block, in *operands) {
	a, b := in[0], in[1]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Add(load(b, i)).Store(out[i:])
	}
}

// difference is a − b.
func difference(out *block, in *operands) {
	a, b := in[0], in[1]
	for i, lanes := 0, (simd.Float32s{}).Len(); i <= blockSize-lanes; i += lanes {
		load(a, i).Sub(load(b, i)).Store(out[i:])
	}
}
