package ct

import "golang.org/x/sys/cpu"

// These loops are in assembly because the compiler spills the sums of the same code in package simd,
// which makes it less than half as fast. No slice may be empty, and none shorter than the first.

//go:noescape
func projectAVX2(terms *[groupSize]lanes, hidden []lanes, negated []float32, weights []group, offset *group)

//go:noescape
func softmaxAVX2(terms []lanes)

//go:noescape
func accumulateAVX2(terms []lanes, mask *lanes, row, columns, squares []lanes)

func fastestKernel() kernel {
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		return kernel{projectAVX2, softmaxAVX2, accumulateAVX2}
	}
	return portable
}
