//go:build !goexperiment.simd

package fuse

// With no kernels, the graph computes each new value, and Updates only copies it.
var kernels []kernel
