// Package backbone puts a pretrained network in front of a task of photographs.
//
//	var task = backbone.Features(datasets.PACS(datasets.Target("sketch")), "facebook/dinov2-small")
//	var erm  = lab.Fit(task, baseline.ERM(baseline.Features))
//
// A backbone is a name on Hugging Face, a safetensors file or a folder, as pretrained.Load takes it.
package backbone

import (
	"cmp"
	"errors"
	"path/filepath"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// Default is the backbone that the command and sweep files use unless they name another.
const Default = "facebook/dinov2-small"

var errNoPhotos = errors.New("a backbone needs photographs, and these inputs are not from any")

// Features is the task on a frozen backbone's features. Each photograph's are extracted once, and stored.
func Features(task *datasets.Task, name string) *datasets.Task {
	return FeaturesOn(device.Auto, task, name)
}

// FeaturesOn is Features, extracted on a chosen device.
func FeaturesOn(deviceName string, task *datasets.Task, name string) *datasets.Task {
	return with(task, name, "", func(data *datasets.Data, model *pretrained.Model, splits []*datasets.Split) error {
		var all []photo.Photo
		for _, split := range splits {
			all = append(all, split.X.Photos()...)
		}
		stored, err := extract(model, all, deviceName)
		if err != nil {
			return err
		}
		for _, split := range splits {
			split.X, split.Patches = stored.inputs(split.X.Photos())
		}
		data.Pixels, data.Scaling = false, datasets.Jointly
		return nil
	})
}

// FineTune is the task on the backbone's own view of the pixels. A method with the option FineTune trains the backbone
// too, on randomly cropped, mirrored and recoloured photographs, at a lower rate and with frozen batch statistics.
func FineTune(task *datasets.Task, name string) *datasets.Task {
	return with(task, name, "fine-tuned ", func(data *datasets.Data, model *pretrained.Model, splits []*datasets.Split) error {
		for _, split := range splits {
			split.X, split.Patches = datasets.FromPhotos(split.X.Photos(), model.View), datasets.Inputs{}
		}
		data.Pixels, data.Scaling = true, ""
		return nil
	})
}

func with(task *datasets.Task, name, kind string, change func(*datasets.Data, *pretrained.Model, []*datasets.Split) error) *datasets.Task {
	return task.Derive(task.Name()+", "+kind+filepath.Base(name), func(data *datasets.Data) error {
		data.Tests, data.Unlabelled = slices.Clone(data.Tests), slices.Clone(data.Unlabelled)
		splits := []*datasets.Split{&data.Train, &data.Val}
		for _, list := range [][]datasets.Split{data.Tests, data.Unlabelled} {
			for i := range list {
				splits = append(splits, &list[i])
			}
		}
		if slices.ContainsFunc(splits, func(s *datasets.Split) bool { return s.X.Head(1).Photos() == nil }) {
			return errNoPhotos
		}
		model, err := pretrained.Load(name)
		if err != nil {
			return err
		}
		data.Backbone, data.BackboneID = model.Name, model.ID
		return change(data, model, splits)
	})
}

// Inputs turns new photographs into what a model takes that was trained on a task with a backbone.
func Inputs(spec datasets.Spec, photos []photo.Photo) (datasets.Inputs, error) {
	model, err := nets.LoadBackbone(spec)
	if err != nil {
		return datasets.Inputs{}, err
	}
	if spec.FineTunes() {
		return datasets.FromPhotos(photos, model.View), nil
	}
	return Extract(device.Auto, spec.Backbone, photos)
}

// Extract returns a backbone's features of photographs. They are stored, as a task's are.
func Extract(deviceName, name string, photos []photo.Photo) (datasets.Inputs, error) {
	model, err := pretrained.Load(name)
	if err != nil {
		return datasets.Inputs{}, err
	}
	stored, err := extract(model, photos, deviceName)
	if err != nil {
		return datasets.Inputs{}, err
	}
	features, _ := stored.inputs(photos)
	return features, nil
}

// Settings are a backbone's options, as the command line and sweep files give them.
type Settings struct {
	Backbone string `yaml:"backbone,omitempty" placeholder:"NAME" help:"For photographs: a Hugging Face name, a safetensors file, or none for 64×64 pixels. The default is facebook/dinov2-small."`
	FineTune bool   `yaml:"finetune,omitempty" name:"finetune" help:"Train the backbone too."`
}

// Apply puts the backbone in front of a task of photographs, and leaves any other as it is. It loads the task to tell.
func (s Settings) Apply(task *datasets.Task, deviceName string) (*datasets.Task, error) {
	data, err := task.Data()
	switch {
	case err != nil:
		return nil, err
	case s.FineTune && s.Backbone == "none":
		return nil, errors.New("fine-tuning needs a backbone")
	case s.Backbone == "none" || s == Settings{} && data.Train.X.Head(1).Photos() == nil:
		return task, nil
	case s.FineTune:
		return FineTune(task, cmp.Or(s.Backbone, Default)), nil
	}
	return FeaturesOn(deviceName, task, cmp.Or(s.Backbone, Default)), nil
}
