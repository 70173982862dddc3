package course_test

import (
	"math"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/course"
)

func Example() {
	course.CheckKL(func(_, _ float64) float64 { panic(course.Unsolved) })
	course.CheckKL(func(mean, std float64) float64 { return (mean*mean+std*std)/2 - math.Log(std) })
	course.CheckKL(func(mean, std float64) float64 { return (mean*mean+std*std-1)/2 - math.Log(std) })
	// Output:
	// ○ Not tried yet: put your answer in place of the panic.
	// ✗ Not yet: kl(1, 0.5) gave [1.318], and should give [0.8181].
	//   Hint: kl(0, 1) must be 0, so a constant is missing.
	// ✓ That is right.
}

func Example_hints() {
	course.CheckSoftplus(func(*graph.Node) *graph.Node { panic(course.Unsolved) })
	course.CheckSoftplus(func(x *graph.Node) *graph.Node { return graph.Log1p(graph.Exp(x)) })
	course.CheckFairShifts(func() (_, _ datasets.Shift) { return datasets.Shift{Std: 2}, datasets.Shift{Std: 3} })
	course.CheckSelection(func(_, test []float64) float64 { return slices.Max(test) })
	course.CheckCosine(func(a, _ []float64) float64 { return a[2] })
	// Output:
	// ○ Not tried yet: put your answer in place of the panic.
	// ✗ Not yet: softplus([1000]) gave [+Inf], and should give [1000].
	//   Hint: e¹⁰⁰⁰ overflows. Take max(x, 0) out of the logarithm, so that the exponent is −|x|.
	// ✗ Not yet: the classes have different spreads, so distance from the middle predicts the label.
	//   Hint: equal means are not enough for independence
	// ✗ Not yet: reported([90 97 93], [80 60 70]) gave [80], and should give [60].
	//   Hint: That is the best test score. Choosing by it lets the test labels in.
	// ✗ Not yet: your code panicked: runtime error: index out of range [2] with length 2
}
