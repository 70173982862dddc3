package course

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/scm"
)

// CheckSoftplus is exercise 1.1.
func CheckSoftplus(softplus func(x *graph.Node) *graph.Node) {
	grade(func() error {
		return cmp.Or(
			expect("softplus([-1 0 2])", apply(softplus, -1, 0, 2), gives("graph.Log1p(u) is log(1 + u), and graph.Exp(x) is eˣ.", 0.313262, math.Ln2, 2.126928),
				gives("That is softplus(−x). Check the sign in the exponent.", 1.313262, math.Ln2, 0.126928)),
			expect("softplus([1000])", apply(softplus, 1000), gives("e¹⁰⁰⁰ overflows. Take max(x, 0) out of the logarithm, so that the exponent is −|x|.", 1000)))
	})
}

// CheckCurvature is exercise 1.2.
func CheckCurvature(curvature func(f func(*graph.Node) *graph.Node, x *graph.Node) *graph.Node) {
	cube := func(x *graph.Node) *graph.Node { return graph.Mul(x, graph.Square(x)) }
	grade(func() error {
		return expect("the curvature of x³ at [1 3]", apply(func(x *graph.Node) *graph.Node { return curvature(cube, x) }, 1, 3),
			gives("A gradient is a node like any other. Sum it to a scalar, and take the gradient again.", 6, 18),
			gives("That is the first derivative. Differentiate it once more.", 3, 27))
	})
}

// CheckWorstClass is exercise 2.1.
func CheckWorstClass(worstClass func(predicted, labels []int) float64) {
	grade(func() error {
		return expect("worstClass([0 0 0 0 1 0 1 2], [0 0 0 0 1 1 1 2])", list(worstClass([]int{0, 0, 0, 0, 1, 0, 1, 2}, []int{0, 0, 0, 0, 1, 1, 1, 2})),
			gives("For each label, count its examples and how many of them are right. Return the least of those fractions.", 2.0/3),
			gives("That is the accuracy over all examples, which the commonest class decides.", 7.0/8),
			gives("That is the mean over classes. You want the lowest.", 8.0/9),
			gives("You grouped by the prediction. Group by the true label.", 4.0/5))
	})
}

// CheckFairShifts is exercise 2.2.
func CheckFairShifts(shifts func() (zeros, ones datasets.Shift)) {
	grade(func() error {
		switch zeros, ones := shifts(); {
		case zeros.Mean != ones.Mean:
			return errors.New("the classes have different mean positions, so position still predicts the label.\n  Hint: the shift must be independent of the class")
		case zeros.Std != ones.Std:
			return errors.New("the classes have different spreads, so distance from the middle predicts the label.\n  Hint: equal means are not enough for independence")
		case math.Abs(zeros.Mean)+4 > 2*zeros.Std:
			return errors.New("the shortcut is gone, but training never sees where many test digits are.\n  Hint: the jittered digits reach ±4 pixels. Cover that within two deviations")
		}
		return nil
	})
}

// CheckAdjustment is exercise 3.1.
func CheckAdjustment(effect func(pU, pYGivenXU []float64) float64) {
	grade(func() error {
		return expect("effect([0.7 0.2 0.1], [0.1 0.5 0.9])", list(effect(list(0.7, 0.2, 0.1), list(0.1, 0.5, 0.9))),
			gives("Multiply each P(y | x, u) by its P(u), and add them up.", 0.26),
			gives("You gave every u the same weight. Weigh each by P(u).", 0.5))
	})
}

// CheckParadox is exercise 3.2.
func CheckParadox(model func() scm.Model) {
	grade(func() error {
		m := model()
		var p [4]float64
		for i, query := range []scm.Model{m.Given("X", 1), m.Given("X", 0), m.Do("X", 1), m.Do("X", 0)} {
			y, err := query.P("Y")
			if err != nil {
				return fmt.Errorf("%w.\n  Hint: the model needs variables X and Y, and X must be able to be 0 and 1", err)
			}
			p[i] = 1 - y[0]
		}
		seen, done := p[0]-p[1], p[2]-p[3]
		switch {
		case done < 1e-9:
			return fmt.Errorf("doing X = 1 changes P(Y = 1) by %+.2f.\n  Hint: let Y copy X some of the time", done)
		case seen > -1e-9:
			return fmt.Errorf("seeing X = 1 changes P(Y = 1) by %+.2f.\n  Hint: add a hidden U that pushes X one way and Y the other, more strongly than X pushes Y", seen)
		}
		return nil
	})
}
