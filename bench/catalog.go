package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	"codeberg.org/sbinet/npyio"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/methods"
)

// wideDeclarations are the runs that the features use. How well they are trained does not matter.
const wideDeclarations = `import "syscall"
var digits, colored = datasets.ShiftedMNIST(), datasets.ColoredMNIST()
var brief = lab.Fit(digits, csg.Independent(func(c *csg.Settings) { c.Length = trainer.Steps(100) }), lab.Quiet())
var conv = lab.Fit(digits, csg.Independent(csg.Conv, func(c *csg.Settings) { c.Length = trainer.Steps(100) }), lab.Quiet())
var doX = lab.Fit(colored, ct.New(func(c *ct.Settings) { c.RepSteps, c.Length = 50, trainer.Steps(50) }), lab.Quiet())

// repeated goes round a split until it has n examples.
func repeated(task *datasets.Task, name string, n int) datasets.Split {
	split, indices := lab.Must(task.Split(name)), make([]int, n)
	for i := range indices {
		indices[i] = i % split.Len()
	}
	return split.Select(indices...)
}

// resized is a run, trained, on its task with tests of n examples.
func resized(run *lab.Run, n int) *lab.Run {
	lab.Must(run.Result())
	return run.On(run.Task().Derive("resized", func(data *datasets.Data) error {
		data.Tests = slices.Clone(data.Tests)
		for i, test := range data.Tests {
			data.Tests[i] = repeated(run.Task(), test.Name, n)
		}
		return nil
	}))
}

func points(n int) (s plotting.Series) {
	for i := range n {
		s.X, s.Y = append(s.X, float64(i)), append(s.Y, math.Sin(float64(i)/100)+math.Sin(float64(i*i))/10)
	}
	return s
}`

func features() []feature {
	return slices.Concat(methodFeatures(), loaderFeatures(), runFeatures(), plainFeatures())
}

// methodFeatures train on a table of 50 columns that no recipe was tuned on. It has domains and groups, so every method applies.
func methodFeatures() (all []feature) {
	for _, entry := range methods.All() {
		all = append(all, feature{
			name: "Fit and score " + entry.Title, unit: "rows", size: 10000, files: csvFile,
			code: fmt.Sprintf(`task := datasets.CSV("DATA", datasets.Target("d0"))
lab.Show(lab.Fit(task, lab.Must(methods.For(lab.Must(task.Data()).Spec, %q, "default")), lab.StoreIn(%q)))`, entry.Name, newFolder()),
			command: "fit --task=csv --data=DATA --target=d0 --method=" + entry.Name,
		})
	}
	return all
}

func loaderFeatures() []feature {
	return []feature{
		{name: "Load a CSV table", unit: "rows", size: 50000, files: csvFile, code: `lab.Must(datasets.CSV("DATA", datasets.Target("d0")).Data())`},
		{name: "Load NumPy arrays", unit: "rows", size: 50000, files: numPyFolder, code: `lab.Must(datasets.NumPy("DATA").Data())`},
		{name: "Load a folder of images", unit: "files", size: 1000, files: photoFolder, code: `lab.Must(datasets.Folder("DATA").Data())`},
		{name: "Fit on a folder's pixels", unit: "files", size: 200, files: photoFolder, command: "fit --task=folder --data=DATA --backbone=none --method=erm --set=steps=100",
			code: `lab.Show(lab.Fit(datasets.Folder("DATA"), baseline.ERM(func(c *baseline.Settings) { c.Length = trainer.Steps(100) })))`},
		{name: "Make Colored MNIST", unit: "images", size: 10000, code: `lab.Must(eval.Apply(nil, func(_ *nets.Scope, x *graph.Node) *graph.Node { return graph.ReduceSum(x, 1, 2) }, repeated(colored, "train", SIZE).X))`},
		{name: "Paste backgrounds", unit: "images a class", size: 20, code: `lab.Must(datasets.Pasted("notebooks/photos/parts", datasets.PerClass(SIZE)).Split("train")).X.Rows()`},
		{name: "Extract ResNet-18 features", unit: "files", size: 40, files: photoFolder, command: "fit --task=folder --data=DATA --backbone=timm/resnet18.a1_in1k --method=erm --set=steps=1",
			code: `lab.Must(backbone.Features(datasets.Folder("DATA"), "timm/resnet18.a1_in1k").Data())`},
	}
}

