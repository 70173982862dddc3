// Package datasets defines tasks: a training domain, a validation split of it, and test domains.
//
// A Task is a lazy handle. Declaring one costs nothing and never fails; its data is read on first use.
package datasets

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/internal/digest"
)

// Spec is all that a method may know of a task before it sees a batch.
type Spec struct {
	// Shape is the shape of one input.
	Shape []int `json:"shape"`
	// Classes names the classes. It is empty when the label is continuous.
	Classes []string `json:"classes,omitempty"`
	// LabelMean and LabelStd describe a continuous label in the training split.
	LabelMean float64 `json:"label_mean,omitempty"`
	LabelStd  float64 `json:"label_std,omitempty"`
	// Pixels says that the inputs are images with values from Black, which is 0 or −1, to 1.
	Pixels bool    `json:"pixels,omitempty"`
	Black  float64 `json:"black,omitempty"`
	// Examples is the size of the training split.
	Examples int `json:"examples"`
	// Environments names the sources that the training split is drawn from, and Groups the parts that
	// worst-group accuracy is taken over. Either may be empty. GroupSizes counts each group in training.
	Environments []string `json:"environments,omitempty"`
	Groups       []string `json:"groups,omitempty"`
	GroupSizes   []int    `json:"group_sizes,omitempty"`
	// Columns names the values of a table's input.
	Columns []string `json:"columns,omitempty"`
	// Scaling says how networks standardise a vector: "", ByColumn or Jointly. InputMean and InputStd follow from it.
	Scaling   string    `json:"scaling,omitempty"`
	InputMean []float32 `json:"input_mean,omitempty"`
	InputStd  []float32 `json:"input_std,omitempty"`
	// Backbone names the pretrained network whose features the inputs are, or, with Pixels, which is fine-tuned on them.
	// BackboneID identifies its weights.
	Backbone   string `json:"backbone,omitempty"`
	BackboneID string `json:"backbone_id,omitempty"`
	// Patches is the shape of Split.Patches, if the training split has them.
	Patches []int `json:"patches,omitempty"`
}

// FineTunes reports whether the inputs are pixels for a backbone.
func (s Spec) FineTunes() bool { return s.Pixels && s.Backbone != "" }

// PartnerShape is the shape of Split.Partners.
func (s Spec) PartnerShape() []int {
	if s.Patches != nil {
		return s.Patches
	}
	return s.Shape
}

// Continuous reports whether the label is a number and not a class.
func (s Spec) Continuous() bool { return len(s.Classes) == 0 }

// Size is the number of values in one input.
func (s Spec) Size() int { return product(s.Shape) }

// Data is a loaded task. Train and Val come from the training domain.
type Data struct {
	// Spec needs only its names, Pixels, Black and Scaling from a loader: New works out the rest.
	Spec
	Train, Val Split
	Tests      []Split
	// Unlabelled holds test inputs that can be adapted to and predicted, but not scored.
	Unlabelled []Split
	// TargetDomain is the domain that the split named TargetSplit holds, if there is one.
	TargetDomain string
	// Vary, where the task can do it, returns groups of inputs that share their true s and differ in their
	// true v, one group after another.
	Vary func(groups, variants int) Inputs
}

// Scored returns the splits that a run is scored on: validation, then the tests.
func (d *Data) Scored() []Split { return append([]Split{d.Val}, d.Tests...) }

// Split finds "train", "val" or a test split by name.
func (d *Data) Split(name string) (Split, error) {
	return choice.Find("split", name, slices.Concat([]Split{d.Train}, d.Scored(), d.Unlabelled), splitName)
}

// TargetSplit names the test split of a task that leaves one domain out.
const TargetSplit = "target"

