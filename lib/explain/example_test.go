package explain_test

import (
	"fmt"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/explain"
)

func ExampleLIME() {
	firstPixel := func(x datasets.Inputs) (scores []float64, _ error) {
		for _, image := range x.Rows() {
			scores = append(scores, float64(image[0]))
		}
		return scores, nil
	}
	heat, err := explain.LIME([]float32{1, 0, 0, 0}, []int{2, 2, 1}, []int{0, 1, 2, 3}, 200, firstPixel)
	fmt.Printf("%.0f %v\n", heat, err)
	// Output: [1 0 0 0] <nil>
}
