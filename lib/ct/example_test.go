package ct_test

import (
	"fmt"
	"math/rand/v2"

	"github.com/causalnb/causalnb/lib/ct"
)

func ExampleEstimator_Effect() {
	// One hidden unit, and a bank of two x'. The logit of class 1 is relu(A r + B f(x')).
	estimator, _ := ct.NewEstimator([][]float32{{-5}, {-9}}, [][]float32{{0}, {1}}, []float32{0, 0})
	effect, err := estimator.Effect([][]float32{{1}, {2}}, 256, rand.New(rand.NewPCG(1, 2)))
	fmt.Printf("%.2f %v\n", effect.P, err)
	// Output: [0.50 0.50] <nil>
}