// Target returns a test split without its labels, for an adaptation method. No name, or that of
// the domain that is left out, stands for TargetSplit where there is one.
func (d *Data) Target(name string) (Split, error) {
	if d.TargetDomain != "" && (name == "" || sameName(name, d.TargetDomain)) {
		name = TargetSplit
	}
	split, err := choice.Find("target", name, slices.Concat(d.Unlabelled, d.Tests), splitName)
	return Split{Name: split.Name, X: split.X}, err
}

func splitName(s Split) string { return s.Name }

// A Task is a named data set that loads on first use.
type Task struct {
	name string
	load func() (*Data, error)
	// loaded is set by the first use, which must find the content that is pinned, if any is.
	loaded atomic.Pointer[Data]
	pinned string
}

// New declares a task. load runs once, on first use, and its result is checked.
func New(name string, load func() (Data, error)) *Task {
	t := &Task{name: name}
	t.load = sync.OnceValues(func() (*Data, error) {
		data, err := load()
		if err == nil {
			err = data.complete()
		}
		if err == nil && t.pinned != "" && t.pinned != data.digest() {
			err = errors.New("its data has changed since it was first used. Declare it again")
		}
		if err != nil {
			return nil, fmt.Errorf("task %s: %w", name, err)
		}
		t.loaded.Store(&data)
		return &data, nil
	})
	return t
}

// Key identifies the task's content. It is empty until the task has been used.
func (t *Task) Key() string {
	if data := t.loaded.Load(); data != nil {
		return data.digest()
	}
	return ""
}

// Pin makes the task's first use fail unless its content has the given Key.
func (t *Task) Pin(key string) { t.pinned = key }

func (d *Data) digest() string {
	h := digest.New()
	for _, split := range slices.Concat([]Split{d.Train}, d.Scored(), d.Unlabelled) {
		h.Add(split.Name, split.Digest())
	}
	return h.Sum()
}

// String describes the task without loading it.
func (t *Task) String() string { return "task " + t.name }

// Name is the name that the task was declared with.
func (t *Task) Name() string { return t.name }

// Data loads the task. Callers share the result and must not change it.
func (t *Task) Data() (*Data, error) { return t.load() }

// Split loads the task and finds "train", "val" or a test split by name.
func (t *Task) Split(name string) (Split, error) {
	data, err := t.Data()
	if err != nil {
		return Split{}, err
	}
	return data.Split(name)
}

// complete fills in what follows from the splits, and checks them.
func (d *Data) complete() error {
	d.Train.Name, d.Val.Name = "train", "val"
	d.Shape, d.Examples = d.Train.X.Shape(), d.Train.Len()
	if len(d.Classes) == 1 {
		return errors.New("a task needs at least two classes")
	}
	var names []string
	for _, split := range append([]Split{d.Train}, d.Scored()...) {
		if split.Name == "" || slices.Contains(names, split.Name) {
			return fmt.Errorf("each split needs a name of its own, and %q is not one", split.Name)
		}
		names = append(names, split.Name)
		if err := split.Check(d.Spec); err != nil {
			return err
		}
	}
	for _, split := range d.Unlabelled {
		if err := split.checkInputs(d.Spec); err != nil {
			return err
		}
	}
	missing := slices.Clone(d.Classes)
	for _, y := range d.Train.Y {
		missing[y] = ""
	}
	if missing = slices.DeleteFunc(missing, func(class string) bool { return class == "" }); len(missing) > 0 {
		return fmt.Errorf("class %q has no training examples", missing[0])
	}
	d.Patches = d.Train.Patches.Shape()
	if err := d.fitScaling(); err != nil {
		return err
	}
	d.GroupSizes = append([]int(nil), make([]int, len(d.Groups))...)
	for _, group := range d.Train.Group {
		d.GroupSizes[group]++
	}
	if d.Continuous() {
		values := make([]float64, d.Train.Len())
		for i, value := range d.Train.Values {
			values[i] = float64(value)
		}
		if d.LabelMean, d.LabelStd = stat.PopMeanStdDev(values, nil); d.LabelStd == 0 {
			return errors.New("every training example has the same label")
		}
	}
	return nil
}
