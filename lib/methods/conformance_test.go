package methods_test

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/trainer"
)

// A variant is a method with settings. The suite runs every method as it comes, and some with other settings.
type variant struct {
	name     string
	settings []string
}

func variants() []variant {
	all := []variant{
		{"erm", []string{"net=conv"}},
		{"coral", []string{"align=target"}},
		{"csg-ind", []string{"net=conv"}},
		{"csg-ind", []string{"prior=learned", "particles=3", "label_weight=1", "dim_s=6", "dim_v=5"}},
		{"csg-ind", []string{"prior=mixture", "particles=2"}},
		{"csg-da", []string{"prior=learned", "particles=0", "dim_s=6", "dim_v=5"}},
		{"csg-ind", []string{"net=plain", "dim_s=3"}},
		{"ct", []string{"representation=patch-vae", "bag=random-conv", "bag_noise=1"}},
		{"ct", []string{"representation=simclr", "bag=conv", "augment=crop+color+noise", "rep_hidden=32", "latent=16", "combine=logits"}},
	}
	for _, entry := range methods.All() {
		all = append(all, variant{name: entry.Name})
	}
	return all
}

// sized shortens every stage of the method, and keeps its network small.
func (v variant) sized(steps string, extra ...string) trainer.Method {
	known := methods.Settings(Must(methods.New(v.name, "default", v.settings...)))
	var settings []string
	for name, value := range map[string]string{"steps": steps, "source_steps": steps, "rep_steps": steps, "vae_steps": steps, "refit_steps": steps, "width": "0.5"} {
		if known[name] != "" && known[name] != "0" {
			settings = append(settings, name+"="+value)
		}
	}
	return Must(methods.New(v.name, "default", slices.Concat(settings, v.settings, extra)...))
}

func fit(t *testing.T, classes int, method trainer.Method, options ...lab.Option) *lab.Run {
	return lab.Fit(Stripes(classes), method, append(options, lab.StoreIn(t.TempDir()), lab.Quiet(), lab.Target("test"))...)
}

func conform(t *testing.T, check func(*testing.T, variant)) {
	for _, v := range variants() {
		t.Run(v.name+" "+slices.Concat(v.settings, []string{""})[0], func(t *testing.T) { check(t, v) })
	}
}

func TestLearnsClasses(t *testing.T) {
	conform(t, func(t *testing.T, v variant) {
		for _, classes := range []int{2, 3} {
			for split, accuracy := range Must(fit(t, classes, v.sized("300"), lab.Device(device.Go)).Scores()) {
				if accuracy < 0.9 {
					t.Errorf("%d classes: the accuracy on %s is %v", classes, split, accuracy)
				}
			}
		}
	})
}

func TestLearnsAContinuousLabel(t *testing.T) {
	conform(t, func(t *testing.T, v variant) {
		rmse, err := fit(t, 0, v.sized("300"), lab.Device(device.Go)).Score("test")
		if strings.Contains(methods.Needs(v.sized("1")), "classes") {
			ErrorWith(t, err, "needs classes")
		} else if NoError(t, err); rmse > 4 {
			t.Errorf("the RMSE is %v, where the label's deviation is 11.5", rmse)
		}
	})
}

func TestOneSeedGivesOneResult(t *testing.T) {
	conform(t, func(t *testing.T, v variant) {
		weights := func(seed int) any {
			return Must(fit(t, 2, v.sized("10"), lab.Seed(seed), lab.Device(device.Go)).Result()).Weights
		}
		if first := weights(1); !reflect.DeepEqual(first, weights(1)) || reflect.DeepEqual(first, weights(2)) {
			t.Error("the weights should repeat for one seed and differ between two")
		}
	})
}

// Plain SGD keeps rounding errors small, where Adam blows up those of near-zero gradients.
// So a method with a stage that always uses Adam is held to its predictions and not its weights.
func TestBackendsAgree(t *testing.T) {
	conform(t, func(t *testing.T, v variant) {
		method := v.sized("5", "optimizer=sgd")
		run := fit(t, 3, method, lab.Device(device.Go))
		want, x := Must(run.Result()), Must(run.Task().Split("test")).X
		for _, name := range Devices()[1:] {
			Need(t, device.Check(name))
			other := fit(t, 3, method, lab.Device(name))
			got := Must(other.Result())
			Close(t, name+" predictions", slices.Concat(Must(other.Predict(x))...), slices.Concat(Must(run.Predict(x))...), 5e-3)
			if got.Device != name || got.Key != want.Key {
				t.Errorf("asked for %s: trained on %s, with the key %s against %s", name, got.Device, got.Key, want.Key)
			}
			for weight, array := range want.Weights {
				if want.Settings["representation"]+want.Settings["vae_steps"]+want.Settings["refit_steps"] == "" {
					Close(t, name+" "+weight, got.Weights[weight].Data, array.Data, 1e-4)
				}
			}
		}
	})
}

func TestPredictionsIgnoreTheBatchAndSurviveSaving(t *testing.T) {
	conform(t, func(t *testing.T, v variant) {
		run := fit(t, 3, v.sized("10"))
		x := Must(run.Task().Split("test")).X
		all := Must(run.Predict(x))
		Near(t, "the sum of the probabilities", float64(all[7][0]+all[7][1]+all[7][2]), 1, 1e-5)
		Close(t, "alone", Must(run.Predict(x.Select(7)))[0], all[7], 1e-5)
		path := t.TempDir() + "/model.safetensors"
		NoError(t, run.Save(path))
		Close(t, "loaded", slices.Concat(Must(lab.Load(path).Predict(x))...), slices.Concat(all...), 0)
	})
}
