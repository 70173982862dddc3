package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/eval"
)

// Predict returns each input's class probabilities in a test domain, or its one predicted value.
func (r *Run) Predict(x datasets.Inputs) ([][]float32, error) {
	result, err := r.resultFor(x)
	if err != nil {
		return nil, err
	}
	return eval.Predict(result.Weights, result.Model, "test", x)
}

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
	return data, err
}

func (r *Run) split(name string) (datasets.Split, error) {
	data, err := r.data()
	if err != nil {
		return datasets.Split{}, err
	}
	return data.Split(name)
}
