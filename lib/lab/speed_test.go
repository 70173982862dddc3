package lab_test

import (
	"testing"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/lab"
)

// These take their models from the user's run store.

func BenchmarkBoundReport(b *testing.B) {
	run := lab.Fit(datasets.ShiftedMNIST(), csg.Independent())
	Must(run.Result())
	for b.Loop() {
		Must(lab.BoundTable(run, "centered").Cells())
	}
}

func BenchmarkQueriesFromImages(b *testing.B) {
	run := lab.Fit(datasets.ColoredMNIST(), ct.New())
	Must(run.Result())
	x := Must(run.Task().Split("ood")).X
	for b.Loop() {
		Must(run.Effects(x))
	}
	b.ReportMetric(float64(b.N*x.Len())/b.Elapsed().Seconds(), "queries/s")
}
