package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/eval"
)

// Score is the run's accuracy on a split, as a fraction, or its RMSE if the label is continuous.
func (r *Run) Score(split string) (float64, error) {
	found, err := r.split(split)
	if err != nil {
		return 0, err
	}
	return r.ScoreOn(found)
}

// Scores gives Score for the validation split and every test split.
func (r *Run) Scores() (map[string]float64, error) {
	data, err := r.data()
	if err != nil {
		return nil, err
	}
	scores := map[string]float64{}
	for _, split := range data.Scored() {
		if scores[split.Name], err = r.ScoreOn(split); err != nil {
			return nil, err
		}
	}
	return scores, nil
}

// ScoreOn is Score for any labelled examples. Splits named "train" or "val" get the training domain's predictor.
func (r *Run) ScoreOn(split datasets.Split) (float64, error) {
	result, err := r.resultFor(split.X)
	if err != nil {
		return 0, err
	}
	predictor, err := eval.Fingerprint(result.Model, split.Name, result.Spec.Shape)
	if err != nil {
		return 0, err
	}
	return r.store.Remember(result.Key, digest.Of(result.Checksum, predictor, split.Digest()), func() (float64, error) {
		return eval.Score(result.Weights, result.Model, result.Spec, split)
	})
}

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
