package lab_test

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

func TestMain(m *testing.M) {
	dir := Must(os.MkdirTemp("", "runs"))
	defer func() { _ = os.RemoveAll(dir) }()
	_ = os.Setenv("CAUSALNB_RUNS", dir)
	m.Run()
}

func brief(c *csg.Settings) { c.Length, c.SourceSteps, c.Width = trainer.Steps(20), 0, 0.1 }

func briefERM(c *baseline.Settings) { c.Length, c.Width = trainer.Steps(20), 0.1 }

func linear(penalty float64) trainer.Custom {
	label := func(s *nets.Scope, x *graph.Node) dist.Label { return dist.Categorical{Logits: nets.Dense(s, x, 2)} }
	return trainer.Custom{
		Recipe:  trainer.Adam(0.01, trainer.Steps(100)),
		Predict: func(s *nets.Scope, x *graph.Node) *graph.Node { return label(s, x).Prediction() },
		Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
			return []trainer.Term{{Name: "fit", Weight: 1, Value: graph.MulScalar(label(s, b.X).LogProb(b.Y), -penalty)}}
		},
	}
}

func edited(edit func(*datasets.Data)) *datasets.Task {
	return datasets.New("stripes", func() (datasets.Data, error) {
		data := StripesData(2)
		edit(&data)
		return data, nil
	})
}

func nudge(split *datasets.Split) {
	rows := split.X.Rows()
	rows[5][5] += 1e-3
	split.X = Must(datasets.FromRows(rows, split.X.Shape()...))
}

func TestOnlyChangesThatMatterRetrain(t *testing.T) {
	in := lab.StoreIn(t.TempDir())
	Must(lab.Fit(Stripes(2), linear(1), in, lab.Quiet()).Result())
	slower := linear(1)
	slower.Rate /= 2
	for name, c := range map[string]struct {
		run    *lab.Run
		cached bool
	}{
		"nothing":          {lab.Fit(Stripes(2), linear(1), in), true},
		"label and device": {lab.Fit(Stripes(2), linear(1), in, lab.Label("mine"), lab.Device("go")), true},
		"a test label":     {lab.Fit(edited(func(d *datasets.Data) { d.Tests[0].Y[0] = 1 }), linear(1), in), true},
		"the loss":         {lab.Fit(Stripes(2), linear(1.001), in), false},
		"a setting":        {lab.Fit(Stripes(2), slower, in), false},
		"the seed":         {lab.Fit(Stripes(2), linear(1), in, lab.Seed(1)), false},
		"a pixel":          {lab.Fit(edited(func(d *datasets.Data) { nudge(&d.Train) }), linear(1), in), false},
		"a training label": {lab.Fit(edited(func(d *datasets.Data) { d.Train.Y[0] = 1 }), linear(1), in), false},
	} {
		if got := Must(c.run.Result()).Cached; got != c.cached {
			t.Errorf("after changing %s, cached is %v", name, got)
		}
	}
}

func TestStoredScoresFollowTheTestData(t *testing.T) {
	flipped := edited(func(d *datasets.Data) {
		for i, y := range d.Tests[0].Y {
			d.Tests[0].Y[i] = 1 - y
		}
	})
	Near(t, "accuracy", Must(lab.Fit(Stripes(2), linear(1)).Score("test")), 1, 0)
	Near(t, "accuracy on flipped labels", Must(lab.Fit(flipped, linear(1)).Score("test")), 0, 0)
}

func TestAdaptationSeesTargetInputsOnlyWhenNamed(t *testing.T) {
	key := func(task *datasets.Task) string {
		return Must(lab.Fit(task, csg.Adapted(brief), lab.Target("test")).Result()).Key
	}
	usual := key(Stripes(2))
	if key(edited(func(d *datasets.Data) { slices.Reverse(d.Tests[0].Y) })) != usual || key(edited(func(d *datasets.Data) { nudge(&d.Tests[0]) })) == usual {
		t.Error("a run should depend on the target's inputs, and not on its labels")
	}
	ErrorWith(t, lab.Show(lab.Fit(Stripes(2), csg.Adapted(brief))), "say which it may see", "test")
	ErrorWith(t, lab.Show(lab.Fit(Stripes(2), csg.Adapted(brief), lab.Target("val"))), `unknown target "val"`)
}