func runFeatures() (all []feature) {
	add := func(name, run string, size int, code string) {
		all = append(all, feature{name: name, unit: "images", size: size, code: code,
			untimed: fmt.Sprintf("run := resized(%s, SIZE)\nx := lab.Must(run.Task().Data()).Tests[0].X\n_ = x", run)})
	}
	for _, call := range [][2]string{
		{"Compare", "run"}, {"AccuracyByDomain", "run"}, {"Curves", "run"}, {"Priors", "run"}, {"ShiftTable", "run"},
		{"Metrics", `"centered", run`}, {"Reliability", `"centered", run`}, {"AccuracyByShift", `"centered", run`}, {"AccuracyBy", `"class", "centered", run`},
		{"Confusion", `run, "centered"`}, {"LatentScatter", `run, "centered"`}, {"Swaps", `run, "centered"`}, {"BoundTable", `run, "centered"`}, {"Examples", "run.Task()"},
	} {
		add(call[0], "brief", 2000+len(all), fmt.Sprintf("lab.Show(lab.%s(%s))", call[0], call[1])) // Sizes differ, so that no score is remembered.
	}
	add("LogLikelihood, 64 particles", "brief", 200, "lab.Must(run.LogLikelihood(x, 64))")
	add("Identification", "brief", 2000, "lab.Must(run.Identification())")
	add("Effects", "doX", 2000, "lab.Must(run.Effects(x))")
	add("AccuracyByDraws", "doX", 2000, `lab.Show(lab.AccuracyByDraws(run, "ood"))`)
	add("GradCAM", "conv", 100, "lab.Must(run.GradCAM(x))")
	add("LIME", "conv", 4, "lab.Must(run.LIME(x))")
	return all
}

func plainFeatures() []feature {
	return []feature{
		{name: "Lines", unit: "points", size: 10000, code: "lab.Show(plotting.Lines(plotting.Axes{}, points(SIZE)))"},
		{name: "Scatter", unit: "points", size: 5000, code: "lab.Show(plotting.Scatter(plotting.Axes{}, points(SIZE)))"},
		{name: "Scatter as PDF", unit: "points", size: 5000, code: `lab.Must(plotting.Scatter(plotting.Axes{}, points(SIZE)).Render("pdf"))`},
		{name: "Fisher, in closed form", unit: "pairs of factors", size: 50, code: "lab.Must(bounds.Fisher(bounds.Correlated(SIZE, 0), bounds.Correlated(SIZE, 0.9)))"},
		{name: "FisherMC", unit: "draws", size: 20000, code: "q := bounds.Correlated(20, 0)\nlab.Must(bounds.FisherMC(lab.Must(q.Sample(SIZE, 0)), q.LogDensity, bounds.Correlated(20, 0.9).LogDensity))"},
	}
}

const columns = 50

func table(rows int) (x *mat.Dense, y []int64) {
	rng := seeded.Stream(rows)
	x = mat.NewDense(rows, columns, nil)
	x.Apply(func(int, int, float64) float64 { return rng.NormFloat64() }, x)
	for i := range rows {
		y = append(y, int64(i%4))
		x.Set(i, i%4, x.At(i, i%4)+2)
	}
	return x, y
}

func csvFile(rows int) string {
	text := []byte("label,domain,group")
	for column := range columns {
		text = fmt.Appendf(text, ",x%d", column)
	}
	x, y := table(rows)
	for i, label := range y {
		text = fmt.Appendf(text, "\nc%d,d%d,g%d", label, i%3, i%5)
		for _, value := range x.RawRowView(i) {
			text = strconv.AppendFloat(append(text, ','), value, 'f', 4, 64)
		}
	}
	path := filepath.Join(newFolder(), "table.csv")
	check(os.WriteFile(path, text, 0o644))
	return path
}

func numPyFolder(rows int) string {
	x, y := table(rows)
	dir := newFolder()
	for name, array := range map[string]any{"x.npy": x, "y.npy": y} {
		var file bytes.Buffer
		check(npyio.Write(&file, array))
		check(os.WriteFile(filepath.Join(dir, name), file.Bytes(), 0o644))
	}
	return dir
}
