package kernel_test

import (
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/kernel"
)

func ExamplePreloaded() {
	fmt.Println(slices.Contains(kernel.Preloaded(), "gonum.org/v1/gonum/mat"))
	// Output: true
}
