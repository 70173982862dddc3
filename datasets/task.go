// Package datasets defines tasks: a training domain, a validation split of it, and test domains.
//
// A Task is a lazy handle. Declaring one costs nothing and never fails; its data is read on first use.
package datasets

import (
	"errors"
	"fmt"
	"slices"
	"sync"

	"gonum.org/v1/gonum/stat"

	"github.com/causalnb/causalnb/internal/choice"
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
}

// Continuous reports whether the label is a number and not a class.
func (s Spec) Continuous() bool { return len(s.Classes) == 0 }

// Size is the number of values in one input.
func (s Spec) Size() int { return product(s.Shape) }

// Data is a loaded task. Train and Val come from the training domain.
type Data struct {
	// Spec needs only Classes, Pixels, Black, Environments and Groups from a loader: New works out the rest.
	Spec
	Train, Val Split
	Tests      []Split
	// Vary, where the task can do it, returns groups of inputs that share their true s and differ in their
	// true v, one group after another.
	Vary func(groups, variants int) Inputs
}

// Scored returns the splits that a run is scored on: validation, then the tests.
func (d *Data) Scored() []Split { return append([]Split{d.Val}, d.Tests...) }

// Split finds "train", "val" or a test split by name.
func (d *Data) Split(name string) (Split, error) {
	return choice.Find("split", name, append([]Split{d.Train}, d.Scored()...), splitName)
}

// Target returns the inputs of a test split, without its labels, for an adaptation method.
func (d *Data) Target(name string) (Inputs, error) {
	split, err := choice.Find("target", name, d.Tests, splitName)
	return split.X, err
}

func splitName(s Split) string { return s.Name }

// A Task is a named data set that loads on first use.
type Task struct {
	name string
	load func() (*Data, error)
}

// New declares a task. load runs once, on first use, and its result is checked.
func New(name string, load func() (Data, error)) *Task {
	return &Task{name, sync.OnceValues(func() (*Data, error) {
		data, err := load()
		if err == nil {
			err = data.complete()
		}
		if err != nil {
			return nil, fmt.Errorf("task %s: %w", name, err)
		}
		return &data, nil
	})}
}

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
	for y, class := range d.Classes {
		if !slices.Contains(d.Train.Y, y) {
			return fmt.Errorf("class %q has no training examples", class)
		}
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
