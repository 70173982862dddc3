package eval

import (
	"fmt"
	"math"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Metric names what Score measures on a task: "accuracy", or "rmse" for a continuous label.
func Metric(spec datasets.Spec) string {
	if spec.Continuous() {
		return "rmse"
	}
	return "accuracy"
}

// Predict returns a model's predictions for inputs from the named split, which chooses its predictor.
func Predict(weights nets.Weights, model trainer.Model, split string, x datasets.Inputs) ([][]float32, error) {
	if model.Finish == nil {
		return Apply(weights, model.PredictorFor(split), x)
	}
	finish, err := model.Finish.Start(weights)
	if err != nil {
		return nil, err
	}
	return Map(weights, model.PredictorFor(split), x, finish)
}

// Fingerprint identifies what Predict computes on inputs of a shape.
func Fingerprint(model trainer.Model, split string, shape []int) (string, error) {
	fingerprint, err := nets.Fingerprint(nets.Evaluation, batched(model.PredictorFor(split), 2, shape))
	if model.Finish != nil {
		fingerprint += model.Finish.Identity
	}
	return fingerprint, err
}

// Score measures a model on a split: the fraction correct, or the root mean squared error.
func Score(weights nets.Weights, model trainer.Model, spec datasets.Spec, split datasets.Split) (float64, error) {
	rows, err := Predict(weights, model, split.Name, split.X)
	if err != nil {
		return 0, err
	}
	if want := max(len(spec.Classes), 1); len(rows[0]) != want {
		return 0, fmt.Errorf("the predictor gives %d values for each example, but the task needs %d", len(rows[0]), want)
	}
	var sum float64
	for i, row := range rows {
		best := slices.Max(row) // NaN if any is.
		switch {
		case math.IsNaN(float64(best)) || math.IsInf(float64(best), 0):
			return 0, fmt.Errorf("the prediction for example %d of %q is %v", i, split.Name, best)
		case spec.Continuous():
			sum += math.Pow(float64(row[0]-split.Values[i]), 2)
		case slices.Index(row, best) == split.Y[i]:
			sum++
		}
	}
	mean := sum / float64(len(rows))
	if spec.Continuous() {
		return math.Sqrt(mean), nil
	}
	return mean, nil
}
