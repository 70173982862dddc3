package baseline_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// An example is drawn for a sign, which is its class, in an environment. The test domain is environment −1.
type example func(rng *rand.Rand, sign float64, environment int) []float64

// problem has two classes and two environments. Its groups are the class with the sign of the last input.
func problem(draw example) *datasets.Task {
	split := func(name string, n int) datasets.Split {
		rng, s := seeded.Stream(0, name), datasets.Split{Name: name}
		rows := make([][]float32, n)
		for i := range rows {
			y, environment := i%2, i/2%2
			if name == "test" {
				environment = -1
			} else {
				s.Environment = append(s.Environment, environment)
			}
			for _, value := range draw(rng, float64(2*y-1), environment) {
				rows[i] = append(rows[i], float32(value))
			}
			s.Y, s.Group = append(s.Y, y), append(s.Group, 2*y+map[bool]int{true: 1}[rows[i][len(rows[i])-1] > 0])
		}
		s.X = Must(datasets.FromRows(rows))
		return s
	}
	return datasets.New("problem", func() (datasets.Data, error) {
		spec := datasets.Spec{Classes: []string{"−", "+"}, Environments: []string{"a", "b"}, Groups: []string{"−−", "−+", "+−", "++"}}
		return datasets.Data{Spec: spec, Train: split("train", 8000), Val: split("val", 2000), Tests: []datasets.Split{split("test", 1000)}}, nil
	})
}

func flipped(rng *rand.Rand, sign, chance float64) float64 {
	if rng.Float64() < chance {
		return -sign
	}
	return sign
}

// moved has a shortcut in training, which in the test domain sits with one class for every example.
func moved(rng *rand.Rand, sign float64, environment int) []float64 {
	shortcut := sign
	if environment < 0 {
		shortcut = 1
	}
	return []float64{0.5*sign + 0.25*rng.NormFloat64(), 1.5*shortcut + 0.3*rng.NormFloat64()}
}

// unstable has a shortcut that beats the cause in both environments, by different margins, and reverses in the test.
func unstable(rng *rand.Rand, sign float64, environment int) []float64 {
	return []float64{flipped(rng, sign, 0.2), flipped(rng, sign, map[int]float64{0: 0.02, 1: 0.2, -1: 0.9}[environment])}
}

// rare has a shortcut that fails for few training examples, and for most in the test.
func rare(rng *rand.Rand, sign float64, environment int) []float64 {
	return []float64{sign + rng.NormFloat64(), flipped(rng, sign, map[int]float64{0: 0.04, 1: 0.04, -1: 0.8}[environment])}
}

// drowned has a faint clean cause, beside a loud shortcut that is only noise in the test.
func drowned(rng *rand.Rand, sign float64, environment int) []float64 {
	shortcut := sign
	if environment < 0 {
		shortcut = flipped(rng, sign, 0.5)
	}
	return []float64{0.3*sign + 0.02*rng.NormFloat64(), 3*shortcut + rng.NormFloat64()}
}

// redundant has a sure detector of each class, which the test domain scrambles, beside two less sure ones that it keeps.
func redundant(rng *rand.Rand, sign float64, environment int) (x []float64) {
	sure := sign
	if environment < 0 {
		sure = flipped(rng, sign, 0.5)
	}
	for _, seen := range []float64{sure, flipped(rng, sign, 0.1), flipped(rng, sign, 0.1)} {
		x = append(x, max(seen, 0), max(-seen, 0))
	}
	return x
}

// offset has a shortcut in training, which in the test domain is far from both classes.
func offset(rng *rand.Rand, sign float64, environment int) []float64 {
	shortcut := 0.5 * sign
	if environment < 0 {
		shortcut = 3
	}
	return []float64{sign + 0.5*rng.NormFloat64(), shortcut + 0.5*rng.NormFloat64()}
}

// confounded has a binary cause, and a second input that mostly copies it in training and opposes it in the test.
func confounded(rng *rand.Rand, sign float64, environment int) []float64 {
	other := flipped(rng, sign, map[int]float64{0: 0.1, 1: 0.1, -1: 0.9}[environment])
	return []float64{0.5 + 0.1*sign, 0.5 + 0.5*other}
}

