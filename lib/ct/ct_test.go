package ct_test

import (
	"math"
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/scm"
	"github.com/causalnb/causalnb/lib/trainer"
)

// world is the paper's Figure 3: U confounds the low-level W with the label, and Z is made from W.
func world() scm.Model {
	return scm.New().Coin("U", 0.5).Coin("Uw", 0.1).Coin("Uz", 0.25).Coin("Uy", 0.4).
		Variable("W", func(v scm.Values) int { return v("U") ^ v("Uw") }).
		Variable("Z", func(v scm.Values) int { return v("W") ^ v("Uz") }).
		Variable("Y", func(v scm.Values) int { return []int{v("U"), v("Z")}[v("Uy")] })
}

// sampled holds the arrays r = z and f(x') = w.
func sampled(m scm.Model) *datasets.Task {
	return datasets.New("world", func() (datasets.Data, error) {
		sample := Must(m.Sample(60_000, 0))
		rows := make([][]float32, len(sample["Y"]))
		for i := range rows {
			rows[i] = []float32{float32(sample["Z"][i]), float32(sample["W"][i])}
		}
		split := datasets.Split{X: Must(datasets.FromRows(rows)), Y: sample["Y"]}
		return datasets.Data{Spec: datasets.Spec{Classes: []string{"0", "1"}}, Train: split, Val: split.Head(10)}, nil
	})
}

func fit(t *testing.T, task *datasets.Task, method trainer.Method) *lab.Run {
	return lab.Fit(task, method, lab.StoreIn(t.TempDir()), lab.Quiet(), lab.Device(device.Go))
}

func TestOnlySameInstancePairingFindsTheExactEffect(t *testing.T) {
	exact := Must(world().Do("Z", 1).P("Y"))[1]
	estimate := func(pairing string) float64 {
		run := fit(t, sampled(world()), ct.New(ct.Arrays(1), func(c *ct.Settings) {
			c.Pairing, c.Bank, c.Nj, c.Batch, c.Length = pairing, 60_000, 200_000, 1024, trainer.Steps(1000)
		}))
		return Must(run.Effects(Must(datasets.FromRows([][]float32{{1, 0}}))))[0].P[1]
	}
	instance, class := estimate("instance"), estimate("class")
	t.Logf("exact %.4f, by instance %.4f, by class %.4f", exact, instance, class)
	Near(t, "by instance", instance, exact, 0.004)
	if math.Abs(class-exact) < 0.008 {
		t.Errorf("pairing by class gave %v, with no bias from %v", class, exact)
	}
}

func TestOwnRepresentationAndOtherDraws(t *testing.T) {
	task := Stripes(3)
	run := fit(t, task, ct.New(func(c *ct.Settings) {
		c.CustomRepresentation, c.Whiten, c.L2, c.RNoise = ct.Fixed(func(x *graph.Node) *graph.Node { return graph.ReduceMean(x, 2, 3) }), false, 0, 0.1
	}))
	Near(t, "accuracy", Must(run.Score("test")), 1, 0)
	x := Must(task.Split("test")).X.Head(3)
	few, many := Must(run.Effects(x)), Must(run.WithDraws(1000, 4096).Effects(x))
	Close(t, "Predict", Must(run.Predict(x))[1], few[1].P, 1e-6)
	if many[1].StdErr[1] > few[1].StdErr[1]/3 {
		t.Errorf("the error fell only from %v to %v", few[1].StdErr[1], many[1].StdErr[1])
	}
	Contains(t, string(Must(lab.AccuracyByDraws(run, "test").Render("svg"))), "Nj")
	Contains(t, string(Must(lab.Predictions("test", 1, run).Render("svg"))), "do(X)")
	Contains(t, string(Must(lab.CausalGraph("world", world()).Render("svg"))), ">U<", ">Z<")
	_, err := run.WithDraws(10, 0).Predict(x)
	ErrorWith(t, err, "nj, the number of draws of x', must be from 1")
}

func TestBadSetUpsAreNamed(t *testing.T) {
	for want, option := range map[string]ct.Option{
		"bank, the number of x' to draw from, must be from 1": func(c *ct.Settings) { c.Bank = 0 },
		"multiples of 5, but the inputs are [12 12 1]":        func(c *ct.Settings) { c.Shrink = 5 },
		`choose from crop, color, noise`:                      func(c *ct.Settings) { c.Augment = "crop+blur" },
		"cannot hold 144 of r":                                ct.Arrays(144),
	} {
		ErrorWith(t, lab.Show(fit(t, Stripes(2), ct.New(option))), want)
	}
	ErrorWith(t, lab.Show(fit(t, sampled(world()), ct.New(ct.PatchVAE))), "needs images")
	ErrorWith(t, lab.Show(fit(t, sampled(world().Do("Y", 0)), ct.New(ct.Arrays(1)))), `class "1" has no training examples`)
}

func TestPatchesAndContrastiveLoss(t *testing.T) {
	got := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
		image := graph.IotaFull(g, shapes.Make(dtypes.Float64, 1, 4, 8, 1))
		return []*graph.Node{ct.Patches(image), ct.NTXent(graph.Const(g, [][]float64{{2, 0}, {0, 1}, {3, 0}, {0, -1}}), 0.5)}
	})
	Close(t, "the second patch", got[0][16:], []float64{4, 5, 6, 7, 12, 13, 14, 15, 20, 21, 22, 23, 28, 29, 30, 31}, 0)
	same, opposite := math.Log(math.Exp(2)+2)-2, math.Log(math.Exp(-2)+2)+2
	Close(t, "NT-Xent", got[1], []float64{same, opposite, same, opposite}, 1e-6)
}

func TestSharedNoiseGoesThroughTheFirstLayerOnce(t *testing.T) {
	method := ct.New(ct.Arrays(3), func(c *ct.Settings) { c.RNoise, c.Length, c.Whiten = 0.5, trainer.Steps(5), true })
	run := lab.Fit(Stripes(3), method, lab.StoreIn(t.TempDir()), lab.Quiet())
	x := Must(run.Task().Split("test")).X.Head(4)
	weights, draws := Must(run.Result()).Weights, Must(run.Parts(x, func(m *ct.Model, x *graph.Node) *graph.Node { return graph.Reshape(m.DrawR(x), 4, -1) }))
	for i, got := range Must(run.Parts(x, (*ct.Model).FromR)) {
		var want []float32
		for r := range slices.Chunk(draws[i], 3) {
			for h, row := range weights["readout/r/weights"].Rows() {
				sum := weights["readout/r/bias"].Data[h]
				for j, transform := range weights["whitening/transform"].Rows() {
					for k, value := range r {
						sum += row[j] * transform[k] * (value - weights["whitening/mean"].Data[k])
					}
				}
				want = append(want, sum)
			}
		}
		Close(t, "A r", got, want, 1e-4)
	}
}
