package datasets

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/internal/digest"
)

// A Split is a named set of labelled examples.
type Split struct {
	Name string
	X    Inputs
	// Y holds class indices, from 0. A task with a continuous label has Values instead.
	Y      []int
	Values []float32
	// Environment and Group, where they are known, index the task's Environments and Groups.
	Environment, Group []int
	// Factors holds each example's true (s, v), in a synthetic task. No method sees it.
	Factors [][]float32
	// Patches, beside features of photographs, holds the few pixels of each that do(X) reads of an x'.
	Patches Inputs
	Scoring Scoring
}

// Scoring is a benchmark's own rule for what is right. The zero value takes the likeliest class.
type Scoring struct {
	// Among, if set, lists the only classes that may be predicted.
	Among []int
	// Merged, if set, gives the label that each predicted class counts as, or −1 for none.
	Merged []int
	// Trials, if above 1, makes each run of that many examples right only if all of them are.
	Trials int
}

// Partners is Patches if the split has them, and otherwise X.
func (s Split) Partners() Inputs {
	if s.Patches.Len() > 0 {
		return s.Patches
	}
	return s.X
}

// Len is the number of examples.
func (s Split) Len() int { return s.X.Len() }

// String gives the name and the size.
func (s Split) String() string { return fmt.Sprintf("split %q: %v", s.Name, s.X) }

// Select returns the chosen examples with their labels.
func (s Split) Select(indices ...int) Split {
	if s.Patches.Len() > 0 {
		s.Patches = s.Patches.Select(indices...)
	}
	return Split{
		Patches: s.Patches, Scoring: s.Scoring,
		Name: s.Name, X: s.X.Select(indices...), Y: pick(s.Y, indices), Values: pick(s.Values, indices),
		Environment: pick(s.Environment, indices), Group: pick(s.Group, indices), Factors: pick(s.Factors, indices),
	}
}

// Head returns the first n examples, or all if there are fewer.
func (s Split) Head(n int) Split { return s.Select(firstIndices(min(n, s.Len()))...) }

// Where returns the examples whose index passes a test.
func (s Split) Where(keep func(i int) bool) Split {
	return s.Select(slices.DeleteFunc(firstIndices(s.Len()), func(i int) bool { return !keep(i) })...)
}

// Digest identifies the examples and all their labels.
func (s Split) Digest() string {
	return digest.Of(s.X.Digest(), s.Y, s.Values, s.Environment, s.Group, digest.Fields(s.Scoring))
}

// Check says why the split does not suit a task.
func (s Split) Check(spec Spec) error {
	labels := len(s.Y)
	if spec.Continuous() {
		labels = len(s.Values)
	}
	if err := s.checkInputs(spec); err != nil {
		return err
	}
	if labels != s.Len() {
		return fmt.Errorf("split %q has %d examples but %d labels (use Y with Classes, or Values without)", s.Name, s.Len(), labels)
	}
	if i := slices.IndexFunc(s.Values, notFinite); i >= 0 {
		return fmt.Errorf("split %q: the label of example %d is %v", s.Name, i, s.Values[i])
	}
	return errors.Join(
		s.checkIndices("label", s.Y, spec.Classes, "classes"),
		s.checkIndices("environment", s.Environment, spec.Environments, "environments"),
		s.checkIndices("group", s.Group, spec.Groups, "groups"))
}

func (s Split) checkInputs(spec Spec) error {
	switch {
	case s.Len() == 0:
		return fmt.Errorf("split %q is empty", s.Name)
	case !slices.Equal(s.X.shape, spec.Shape):
		return fmt.Errorf("split %q has examples of shape %v, but training has %v", s.Name, s.X.shape, spec.Shape)
	}
	return nil
}

func (s Split) checkIndices(kind string, indices []int, names []string, plural string) error {
	if needed := s.Name == "train" && len(names) > 0; (needed || indices != nil) && len(indices) != s.Len() {
		return fmt.Errorf("split %q has %d examples but gives the %s of %d", s.Name, s.Len(), kind, len(indices))
	}
	for i, index := range indices {
		if index < 0 || index >= len(names) {
			return fmt.Errorf("split %q: example %d has %s %d, but there are %d %s, numbered from 0", s.Name, i, kind, index, len(names), plural)
		}
	}
	return nil
}

func pick[T any](values []T, indices []int) []T {
	if values == nil {
		return nil
	}
	picked := make([]T, len(indices))
	for row, i := range indices {
		picked[row] = values[i]
	}
	return picked
}
