package lab

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/trainer"
	"github.com/causalnb/causalnb/plotting"
)

// scoreSplits scores every experiment on every split that it has, as [split][experiment].
func scoreSplits(experiments []*experiment) (splits []string, results [][]eval.BySeed, err error) {
	for i, e := range experiments {
		for _, split := range e.data.Scored() {
			if !slices.Contains(splits, split.Name) {
				splits, results = append(splits, split.Name), append(results, make([]eval.BySeed, len(experiments)))
			}
			if results[slices.Index(splits, split.Name)][i], err = e.summarise(split.Name, eval.Summaries(e.data.Spec)[0]); err != nil {
				return nil, nil, err
			}
		}
	}
	return splits, results, nil
}

// Compare is the table of results by split. Runs that differ only in their seed share a row.
func Compare(groups ...Group) *plotting.Table {
	return tableOf(joined(groups), func() (table plotting.Cells, err error) {
		experiments, err := gather(groups)
		if err != nil {
			return table, err
		}
		splits, results, err := scoreSplits(experiments)
		if err != nil {
			return table, err
		}
		summary := eval.Summaries(experiments[0].data.Spec)[0]
		table.Header = slices.Concat([]string{"Method"}, splits, []string{"Seeds", "Training", "Device"})
		data := map[string][]eval.BySeed{}
		for column, split := range splits {
			table.Embolden(column+1, eval.Leaders(results[column], summary.LowerIsBetter))
			data[split] = results[column]
		}
		for i, e := range experiments {
			row := []string{e.name}
			for column := range splits {
				row = append(row, results[column][i].Format(summary))
			}
			table.Rows = append(table.Rows, append(row, e.cost()...))
		}
		if table.Data, table.Caption = data, caption(summary.Title, experiments); len(table.Bold) > 0 {
			table.Caption += " " + eval.BoldRule
		}
		return table, nil
	})
}

// cost gives the number of seeds, the mean training time and the devices.
func (e *experiment) cost() []string {
	var seconds float64
	devices := map[string]bool{}
	for _, run := range e.runs {
		seconds += run.result.TrainSeconds / float64(len(e.runs))
		devices[run.result.Device] = true
	}
	return []string{fmt.Sprint(len(e.runs)), fmt.Sprintf("%.1f s", seconds), strings.Join(slices.Sorted(maps.Keys(devices)), ", ")}
}

func caption(subject string, experiments []*experiment) string {
	text := subject + " at the end of training, with no selection"
	if slices.ContainsFunc(experiments, func(e *experiment) bool { return len(e.runs) > 1 }) {
		text += ", as mean ± standard deviation over seeds"
	}
	if slices.ContainsFunc(experiments, func(e *experiment) bool { return e.first.Target != "" }) {
		text += ". → names the test split whose inputs, without labels, a method trained on"
	}
	for _, e := range experiments {
		if needs := slices.DeleteFunc(e.first.Model.Needs(), func(need string) bool { return need == trainer.TargetInputs }); len(needs) > 0 {
			text += ". " + e.name + " used " + strings.Join(needs, " and ")
		}
	}
	return text + "."
}
