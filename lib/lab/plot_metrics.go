package lab

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/plotting"
)

// Metrics is the table of every summary on one split: both kinds of average, the worst group and class, and calibration.
func Metrics(split string, groups ...Group) *plotting.Table {
	return metricTable(split, groups, func(e *experiment) ([]eval.Summary, error) { return eval.Summaries(e.data.Spec), nil })
}

// AccuracyBy is the table of accuracy on one split by "class", "environment" or "group".
func AccuracyBy(part, split string, groups ...Group) *plotting.Table {
	return metricTable(split, groups, func(e *experiment) ([]eval.Summary, error) {
		summaries := eval.Parts(part, e.data.Spec)
		if err := choice.Check("part", part, "class", "environment", "group"); err != nil || len(summaries) > 0 {
			return summaries, err
		}
		return nil, fmt.Errorf("task %s has no %s labels", e.first.Task, part)
	})
}

// metricTable has a row for each summary that the split allows, and a column for each experiment.
func metricTable(split string, groups []Group, rowsOf func(*experiment) ([]eval.Summary, error)) *plotting.Table {
	return tableOf(joined(groups), func() (table plotting.Cells, err error) {
		experiments, err := gather(groups)
		if err != nil {
			return table, err
		}
		summaries, err := rowsOf(experiments[0])
		if err != nil {
			return table, err
		}
		table.Header = []string{split}
		for _, e := range experiments {
			if first := experiments[0].data; !slices.Equal(e.data.Classes, first.Classes) || !slices.Equal(e.data.Groups, first.Groups) || !slices.Equal(e.data.Environments, first.Environments) {
				return table, fmt.Errorf("%s and %s differ in their classes, environments or groups", experiments[0].name, e.name)
			}
			table.Header = append(table.Header, e.name)
		}
		data := map[string][]eval.BySeed{}
		for _, summary := range summaries {
			row, results := []string{summary.Title}, make([]eval.BySeed, len(experiments))
			for i, e := range experiments {
				if results[i], err = e.summarise(split, summary); err != nil {
					return table, err
				}
				row = append(row, results[i].Format(summary))
			}
			if len(results[0]) > 0 {
				table.Rows, data[summary.Title] = append(table.Rows, row), results
			}
		}
		if table.Data, table.Caption = data, caption("Results", experiments); len(table.Rows) == 0 {
			return table, fmt.Errorf("split %q does not mark those parts", split)
		}
		return table, nil
	})
}

// summarise leaves out a value that the split cannot give.
func (e *experiment) summarise(split string, summary eval.Summary) (eval.BySeed, error) {
	result := eval.BySeed{}
	for _, run := range e.runs {
		m, err := run.Measure(split)
		if err != nil {
			return nil, err
		}
		if value := summary.Of(m.Metrics, e.data.Spec); !math.IsNaN(value) {
			result[run.result.Seed] = summary.Scale * value
		}
	}
	return result, nil
}

// Reliability draws accuracy against confidence on one split, with the seeds of an experiment pooled.
// A calibrated model lies on the diagonal. Bins of fewer than 10 examples are left out.
func Reliability(split string, groups ...Group) *plotting.Figure {
	const fewest = 10
	return experimentFigure(groups, func(experiments []*experiment) (*plotting.Figure, error) {
		ece, err := eval.FindSummary("ece", experiments[0].data.Spec)
		if err != nil {
			return nil, errors.New("a reliability plot needs classes, but the label is continuous")
		}
		var lines []plotting.Series
		for _, e := range experiments {
			gaps, err := e.summarise(split, ece)
			if err != nil {
				return nil, err
			}
			line := plotting.Series{Name: fmt.Sprintf("%s, ECE %s", e.name, gaps.Format(ece))}
			for _, bin := range e.pooledBins(split) {
				if bin.Total >= fewest {
					addPoint(&line, 100*bin.Confidence/float64(bin.Total), []float64{100 * bin.Accuracy()})
				}
			}
			lines = append(lines, line)
		}
		lines = append(lines, plotting.Series{Name: "calibrated", X: []float64{0, 100}, Y: []float64{0, 100}, Dashed: true})
		return plotting.Lines(plotting.Axes{Title: "Reliability on " + split, X: "Confidence (%)", Y: "Accuracy (%)"}, lines...), nil
	})
}

// pooledBins is for a split that every run is known to measure.
func (e *experiment) pooledBins(split string) []eval.Bin {
	pooled := make([]eval.Bin, eval.CalibrationBins)
	for _, run := range e.runs {
		m, _ := run.Measure(split)
		for i, bin := range m.Bins {
			pooled[i].Right += bin.Right
			pooled[i].Total += bin.Total
			pooled[i].Confidence += bin.Confidence
		}
	}
	return pooled
}

// Confusion draws the share of each true class that a run gives to each class, on one split.
func Confusion(run *Run, splitName string) *plotting.Figure {
	return figureOf(run, func() (*plotting.Figure, error) {
		split, err := run.split(splitName)
		if err != nil {
			return nil, err
		}
		result := run.result
		predictions, err := eval.Predict(result.Weights, result.Model, splitName, split.X)
		if err != nil {
			return nil, err
		}
		counts, err := eval.Confusion(predictions, result.Spec, split)
		axes := plotting.Axes{Title: fmt.Sprintf("%s on %s (%% of each row)", run.title(result.Method), splitName), X: "Predicted class", Y: "True class"}
		return plotting.Counts(axes, result.Spec.Classes, counts), err
	})
}
