package methods

import (
	"slices"
	"strings"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Search returns a method's ranges for random search. A method declares them by a method of this name.
func Search(method trainer.Method) []trainer.Range {
	if searchable, ok := method.(interface{ Search() []trainer.Range }); ok {
		return slices.DeleteFunc(searchable.Search(), func(r trainer.Range) bool { return r.Low <= 0 }) // A setting that is off stays off.
	}
	return nil
}

// Needs says what a task must supply for a method, beyond labelled examples. It asks the method itself,
// by building it for tasks with and without classes and environments.
func Needs(method trainer.Method) string {
	spec := datasets.Spec{Shape: []int{32, 32, 3}, Pixels: true, Examples: 1}
	_, withoutClasses := method.Build(spec)
	spec.Classes = []string{"a", "b"}
	var alternatives []string
	for _, spec.Environments = range [][]string{{"a", "b"}, nil} {
		model, _ := method.Build(spec)
		needs := model.Needs()
		if withoutClasses != nil {
			needs = append([]string{"classes"}, needs...)
		}
		alternatives = append(alternatives, strings.Join(needs, ", "))
	}
	return strings.Join(slices.Compact(alternatives), " or ")
}
