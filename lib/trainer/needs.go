package trainer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/datasets"
)

// Balance says which parts of the data a stage's batches take evenly from.
type Balance int

// The kinds of balance.
const (
	Unbalanced Balance = iota
	ByEnvironment
	ByGroup
)

func (b Balance) labels(split datasets.Split) []int {
	if b == ByEnvironment {
		return split.Environment
	}
	return split.Group
}

// What a model can need beyond labelled training examples.
const (
	TargetInputs     = "unlabelled target inputs"
	Environments     = "environment labels"
	Groups           = "group labels"
	ValidationLabels = "validation examples for training"
)

// Needs lists what the model's stages use beyond labelled training examples.
func (m Model) Needs() []string {
	var needs []string
	note := func(need string, uses func(Stage) bool) {
		if slices.ContainsFunc(m.Stages, uses) {
			needs = append(needs, need)
		}
	}
	note(TargetInputs, func(s Stage) bool { return s.NeedsTarget })
	note(Environments, func(s Stage) bool { return s.Balance == ByEnvironment })
	note(Groups, func(s Stage) bool { return s.Balance == ByGroup })
	note(ValidationLabels, func(s Stage) bool { return s.OnValidation })
	return needs
}

// Adapts reports whether any stage looks at unlabelled target inputs.
func (m Model) Adapts() bool { return slices.Contains(m.Needs(), TargetInputs) }

func (j Job) source(stage Stage) datasets.Split {
	if stage.OnValidation {
		return j.Val
	}
	return j.Train
}

// supplies says why the job's data cannot give a stage its batches.
func (j Job) supplies(stage Stage) error {
	source := j.source(stage)
	switch {
	case source.Len() == 0:
		return errors.New("there are no training examples")
	case stage.NeedsTarget && j.Target.Len() == 0:
		return errors.New("the method adapts, but there are no target inputs")
	case stage.NeedsPartner && j.Spec.Continuous():
		return errors.New("the method pairs examples by class, but the label is continuous")
	case stage.Subsamples != 0 && (stage.Subsamples < 0 || stage.Balance == Unbalanced || stage.Recipe.Batch%stage.Subsamples != 0):
		return fmt.Errorf("%d subsamples need a balanced batch whose size is a multiple of that", stage.Subsamples)
	case stage.Balance == Unbalanced:
		return nil
	}
	if parts := len(slices.Compact(slices.Sorted(slices.Values(stage.Balance.labels(source))))); parts < 2 {
		kind := map[Balance]string{ByEnvironment: "environments", ByGroup: "groups"}[stage.Balance]
		return fmt.Errorf("the method needs at least two %s, and this task's %s split has %d", kind, source.Name, parts)
	}
	return nil
}
