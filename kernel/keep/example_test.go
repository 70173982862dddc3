package keep_test

import (
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/causalnb/causalnb/kernel/keep"
)

func ExamplePrint() {
	keep.Print("text", tensors.FromValue([]float32{1, 2}))
	// Output:
	// "text"
	// (Float32)[2] [1 2]
}
