package datasets_test

import (
	"fmt"

	"github.com/causalnb/causalnb/datasets"
)

func Example() {
	data, err := datasets.Synthetic(datasets.Correlation(0.8)).Data()
	if err != nil {
		panic(err)
	}
	for _, split := range data.Scored() {
		fmt.Println(split)
	}
	// Output:
	// split "val": 2000 inputs of shape [8]
	// split "independent": 2000 inputs of shape [8]
	// split "reversed": 2000 inputs of shape [8]
}

func ExampleFromRows() {
	_, err := datasets.FromRows([][]float32{{1, 2}, {3}})
	fmt.Println(err)
	// Output: example 1 has 1 values, which is not the shape [2]
}
