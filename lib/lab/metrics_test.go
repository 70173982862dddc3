package lab_test

import (
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
)

func TestMetricTablesAndFigures(t *testing.T) {
	runs := lab.Seeds(2, Stripes(3), baseline.ERM(func(c *baseline.Settings) { c.Steps, c.Width = 200, 0.2 }), lab.StoreIn(t.TempDir()), lab.Quiet())
	Contains(t, string(Must(lab.Metrics("test", runs).Render("txt"))), "Worst-group", "calibration", "100.0 ± 0.0")
	Contains(t, string(Must(lab.AccuracyBy("group", "test", runs).Render("txt"))), "group r")
	Contains(t, string(Must(lab.Reliability("test", runs).Render("svg"))), "ERM, ECE")
	Contains(t, string(Must(lab.Confusion(runs[0], "test").Render("svg"))), ">100<")
	_, err := lab.AccuracyBy("colour", "test", runs).Cells()
	ErrorWith(t, err, "class, environment, group")
}
