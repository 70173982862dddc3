package experiments_test

import (
	"os"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/experiments"
	. "github.com/causalnb/causalnb/internal/testenv"
)

func TestEverySweepCanBePlanned(t *testing.T) {
	dir, _ := datasets.InstalledMNIST()
	_, err := os.Stat(dir)
	Need(t, err)
	t.Setenv("CAUSALNB_RUNS", t.TempDir())
	for _, name := range experiments.Sweeps() {
		if results := Must(Must(experiments.Sweep(name)).Plan()).Results(); results.Jobs == 0 || len(results.Failures) > 0 {
			t.Errorf("%s has %v: %v", name, results, results.Failures)
		}
	}
}

func TestAWrongNameListsTheValidOnes(t *testing.T) {
	ErrorWith(t, experiments.Save(t.TempDir(), "quickstart", "shifted"), "held-out-pairs")
}
