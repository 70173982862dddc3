package experiments_test

import (
	"fmt"

	"github.com/causalnb/causalnb/experiments"
)

func ExampleSweep() {
	s, err := experiments.Sweep("shifted-mnist")
	fmt.Println(len(s.Methods), "methods on", s.Seeds, "seeds", err) // lab.Show(s) would train them.
	// Output: 3 methods on 10 seeds <nil>
}