// raw passes the inputs on as the features, so that a method which works on features meets the problem as built.
type raw struct{ nets.Plain }

func (raw) Encode(_ *nets.Scope, x *graph.Node, _ nets.Sizes) nets.Posterior {
	return nets.Posterior{S: func(*graph.Node) nets.Head { return nets.Head{Mean: x} }}
}

func TestEachMethodBeatsERMOnItsProblem(t *testing.T) {
	const seeds, margin = 3, 0.1
	onRaw := func(c *baseline.Settings) { c.Network = raw{} }
	for _, c := range []struct {
		draw        example
		method      trainer.Method
		shared, own string
	}{
		{offset, baseline.DANN(baseline.Plain), "dim_s=4 steps=1500 lr=5e-3", "discriminator=16"},
		{offset, baseline.CDAN(baseline.Plain), "dim_s=4 steps=1500 lr=5e-3", "discriminator=16 entropy=true"},
		{offset, baseline.MDD(baseline.Plain), "dim_s=4 steps=1500", "weight=5"},
		{moved, baseline.DAN(baseline.Plain), "dim_s=4 steps=300", ""},
		{moved, baseline.CORAL(baseline.Plain), "dim_s=4 steps=300", "align=target"},
		{moved, baseline.BNM(baseline.Plain), "dim_s=4 steps=300", ""},
		{unstable, baseline.IRM(baseline.Plain), "batch=1024 steps=600", "warmup=100 weight=1000"},
		{rare, baseline.GroupDRO(baseline.Plain), "steps=300", ""},
		{rare, baseline.DFR(baseline.Plain, func(c *baseline.DFRSettings) { onRaw(&c.Settings) }), "dim_s=2 steps=300", ""},
		{drowned, baseline.GenInt(baseline.Plain), "steps=300 l2=1e-3", "latent=1 vae_hidden=32 reach=10"},
		{redundant, baseline.RSC(baseline.Plain, func(c *baseline.RSCSettings) { onRaw(&c.Settings) }), "steps=300 optimizer=sgd lr=0.1", "drop_features=0.17 drop_rows=0.5"},
		{confounded, baseline.CNBB(baseline.Plain, func(c *baseline.CNBBSettings) { onRaw(&c.Settings) }), "steps=300 l2=1e-2", "balance_lr=1e-2"},
	} {
		t.Run(c.method.Name(), func(t *testing.T) {
			t.Parallel()
			task := problem(c.draw)
			accuracy := func(method trainer.Method, settings string) (mean float64) {
				method = Must(methods.With(method, strings.Fields("batch=64 warm_start=false "+settings)...))
				for _, run := range lab.Seeds(seeds, task, method, lab.Target("test"), lab.Device(device.Go), lab.StoreIn(t.TempDir()), lab.Quiet()) {
					mean += Must(run.Score("test")) / seeds
				}
				return mean
			}
			erm := baseline.ERM(baseline.Plain)
			if slices.Contains([]string{"rsc", "cnbb", "dfr"}, c.method.Name()) {
				onRaw(&erm)
			}
			got, plain := accuracy(c.method, c.shared+" "+c.own), accuracy(erm, c.shared)
			if t.Logf("%s has %.3f, and ERM %.3f", c.method.Name(), got, plain); got < plain+margin {
				t.Fail()
			}
		})
	}
}

func TestATaskThatCannotSupplyANeedIsAnError(t *testing.T) {
	for name, want := range map[string]string{
		"irm": "at least two environments, and this task's train split has 0", "groupdro": "at least two groups",
		"dfr": "at least two groups, and this task's val split has 0", "dann": "lab.Target or --target", "coral": "lab.Target or --target",
	} {
		_, err := lab.Fit(datasets.Synthetic(), Must(methods.New(name, "default", "net=plain")), lab.StoreIn(t.TempDir())).Result()
		ErrorWith(t, err, want)
	}
}
