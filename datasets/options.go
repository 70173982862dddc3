package datasets

import (
	"fmt"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/internal/seeded"
)

// An Option changes how a built-in task is made. One that a task has no use for is an error.
type Option struct {
	name  string
	apply func(*config)
}

type config struct {
	given       []string
	dir         string
	classes     []int
	seed        int
	trainShifts []Shift
	testShifts  []namedShift
	development bool

	correlation, noise    float64
	nonlinear, continuous bool

	target, label         string
	sources               []string
	perClass, backgrounds int
}

type namedShift struct {
	name   string
	shifts []Shift
}

// Dir reads a benchmark from a folder or an archive, in place of downloading it.
// The MNIST tasks take any folder of MNIST-format files, such as Fashion-MNIST.
func Dir(path string) Option { return Option{"data folder", func(c *config) { c.dir = path }} }

// Classes chooses the classes by their labels in the files. The first becomes class 0, and so on.
func Classes(labels ...int) Option {
	return Option{"classes", func(c *config) { c.classes = slices.Clone(labels) }}
}

// Seed changes the task's own random draws, such as the shifts and the validation split. The default is 0.
func Seed(seed int) Option { return Option{"seed", func(c *config) { c.seed = seed }} }

// TrainShifts sets Shifted-MNIST's training shift for each class.
func TrainShifts(shifts ...Shift) Option {
	return Option{"shifts", func(c *config) { c.trainShifts = slices.Clone(shifts) }}
}

// TestShift adds a test split to Shifted-MNIST, with one shift for all classes or one for each.
func TestShift(name string, shifts ...Shift) Option {
	return Option{"shifts", func(c *config) { c.testShifts = append(c.testShifts, namedShift{name, slices.Clone(shifts)}) }}
}

// Development makes Colored MNIST's test splits from the validation digits, for choosing a recipe
// without looking at the test digits.
func Development() Option { return Option{"development", func(c *config) { c.development = true }} }

func configure(c config, options []Option) config {
	for _, option := range options {
		option.apply(&c)
		c.given = append(c.given, option.name)
	}
	return c
}

// task declares a built-in task that takes the named options, and a seed.
func (c config) task(name string, load func() (Data, error), takes ...string) *Task {
	if slices.Contains(c.given, "classes") {
		name += " " + strings.Join(classNames(c.classes), "-")
	}
	return New(name, func() (Data, error) {
		for _, option := range c.given {
			if option != "seed" && !slices.Contains(takes, option) {
				return Data{}, fmt.Errorf("it has no %s option", option)
			}
		}
		return load()
	})
}

func (c config) readClasses() (train, test Split, err error) {
	if len(c.classes) < 2 {
		return train, test, fmt.Errorf("it needs at least two classes, and got %v", c.classes)
	}
	if train, test, err = readMNIST(c.dir); err != nil {
		return train, test, err
	}
	if train, err = keepClasses(train, c.classes); err == nil {
		test, err = keepClasses(test, c.classes)
	}
	return train, test, err
}

// holdOut sets a random fifth of the examples aside for validation.
func (c config) holdOut(all Split) (train, val Split) {
	order := seeded.Stream(c.seed, "validation").Perm(all.Len())
	held := (len(order) + 4) / 5
	return all.Select(order[held:]...), all.Select(order[:held]...)
}
