package sweep_test

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/sweep"
	"github.com/causalnb/causalnb/lib/trainer"
)

// copier answers with one column of its input, so every score is known beforehand.
type copier struct {
	Column int `json:"column"`
	// Poison multiplies the loss.
	Poison float64 `json:"poison"`
}

func (copier) Name() string { return "copier" }

func (c copier) Build(spec datasets.Spec) (trainer.Model, error) {
	return trainer.Custom{
		Recipe: trainer.Adam(0.1, trainer.Steps(1)),
		Loss: func(s *nets.Scope, _ trainer.Batch) []trainer.Term {
			return []trainer.Term{{Name: "poisoned", Weight: 1, Value: graph.Sqrt(graph.SubScalar(s.Param("w", nets.Constant(1)), c.Poison))}}
		},
		Predict: func(_ *nets.Scope, x *graph.Node) *graph.Node {
			one := graph.SliceAxis(x, 1, graph.AxisElem(c.Column))
			return graph.Concatenate([]*graph.Node{graph.OneMinus(one), one}, 1)
		},
	}.Build(spec)
}

// columns is a task on which each rule prefers another column. Of the validation examples, 90 are in one environment
// and 10 in the other. Column 0 is right in the large one alone, and column 1 on 80% of each. Column 2 is right on
// half of them. In the test split they are right on 10%, 70% and 90%.
func columns(flipTestLabels bool) *datasets.Task {
	split := func(name string, right func(i int) [3]bool) datasets.Split {
		s, rows := datasets.Split{Name: name}, make([][]float32, 100)
		for i := range rows {
			for _, ok := range right(i) {
				rows[i] = append(rows[i], map[bool]float32{true: 1}[ok == (i%2 == 1)])
			}
			if s.Y = append(s.Y, i%2); name != "test" {
				s.Environment = append(s.Environment, i/90)
			} else if flipTestLabels {
				s.Y[i] = 1 - s.Y[i]
			}
		}
		s.X = Must(datasets.FromRows(rows))
		return s
	}
	source := func(i int) [3]bool { return [3]bool{i < 90, i%10 < 8, i%10 < 5} }
	return datasets.New("columns", func() (datasets.Data, error) {
		return datasets.Data{
			Spec: datasets.Spec{Classes: []string{"0", "1"}, Environments: []string{"large", "small"}}, Train: split("train", source), Val: split("val", source),
			Tests: []datasets.Split{split("test", func(i int) [3]bool { return [3]bool{i < 10, i < 70, i < 90} })},
		}, nil
	})
}

func overColumns(t testing.TB) sweep.Sweep {
	return sweep.Sweep{
		Tasks: sweep.Tasks(columns(false)), Methods: sweep.Methods(copier{}), Space: sweep.Space{Grid: map[string][]string{"column": {"2", "1", "0"}}},
		Seeds: 2, Device: "go", Store: t.TempDir(), Quiet: true,
	}
}

func text(results *sweep.Results) string { return string(Must(results.Table().Render("txt"))) }

func TestEachRuleSelectsByItsOwnData(t *testing.T) {
	for rule, want := range map[string]struct {
		column   string
		accuracy float64
		caption  string
	}{
		"":                {"0", 10, "training-domain validation, among 3 settings"},
		sweep.LeaveOneOut: {"1", 70, "leave-one-domain-out"},
		sweep.Oracle:      {"2", 90, "oracle, by the labels of the very examples tested"},
	} {
		s := overColumns(t)
		s.Selection = rule
		results := Must(s.Results())
		cell := results.Cells[0][0]
		Close(t, rule, cell.Values.Values(), []float64{want.accuracy, want.accuracy}, 1e-9)
		if Contains(t, text(results), want.caption); cell.Chosen[1]["column"] != want.column {
			t.Errorf("rule %q chose %v", rule, cell.Chosen)
		}
	}
}

func TestOnlyTheOracleSeesTestLabels(t *testing.T) {
	for _, rule := range []string{"", sweep.LeaveOneOut, sweep.Oracle} {
		s := overColumns(t)
		s.Selection = rule
		before := Must(s.Results()).Cells[0][0].Keys
		s.Tasks = sweep.Tasks(columns(true))
		if same := maps.Equal(before, Must(s.Results()).Cells[0][0].Keys); same != (rule != sweep.Oracle) {
			t.Errorf("with the test labels flipped, rule %q chose the same runs: %v", rule, same)
		}
	}
}

func TestFinishedJobsAreNotRepeatedAndMissingOnesAreMarked(t *testing.T) {
	s := overColumns(t)
	Contains(t, Must(s.Plan()).Results().String(), "6 jobs: 0 finished, 0 failed, 6 to do")
	if keys := Must(store.Store{Dir: s.Store}.Keys()); len(keys) > 0 {
		t.Errorf("a dry run trained %v", keys)
	}
	Must(s.Results())
	first := Must(store.Store{Dir: s.Store}.List())

	s.Seeds = 3
	Contains(t, text(Must(s.Plan()).Results()), "10.0 ± 0.0 (2 of 3)", "Incomplete, with 9 jobs: 6 finished, 0 failed, 3 to do")
	if whole := text(Must(s.Results())); strings.Contains(whole, "Incomplete") {
		t.Error(whole)
	}
	if now := Must(store.Store{Dir: s.Store}.List()); len(now) != 9 || !reflect.DeepEqual(now[:6], first) {
		t.Errorf("the store went from %v to %v", first, now)
	}
}

