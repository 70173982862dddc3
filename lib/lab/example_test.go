package lab_test

import (
	"fmt"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
)

func ExampleFit() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	for range 2 {
		run := lab.Fit(datasets.Synthetic(), baseline.ERM(baseline.Plain), lab.StoreIn(dir), lab.Quiet())
		fmt.Printf("%v: from the store: %v\n", run, lab.Must(run.Result()).Cached)
	}
	// Output:
	// ERM on synthetic, seed 0: from the store: false
	// ERM on synthetic, seed 0: from the store: true
}
