package eval

import (
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Metric names what Score measures on a task: "accuracy", or "rmse" for a continuous label.
func Metric(spec datasets.Spec) string { return Summaries(spec)[0].Name }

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

// Fingerprint identifies what Predict computes, for any split, on inputs of a shape.
func Fingerprint(model trainer.Model, shape []int) (fingerprint string, err error) {
	for _, predictor := range []trainer.Predictor{model.Predict, model.Validate} {
		if predictor == nil {
			continue
		}
		part, err := nets.Fingerprint(nets.Evaluation, batched(predictor, 2, shape))
		if err != nil {
			return "", err
		}
		fingerprint += part
	}
	if model.Finish != nil {
		fingerprint += model.Finish.Identity
	}
	return fingerprint, nil
}

// Score measures a model on a split: the fraction correct, or the root mean squared error.
func Score(weights nets.Weights, model trainer.Model, spec datasets.Spec, split datasets.Split) (float64, error) {
	rows, err := Predict(weights, model, split.Name, split.X)
	if err != nil {
		return 0, err
	}
	m, err := Measure(rows, spec, split)
	return m.Score, err
}