func TestSharingAFirstStageChangesNothing(t *testing.T) {
	method := func(targetWeight float64) csg.Settings {
		return csg.Adapted(brief, func(c *csg.Settings) { c.SourceSteps, c.TargetWeight = 10, targetWeight })
	}
	fit := func(targetWeight float64, dir string) *lab.Result {
		return Must(lab.Fit(Stripes(2), method(targetWeight), lab.Target("test"), lab.StoreIn(dir)).Result())
	}
	dir := t.TempDir()
	fit(0.1, dir)
	shared, alone := fit(0.2, dir), fit(0.2, t.TempDir())
	if keys := Must(store.Store{Dir: dir}.Keys()); len(keys) != 3 || !reflect.DeepEqual(shared.Weights, alone.Weights) {
		t.Errorf("two runs and their first stage should be stored, with the weights of a run alone: %v", keys)
	}
}

// testdata holds a file of each format that a release has written. They must never be written again.
func TestReleasedFilesStillOpen(t *testing.T) {
	run := lab.Load("testdata/format-1.safetensors").On(Stripes(2))
	Near(t, "accuracy", Must(run.Score("test")), 1, 0)
	if result := Must(run.Result()); result.Record.Method != "csg-ind" || result.Steps != 300 || len(result.History) != 100 {
		t.Errorf("the record is %+v", result.Record)
	}
}

func TestDeclaringDoesNothing(t *testing.T) {
	task := datasets.New("broken", func() (datasets.Data, error) { return datasets.Data{}, errors.New("no disk") })
	figure := lab.Curves(lab.Fit(task, nil), lab.Load("nowhere"))
	ErrorWith(t, lab.Show(figure), "needs a task and a method")
	ErrorWith(t, lab.Show(lab.Fit(task, baseline.ERM())), "ERM: task broken: no disk")
}

func TestDamagedRunIsKeptAndTrainedAgain(t *testing.T) {
	fit := func() *lab.Result { return Must(lab.Fit(Stripes(2), linear(3)).Result()) }
	first := fit()
	path := store.Default().Path(first.Key)
	NoError(t, os.Truncate(path, 900))
	ErrorWith(t, lab.Show(lab.LoadWith(path, linear(3)).On(Stripes(2))), "damaged")
	again := fit()
	if again.Cached {
		t.Error("a damaged run was used")
	}
	Close(t, "weights", again.Weights["weights"].Data, first.Weights["weights"].Data, 0)
	Must(os.Stat(path + ".damaged"))
}

func TestAnInterruptedHandleCanBeUsedAgain(t *testing.T) {
	run := lab.Fit(Stripes(2), linear(4))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := run.ResultContext(ctx); !errors.Is(err, lab.ErrInterrupted) {
		t.Errorf("got %v", err)
	}
	Near(t, "accuracy", Must(run.Score("val")), 1, 0)
}

func TestModelsWithOwnCodeNeedItToLoad(t *testing.T) {
	method := csg.New(brief, func(c *csg.Settings) { c.Network = nets.Conv{Width: 1} })
	run, path := lab.Fit(Stripes(2), method), filepath.Join(t.TempDir(), "model.safetensors")
	NoError(t, run.Save(path))
	ErrorWith(t, lab.Show(lab.Load(path)), "lab.LoadWith")
	loaded := lab.LoadWith(path, method)
	ErrorWith(t, lab.Show(loaded), "has no task")
	ErrorWith(t, lab.Show(loaded.On(Stripes(3))), "has the classes")
	Near(t, "accuracy", Must(loaded.On(Stripes(2)).Score("test")), Must(run.Score("test")), 0)
}