func TestAFailedJobIsListedAndStopsNoOther(t *testing.T) {
	s := overColumns(t)
	s.Methods = []sweep.Method{{Custom: copier{Poison: 2}, Label: "bad"}, {Custom: copier{}, Label: "good"}, {Name: "groupdro", Space: sweep.Space{Grid: map[string][]string{"dim_s": {"2"}}}}}
	s.Grid = nil
	results := Must(s.Results())
	Contains(t, text(results), "– (0 of 2)", "10.0 ± 0.0", "2 finished, 4 failed, 0 to do")
	Contains(t, fmt.Sprint(Must(s.Plan()).Results().Failures), "bad on columns, seed 1", "poisoned", "NaN", "needs at least two groups")
}

func TestAnInterruptIsAnErrorAndNoFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	plan := Must(overColumns(t).Plan())
	ErrorWith(t, plan.Run(ctx), "interrupted")
	Contains(t, plan.Results().String(), "0 failed, 6 to do")
}

func brief(t *testing.T, names ...string) sweep.Sweep {
	s := sweep.Sweep{Tasks: sweep.Tasks(Stripes(2)), Space: sweep.Space{Set: sweep.Values{"steps": "3", "width": "0.1"}}, Seeds: 2, Device: "go", Store: t.TempDir(), Quiet: true}
	for _, name := range names {
		s.Methods = append(s.Methods, sweep.Method{Name: name})
	}
	return s
}

func TestTheCaptionSaysWhatEachMethodSaw(t *testing.T) {
	s := brief(t, "erm", "dann", "irm", "dfr")
	Contains(t, text(Must(s.Results())), "over 2 seeds", "Selection: none", "on the very inputs tested: DANN.",
		"Used environment labels: IRM.", "Used group labels: DFR.", "Used validation examples for training: DFR.")
	s.HoldOut = 0.25
	results := Must(s.Results())
	Contains(t, text(results), "25% of each test split is held out", "Adapted on that part, without labels: DANN.")
	if target := Must(store.Store{Dir: s.Store}.Get(results.Cells[1][0].Keys[0])).Target; target != "test"+datasets.HeldOut {
		t.Errorf("DANN adapted to %q", target)
	}
}

func TestRandomSearchKeepsItsEarlierTrials(t *testing.T) {
	names := func(trials int) (names []string) {
		s := brief(t, "dan")
		s.Trials = trials
		for _, row := range Must(Must(s.Plan()).Results().Candidates().Cells()).Rows {
			names = append(names, row[0])
		}
		return names
	}
	few, more := names(3), names(5)
	if few[0] != "DAN" || !slices.Equal(few, more[:3]) || len(slices.Compact(more)) != 5 {
		t.Errorf("3 trials are %q, and 5 are %q", few, more)
	}
	Contains(t, few[1], "lr=", "weight=")
}

func TestASweepSharesItsRunsWithFit(t *testing.T) {
	s := brief(t, "erm")
	cell := Must(s.Results()).Cells[0][0]
	run := lab.Fit(Stripes(2), baseline.ERM(func(c *baseline.Settings) { c.Steps, c.Width = 3, 0.1 }), lab.Seed(1), lab.StoreIn(s.Store))
	if result := Must(run.Result()); !result.Cached || result.Key != cell.Keys[1] {
		t.Errorf("the fit has key %s, and the sweep %v", result.Key, cell.Keys)
	}
	Near(t, "accuracy", cell.Values[1], 100*Must(run.Score("test")), 0)
	path := filepath.Join(t.TempDir(), "table.tex")
	NoError(t, s.Table().Save(path))
	Contains(t, string(Must(os.ReadFile(path+".json"))), cell.Keys[0], cell.Keys[1], `"device":"go"`, `"version"`)
}

func BenchmarkWorkers(b *testing.B) {
	for _, workers := range []int{1, 2} {
		b.Run(fmt.Sprint(workers), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(workers))
			for b.Loop() {
				Must(sweep.Sweep{
					Tasks: sweep.Tasks(datasets.ShiftedMNIST()), Methods: sweep.Named("erm", "csg-ind"), Space: sweep.Space{Set: sweep.Values{"steps": "400"}},
					Seeds: 4, Device: "go", Store: b.TempDir(), Quiet: true,
				}.Results())
			}
		})
	}
}

func BenchmarkTableOf5000StoredRuns(b *testing.B) {
	var rates []string
	for i := range 100 {
		rates = append(rates, fmt.Sprint(i+1, "e-4"))
	}
	s := sweep.Sweep{
		Tasks: []sweep.Task{{Name: "synthetic"}}, Methods: []sweep.Method{{Name: "erm"}, {Name: "csg-ind"}}, Seeds: 25, Device: "go", Store: b.TempDir(), Quiet: true,
		Space: sweep.Space{Set: sweep.Values{"net": "plain", "steps": "1", "width": "0.05"}, Grid: map[string][]string{"lr": rates}},
	}
	Must(s.Results())
	for b.Loop() {
		if results := Must(s.Plan()).Results(); results.Finished != 5000 || text(results) == "" {
			b.Fatal(results)
		}
	}
}
