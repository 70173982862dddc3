package eval_test

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/eval"
)

func ExamplePairedTest() {
	mine, theirs := eval.BySeed{0: 71, 1: 82, 2: 93}, eval.BySeed{0: 70, 1: 80, 2: 90}
	fmt.Printf("p = %.3f\n", eval.PairedTest(mine, theirs))
	// Output: p = 0.074
}
