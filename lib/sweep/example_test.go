package sweep_test

import (
	"fmt"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/sweep"
)

func Example() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	s := sweep.Sweep{
		Tasks: sweep.Tasks(datasets.Synthetic()), Methods: sweep.Methods(baseline.ERM(baseline.Plain)),
		Space: sweep.Space{Trials: 2}, Seeds: 2, Store: dir, Quiet: true,
	}
	results := lab.Must(s.Results())
	fmt.Println(results.Finished, "jobs;", lab.Must(results.Table().Cells()).Header)
	// Output: 4 jobs; [Method independent reversed]
}
