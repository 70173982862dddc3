package eval_test

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/nets"
)

func TestMetricsOfAWorkedExample(t *testing.T) {
	spec := datasets.Spec{Shape: []int{2}, Classes: []string{"a", "b"}, Environments: []string{"x", "y"}, Groups: []string{"p", "q", "unseen"}, GroupSizes: []int{90, 10, 0}}
	predictions := [][]float32{{0.9, 0.1}, {0.9, 0.1}, {0.3, 0.7}, {0.9, 0.1}, {0.3, 0.7}} // Right, right, wrong, wrong, right.
	split := datasets.Split{X: Must(datasets.FromRows(predictions)), Y: []int{0, 0, 0, 1, 1}, Environment: []int{0, 0, 1, 1, 1}, Group: []int{0, 1, 1, 1, 0}}
	m := Must(eval.Measure(predictions, spec, split))
	for name, want := range map[string]float64{
		"accuracy": 0.6, "weighted": 0.9 + 0.1/3, "worst-group": 1.0 / 3, "balanced": (2.0/3 + 0.5) / 2, "worst-class": 0.5,
		"ece": 0.6*(0.9-2.0/3) + 0.4*(0.7-0.5),
	} {
		Near(t, name, Must(eval.FindSummary(name, spec)).Of(m, spec), want, 1e-6)
	}
	Near(t, "environment y", eval.Parts("environment", spec)[1].Of(m, spec), 1.0/3, 1e-9)
	if got := Must(eval.Confusion(predictions, spec, split)); !reflect.DeepEqual(got, [][]int{{2, 1}, {1, 1}}) {
		t.Errorf("the confusion matrix is %v", got)
	}

	predictions[2][1] = float32(math.NaN())
	_, err := eval.Measure(predictions, spec, split)
	ErrorWith(t, err, "example 2", "NaN")
}

func TestABenchmarksOwnRules(t *testing.T) {
	spec := datasets.Spec{Shape: []int{3}, Classes: []string{"a", "b", "c"}}
	predictions := [][]float32{{0.6, 0.3, 0.1}, {0.1, 0.8, 0.1}, {0.2, 0.1, 0.7}, {0.1, 0.6, 0.3}}
	for want, rule := range map[float64]datasets.Scoring{
		0.75: {Among: []int{1, 2}}, 1: {Merged: []int{1, 1, 1}}, 0.5: {Merged: []int{-1, 1, 1}, Trials: 2}, 0: {Trials: 2},
	} {
		m := Must(eval.Measure(predictions, spec, datasets.Split{X: Must(datasets.FromRows(predictions)), Y: []int{1, 1, 1, 1}, Scoring: rule}))
		Near(t, "accuracy", m.Score, want, 0)
	}
}

func bySeed(values ...float64) eval.BySeed {
	b := eval.BySeed{}
	for seed, value := range values {
		b[seed] = value
	}
	return b
}

// With two degrees of freedom, the two-sided p-value is 1 − t/√(2 + t²).
func TestPairedTestAgreesWithItsClosedForm(t *testing.T) {
	statistic := 2 * math.Sqrt(3)
	Near(t, "p", eval.PairedTest(bySeed(11, 52, 93, 7), bySeed(10, 50, 90)), 1-statistic/math.Sqrt(2+statistic*statistic), 1e-9)
}

func TestLeaders(t *testing.T) {
	best, steadilyWorse, noisy := bySeed(10, 50, 90), bySeed(9, 49.1, 88.9), bySeed(20, 40, 60)
	for _, c := range []struct {
		results []eval.BySeed
		lower   bool
		want    []bool
	}{
		{[]eval.BySeed{steadilyWorse, best, noisy, nil}, false, []bool{false, true, true, false}},
		{[]eval.BySeed{steadilyWorse, best}, true, []bool{true, false}},
		{[]eval.BySeed{bySeed(1), bySeed(2)}, false, []bool{false, false}},
	} {
		if got := eval.Leaders(c.results, c.lower); !slices.Equal(got, c.want) {
			t.Errorf("%v gave %v, want %v", c.results, got, c.want)
		}
	}
}

func TestOnlyLargeActivationsShrinkABatch(t *testing.T) {
	const wide = 5 << 20
	x := Must(datasets.FromRows(slices.Repeat([][]float32{{1}}, 8)))
	weights := nets.Weights{"w": {Dims: []int{1, wide}, Data: make([]float32, wide)}}
	for want, spread := range map[float32]bool{8: false, 1: true} {
		rows := Must(eval.Apply(weights, func(s *nets.Scope, x *graph.Node) *graph.Node {
			w := graph.Square(s.Param("w", nets.Constant(0), 1, wide))
			if spread {
				w = graph.Mul(w, x)
			}
			return graph.Add(graph.MulScalar(x, x.Shape().Dim(0)), graph.ReduceAllSum(w))
		}, x))
		Close(t, "the batch's size", rows[0], []float32{want}, 0)
	}
}
