// Package methods is the registry that turns a name and some text settings into a trainer.Method,
// for the command line and for saved models.
package methods

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/trainer"
)

// An Entry describes one method.
type Entry struct {
	// Name is for the command line, and Title for tables.
	Name, Title string
	build       func(presets []string, settings map[string]string) (trainer.Method, error)
}

// All lists the methods. Each must pass the conformance suite in this package's tests.
func All() []Entry { return slices.Clone(registry()) }

var registry = sync.OnceValue(func() []Entry {
	csgPresets := map[string]csg.Option{"net=conv": csg.Conv, "net=plain": csg.Plain, "net=features": csg.Features, "net=finetune": csg.FineTune, "recipe=paper": csg.Paper}
	ctPresets := map[string]ct.Option{
		"representation=patch-vae": ct.PatchVAE, "representation=simclr": ct.SimCLR,
		"representation=features": ct.Features, "representation=finetune": ct.FineTune, "recipe=paper": ct.Paper,
	}
	return []Entry{
		rival("ERM", baseline.ERM),
		entry("CSG", csg.New, csgPresets),
		entry("CSG-ind", csg.Independent, csgPresets),
		entry("CSG-DA", csg.Adapted, csgPresets),
		entry("CSGz", csg.Z, csgPresets),
		entry("CSGz-DA", csg.ZAdapted, csgPresets),
		entry("do(X)", ct.New, ctPresets),
		entry("One x′", ct.NewAblation, ctPresets),
		entry("No x′", ct.NewControl, ctPresets),
		rival("CNBB", baseline.CNBB),
		rival("DANN", baseline.DANN),
		rival("DAN", baseline.DAN),
		rival("CDAN", baseline.CDAN),
		rival("MDD", baseline.MDD),
		rival("BNM", baseline.BNM),
		rival("CORAL", baseline.CORAL),
		rival("IRM", baseline.IRM),
		rival("RSC", baseline.RSC),
		rival("GroupDRO", baseline.GroupDRO),
		rival("DFR", baseline.DFR),
		rival("GenInt", baseline.GenInt),
	}
})

// rival is the entry of a method in package baseline, all of which have the same presets.
func rival[M trainer.Method, P interface {
	*M
	baseline.Configurable
}](title string, construct func(...func(*M)) M) Entry {
	preset := func(apply func(P)) func(*M) { return func(method *M) { apply(method) } }
	return entry(title, construct, map[string]func(*M){
		"net=conv": preset(baseline.Conv), "net=plain": preset(baseline.Plain),
		"net=features": preset(baseline.Features), "net=finetune": preset(baseline.FineTune), "recipe=paper": preset(baseline.Paper),
	})
}

// New builds a method from its name, a recipe ("default" or "paper") and settings such as "epochs=5".
// A setting that has a recipe of its own, such as "net=conv", brings it along; the others apply on top.
func New(name, recipe string, settings ...string) (trainer.Method, error) {
	found, err := find(name)
	values, parseErr := parseSettings(settings)
	if err := errors.Join(err, parseErr, choice.Check("recipe", recipe, "default", "paper")); err != nil {
		return nil, err
	}
	var presets []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		presets = append(presets, key+"="+values[key])
	}
	return found.build(append(presets, "recipe="+recipe), values)
}

// For is New with the network that suits a task, unless a setting names another.
func For(spec datasets.Spec, name, recipe string, settings ...string) (trainer.Method, error) {
	method, err := New(name, recipe, settings...)
	kind := Kind(spec)
	if err != nil || kind == "" {
		return method, err
	}
	if recipe != "default" {
		return nil, errors.New("the paper recipes are for the MNIST tasks")
	}
	suited := []string{"net=" + kind}
	if _, isCT := method.(ct.Settings); isCT {
		if suited = []string{"representation=" + kind}; spec.Backbone == "" {
			suited = append(suited, "bag=pixels")
		}
	}
	return New(name, recipe, append(suited, settings...)...)
}

// Kind is the network that For chooses: "finetune", "features", or "" for the method's default.
func Kind(spec datasets.Spec) string {
	switch {
	case spec.FineTunes():
		return "finetune"
	case spec.Scaling != "":
		return "features"
	}
	return ""
}

// Title is how tables name a method: by its own Title method, as the papers do, or else by its name.
func Title(method trainer.Method) string {
	if titled, ok := method.(interface{ Title() string }); ok {
		return titled.Title()
	}
	if found, err := find(method.Name()); err == nil {
		return found.Title
	}
	return method.Name()
}

func find(name string) (Entry, error) {
	return choice.Find("method", strings.ToLower(name), registry(), func(e Entry) string { return e.Name })
}

func entry[M trainer.Method](title string, construct func(...func(*M)) M, presets map[string]func(*M)) Entry {
	return Entry{construct().Name(), title, func(wanted []string, settings map[string]string) (trainer.Method, error) {
		method := construct()
		for _, name := range wanted {
			if preset, ok := presets[name]; ok {
				preset(&method)
			}
		}
		err := apply(&method, settings)
		return method, err
	}}
}

// Rebuild undoes Settings.
func Rebuild(name string, settings map[string]string) (trainer.Method, error) {
	found, err := find(name)
	if err != nil {
		return nil, err
	}
	return found.build(nil, settings)
}
