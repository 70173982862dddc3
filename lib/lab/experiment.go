package lab

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/eval"
)

// An experiment is the runs that differ only in their seed: one row of a table, or one colour in a figure.
type experiment struct {
	name  string
	runs  []*Run
	first *Result
	data  *datasets.Data
}

// gather trains the runs and sorts them into experiments, each with a name of its own.
func gather(groups []Group) ([]*experiment, error) {
	var experiments []*experiment
	for _, group := range groups {
		for _, run := range group.members() {
			data, err := run.data()
			if err != nil {
				return nil, err
			}
			result := run.result
			i := slices.IndexFunc(experiments, func(e *experiment) bool {
				return e.first.family == result.family && e.runs[0].label == run.label && sameTests(e.data, data)
			})
			switch {
			case i < 0:
				experiments = append(experiments, &experiment{run.title(result.Method), []*Run{run}, result, data})
			case !slices.ContainsFunc(experiments[i].runs, func(other *Run) bool { return other.result.Key == result.Key }):
				experiments[i].runs = append(experiments[i].runs, run)
			}
		}
	}
	if len(experiments) == 0 {
		return nil, errors.New("there are no runs")
	}
	for _, e := range experiments {
		if e.data.Continuous() != experiments[0].data.Continuous() {
			return nil, errors.New("runs with classes and runs with a continuous label cannot be compared")
		}
		if e.first.Target != "" {
			e.name += " → " + e.first.Target
		}
	}
	distinguish(experiments)
	return experiments, nil
}

func sameTests(a, b *datasets.Data) bool {
	return slices.EqualFunc(a.Tests, b.Tests, func(a, b datasets.Split) bool { return a.Name == b.Name && a.Digest() == b.Digest() })
}

// distinguish adds to the names whatever tells experiments apart: the task, a few settings, or else a number.
func distinguish(experiments []*experiment) {
	taskOf := func(e *experiment) string { return e.runs[0].task.Name() }
	mixedTasks := slices.ContainsFunc(experiments, func(e *experiment) bool { return taskOf(e) != taskOf(experiments[0]) })
	namesakes := map[string][]*experiment{}
	for _, e := range experiments {
		if mixedTasks {
			e.name += " on " + taskOf(e)
		}
		namesakes[e.name] = append(namesakes[e.name], e)
	}
	for _, group := range namesakes {
		var differing []string
		for _, setting := range slices.Sorted(maps.Keys(group[0].first.Settings)) {
			if slices.ContainsFunc(group, func(e *experiment) bool { return e.first.Settings[setting] != group[0].first.Settings[setting] }) {
				differing = append(differing, setting)
			}
		}
		if slices.Contains(differing, "net") {
			differing = []string{"net"} // It brings a whole recipe.
		}
		seen := map[string]int{}
		for _, e := range group {
			for _, setting := range differing[:min(len(differing), 3)] {
				e.name += fmt.Sprintf(", %s=%s", setting, e.first.Settings[setting])
			}
			if seen[e.name]++; seen[e.name] > 1 {
				e.name += fmt.Sprintf(" (%d)", seen[e.name])
			}
		}
	}
}

// scores returns each seed's score on a split, as shown to people: accuracy in percent, or RMSE.
func (e *experiment) scores(split datasets.Split) ([]float64, error) {
	scores := make([]float64, len(e.runs))
	for i, run := range e.runs {
		score, err := run.ScoreOn(split)
		if err != nil {
			return nil, err
		}
		scores[i] = displayed(e.data.Spec, score)
	}
	return scores, nil
}

func displayed(spec datasets.Spec, score float64) float64 {
	return eval.Summaries(spec)[0].Scale * score
}

func scoreLabel(spec datasets.Spec) string { return eval.Summaries(spec)[0].Title }
