package store_test

import (
	"fmt"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/store"
)

func ExampleStore_List() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	lab.Must(lab.Fit(datasets.Synthetic(), baseline.ERM(baseline.Plain), lab.StoreIn(dir), lab.Quiet()).Result())
	for _, entry := range lab.Must(store.Store{Dir: dir}.List()) {
		fmt.Println(entry.Task, entry.Method, entry.Steps, entry.Finished())
	}
	// Output: synthetic erm 1000 true
}
