package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/backbone"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/plotting"
)

// Predict returns each input's class probabilities in a test domain, or its one predicted value.
// Photographs, in whatever form, first go through the backbone that the run was trained with.
func (r *Run) Predict(x datasets.Inputs) ([][]float32, error) {
	result, err := r.Result()
	if photos := x.Photos(); err == nil && photos != nil && result.Spec.Backbone != "" {
		x, err = backbone.Inputs(result.Spec, photos)
	}
	if err == nil {
		result, err = r.resultFor(x)
	}
	if err != nil {
		return nil, err
	}
	return eval.Predict(result.Weights, result.Model, "test", x)
}

// PredictionTable has a row for each input in the files that datasets.ReadInputs takes: its prediction, and each class's probability.
func PredictionTable(run *Run, paths ...string) *plotting.Table {
	return tableOf(run, func() (table plotting.Cells, err error) {
		result, err := run.Result()
		if err != nil {
			return table, err
		}
		table.Header = []string{"input", "prediction"}
		for _, class := range result.Spec.Classes {
			table.Header = append(table.Header, "p("+class+")")
		}
		for _, path := range paths {
			x, err := datasets.ReadInputs(result.Spec, path)
			if err != nil {
				return table, err
			}
			predictions, err := run.Predict(x)
			if err != nil {
				return table, err
			}
			photos := x.Photos()
			for i, p := range predictions {
				name := fmt.Sprintf("%s, row %d", path, i+1)
				if photos != nil {
					name = photos[i].Name
				}
				table.Rows = append(table.Rows, append([]string{name}, predictionCells(result.Spec, p)...))
			}
		}
		return table, nil
	})
}

func predictionCells(spec datasets.Spec, prediction []float32) (cells []string) {
	if !spec.Continuous() {
		cells = []string{spec.Classes[likeliest(prediction)]}
	}
	for _, value := range prediction {
		cells = append(cells, fmt.Sprintf("%.6g", value))
	}
	return cells
}

func likeliest(p []float32) int { return slices.Index(p, slices.Max(p)) }

// Apply runs any graph code over inputs, with the run's trained weights in its scope.
func (r *Run) Apply(x datasets.Inputs, f eval.Func) ([][]float32, error) {
	result, err := r.resultFor(x)
	if err != nil {
		return nil, err
	}
	return eval.Apply(result.Weights, f, x)
}

func (r *Run) resultFor(x datasets.Inputs) (*Result, error) {
	result, err := r.Result()
	if err == nil && x.Len() > 0 && !slices.Equal(x.Shape(), result.Spec.Shape) {
		return nil, fmt.Errorf("%s takes inputs of shape %v, but these are %v", r, result.Spec.Shape, x.Shape())
	}
	return result, err
}

// data returns the task's data, once the run is trained and known to suit it.
func (r *Run) data() (*datasets.Data, error) {
	result, err := r.Result()
	if err != nil {
		return nil, err
	}
	if r.task == nil {
		return nil, errors.New("a loaded model has no task: give it one with On")
	}
	data, err := r.task.Data()
	if err == nil && !slices.Equal(data.Classes, result.Spec.Classes) {
		return nil, fmt.Errorf("the model has the classes %q, but task %s has %q", result.Spec.Classes, r.task.Name(), data.Classes)
	}
	if err == nil && (data.BackboneID != result.Spec.BackboneID || !slices.Equal(data.Columns, result.Spec.Columns)) {
		return nil, fmt.Errorf("task %s has another backbone, or other columns, than the model was trained on", r.task.Name())
	}
	return data, err
}

func (r *Run) split(name string) (datasets.Split, error) {
	data, err := r.data()
	if err != nil {
		return datasets.Split{}, err
	}
	return data.Split(name)
}
