package datasets

import (
	"slices"

	"github.com/causalnb/causalnb/internal/seeded"
)

// An Option changes how a built-in task is made.
type Option func(*config)

type config struct {
	dir         string
	classes     []int
	seed        int
	trainShifts []Shift
	testShifts  []namedShift
}

type namedShift struct {
	name  string
	shift Shift
}

// Dir reads a folder of MNIST-format files, such as Fashion-MNIST, in place of MNIST.
func Dir(path string) Option { return func(c *config) { c.dir = path } }

// Classes chooses the classes by their labels in the files. The first becomes class 0, and so on.
func Classes(labels ...int) Option { return func(c *config) { c.classes = slices.Clone(labels) } }

// Seed changes the task's own random draws, such as the shifts and the validation split. The default is 0.
func Seed(seed int) Option { return func(c *config) { c.seed = seed } }

// TrainShifts sets Shifted-MNIST's training shift for each class.
func TrainShifts(shifts ...Shift) Option {
	return func(c *config) { c.trainShifts = slices.Clone(shifts) }
}

// TestShift adds a test split to Shifted-MNIST, with one shift for all classes.
func TestShift(name string, shift Shift) Option {
	return func(c *config) { c.testShifts = append(c.testShifts, namedShift{name, shift}) }
}

func configure(c config, options []Option) config {
	for _, option := range options {
		option(&c)
	}
	return c
}

func (c config) readClasses() (train, test Split, err error) {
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
