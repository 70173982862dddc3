package bounds_test

import (
	"fmt"

	"github.com/causalnb/causalnb/lib/bounds"
)

func ExampleFisher() {
	fisher, err := bounds.Fisher(bounds.Correlated(1, 0), bounds.Correlated(1, 0.9))
	fmt.Printf("%.1f %v\n", fisher, err)
	// Output: 81.2 <nil>
}