func TestCompareGroupsSeedsAndNothingElse(t *testing.T) {
	task := Stripes(2)
	wider := baseline.ERM(briefERM, func(c *baseline.Settings) { c.Width = 0.2 })
	table := Must(lab.Compare(lab.Seeds(3, task, baseline.ERM(briefERM)), lab.Fit(task, baseline.ERM(briefERM)), lab.Fit(task, wider),
		lab.Fit(task, linear(1)), lab.Fit(task, linear(2)), lab.Fit(task, csg.Adapted(brief), lab.Target("test"))).Cells())
	var got []string
	for _, row := range table.Rows {
		got = append(got, row[0]+": "+row[slices.Index(table.Header, "Seeds")])
	}
	if want := []string{"ERM, width=0.1: 3", "ERM, width=0.2: 1", "custom: 1", "custom (2): 1", "CSG-DA → test: 1"}; !slices.Equal(got, want) {
		t.Errorf("the rows are %q, want %q", got, want)
	}
	Contains(t, table.Rows[0][1], "±")
	Contains(t, table.Caption, "without labels")
}

func TestGenerativeOperations(t *testing.T) {
	task := Stripes(2)
	x := Must(task.Split("test")).X.Head(8)
	run := lab.Fit(task, csg.Independent(csg.Conv, func(c *csg.Settings) {
		c.Length, c.Particles, c.ELBOWeight, c.NoiseStd, c.DimS, c.DimV, c.Width = trainer.Steps(400), 1, 1, 0.1, 2, 2, 1
	}))
	Close(t, "reconstruction", slices.Concat(Must(run.Decode(Must(run.Encode(x)))).Rows()...), slices.Concat(x.Rows()...), 0.3)
	if a, b := Must(run.Generate(3, 1)), Must(run.Generate(3, 2)); a.Len() != 3 || a.Digest() == b.Digest() || a.Digest() != Must(run.Generate(3, 1)).Digest() {
		t.Error("generated images should follow their seed")
	}
	usual, moved := Must(run.LogLikelihood(x, 200)), Must(run.LogLikelihood(Must(x.Shifted(6)), 200))
	if slices.Min(usual) < slices.Max(moved) {
		t.Errorf("real images have log-likelihoods %v, and half-blank ones %v", usual, moved)
	}
	_, err := lab.Fit(task, csg.New(brief, func(c *csg.Settings) { c.Particles = 0 })).LogLikelihood(x, 10)
	ErrorWith(t, err, "particles=1")
	_, err = lab.Fit(task, baseline.ERM(briefERM)).Encode(x)
	ErrorWith(t, err, "needs a CSG variant")
	_, err = run.Decode(lab.Latents{S: [][]float32{{1, 2}}})
	ErrorWith(t, err, "2 of v")
	_, err = run.Predict(Must(datasets.FromRows([][]float32{{1}})))
	ErrorWith(t, err, "takes inputs of shape [12 12 1]")
}

func TestEveryFigureDrawsItsLabels(t *testing.T) {
	task := Stripes(3)
	ind, erm := lab.Fit(task, csg.Independent(brief)), lab.Seeds(2, task, baseline.ERM(briefERM))
	for want, figure := range map[string]*plotting.Figure{
		"stripes":             lab.Examples(task),
		"label loss":          lab.Curves(erm, ind),
		"CSG-ind":             lab.AccuracyByDomain(erm, ind),
		"Shift (pixels)":      lab.AccuracyByShift("test", erm, ind),
		"Independent prior":   lab.Priors(ind),
		"class c":             lab.LatentScatter(ind, "val", "test"),
		"s, second component": lab.LatentScatter(lab.Fit(task, csg.Z(brief)), "val"),
		"v from":              lab.Swaps(ind, "val"),
		"samples":             lab.Images(task, "samples", Must(ind.Generate(20, 0))),
	} {
		Contains(t, string(Must(figure.Render("svg"))), want)
	}
}

// A key that changes makes users train their stored runs again.
func TestKeysOfReleasedRunsHold(t *testing.T) {
	if runtime.GOARCH != "amd64" {
		t.Skip("the prior's constants round differently here")
	}
	if _, complete := datasets.InstalledMNIST(); !complete {
		Need(t, errors.New("MNIST is not installed"))
	}
	Contains(t, lab.Key(Must(lab.Fit(datasets.ShiftedMNIST(), csg.Independent()).Family()), 0), "dbe227f78cba285fae43a1acc83cd4cc")
}
