package csg_test

import (
	"fmt"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/lab"
)

func Example() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	task := datasets.Synthetic(datasets.Correlation(0))
	run := lab.Fit(task, csg.New(csg.Plain), lab.StoreIn(dir), lab.Quiet())
	fmt.Println("s is identified:", lab.Must(run.Identification()).Passed())
	// Output: s is identified: true
}
