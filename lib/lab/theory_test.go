package lab_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/bounds"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/plotting"
)

func TestBoundOfATrainedModelIsNearTheTrueModels(t *testing.T) {
	task := datasets.Synthetic(datasets.ContinuousLabel(), datasets.Noise(0.1))
	run := lab.Fit(task, csg.New(csg.Plain, func(c *csg.Settings) { c.NoiseStd = 0.1 }))
	// A mild shift, since the network knows nothing of inputs far from its training data.
	report := Must(run.Bound(Must(datasets.Synthetic(datasets.Correlation(0.8), datasets.Noise(0.1)).Split("train")).X))
	truth := bounds.Linear{F: mat.NewDense(8, 2, slices.Concat(datasets.Mixing()...)), G: mat.NewDense(1, 2, []float64{1, 0}), Noise: 0.1}
	want := Must(truth.Errors(bounds.Correlated(1, 0.8), bounds.Correlated(1, 0.9)))
	t.Logf("measured %+v, true %+v", report, want)
	Near(t, "the noise", report.Noise, 8*0.1*0.1, 0.01)
	// The leading term does not depend on the model's coordinates, so it can be compared.
	Near(t, "log₁₀ of the leading term", math.Log10(report.Training.LeadingOrder.Value), math.Log10(want.LeadingOrder), 0.3)
	if report.Training.Bound < report.Training.LeadingOrder.Value || len(report.Failures) > 0 {
		t.Errorf("the bound should apply, and be above its leading term: %+v", report)
	}
	shifts := Must(run.Shifts(Must(task.Split("reversed")), Must(task.Split("train")), Must(task.Split("independent"))))
	if shifts[0].Domain != "train" || shifts[2].Domain != "reversed" {
		t.Errorf("the ranking is %+v", shifts)
	}
}

func TestBoundSaysWhenItDoesNotApply(t *testing.T) {
	table := Must(lab.BoundTable(lab.Fit(Stripes(2), csg.Independent(brief)), "test").Cells())
	Contains(t, table.Caption, "does not apply", "rank-deficient", "not injective")
	if text := strings.Join(slices.Concat(table.Rows...), " "); strings.Contains(text, "NaN") || !strings.Contains(text, "vacuous") {
		t.Errorf("the table is %s", text)
	}
}

func TestIdentificationFailsAtFullCorrelation(t *testing.T) {
	at := func(rho float64) bounds.Identification {
		return Must(lab.Fit(datasets.Synthetic(datasets.Correlation(rho)), csg.Independent(csg.Plain)).Identification())
	}
	if moderate, full := at(0.5), at(1); !moderate.Passed() || full.Passed() {
		t.Errorf("at 0.5 s is %v, and at 1 it is %v", moderate, full)
	}
	_, err := lab.Fit(Stripes(2), csg.New(brief)).Identification()
	ErrorWith(t, err, "cannot vary v")
}

func TestTheoryFiguresDraw(t *testing.T) {
	test, train := bounds.Correlated(1, 0), bounds.Correlated(1, 0.9)
	linear := bounds.Linear{F: mat.NewDense(2, 2, []float64{1, 0.5, 0, 1}), G: mat.NewDense(1, 2, []float64{1, 0})}
	for want, figure := range map[string]*plotting.Figure{
		"F = 81.2":             lab.ScoreFields(test, train),
		"leading order":        lab.ErrorByNoise(linear, test, train),
		"Test correlation":     lab.BoundMap(),
		"noise 0.3":            lab.LeakByCorrelation(csg.New(csg.Plain, brief), []float64{0, 1}, []float64{0.3}, 1),
		"Learned target prior": lab.AdaptedPrior(lab.Fit(datasets.Synthetic(), csg.Adapted(csg.Plain, brief), lab.Target("reversed"))),
	} {
		Contains(t, string(Must(figure.Render("svg"))), want)
	}
}
