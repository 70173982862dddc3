package baseline_test

import (
	"fmt"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
)

func Example() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	run := lab.Fit(datasets.Synthetic(), baseline.ERM(baseline.Plain), lab.StoreIn(dir), lab.Quiet())
	fmt.Printf("%.1f on validation\n", lab.Must(run.Score("val")))
	// Output: 0.9 on validation
}
