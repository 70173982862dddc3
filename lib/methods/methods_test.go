package methods_test

import (
	"reflect"
	"testing"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/trainer"
)

func TestTextSettingsEqualTypedOnes(t *testing.T) {
	got := Must(methods.New("csg-ind", "default", "epochs=5", "elbo_weight=0", "net=conv"))
	want := csg.Independent(csg.Conv, func(c *csg.Settings) { c.Length, c.ELBOWeight = trainer.Epochs(5), 0 })
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := Must(methods.New("csgz-da", "paper", "steps=7")).(csg.Settings); got.Length != trainer.Steps(7) || got.Optimizer != "rmsprop" || got.DimV != 0 {
		t.Errorf("the paper's recipe with 7 steps is %+v", got)
	}
}

func TestWrongSettingsNameTheCause(t *testing.T) {
	for setting, want := range map[string]string{
		"epoch=5":       `unknown setting "epoch" (the nearest is "epochs"): choose from average, backbone_share, batch`,
		"epochs":        "name=value",
		"epochs=many":   "epochs must be a number",
		"batch=1.5":     "batch must be a whole number",
		"lr=NaN":        "lr must be a number",
		"epochs=0":      "must give from 1",
		"steps=-1":      "must give from 1",
		"batch=0":       "batch must be from 1",
		"net=resnet":    "choose from mlp, conv",
		"prior=flat":    "fixed, learned, mixture",
		"correlation=1": "correlation must lie",
		"width=1000":    "width must be",
	} {
		method, err := methods.New("csg", "default", setting)
		if err == nil {
			_, err = fit(t, 2, method).Result()
		}
		ErrorWith(t, err, want)
	}
	_, err := methods.New("cgs", "best")
	ErrorWith(t, err, "erm, csg, csg-ind", "default, paper")
}
