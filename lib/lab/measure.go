package lab

import (
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/store"
	"github.com/causalnb/causalnb/plotting"
)

// A Measurement is a run's metrics on one split, with where they came from.
type Measurement struct {
	eval.Metrics
	Source plotting.Source `json:"source"`
}

// Measure returns every metric on a split. The store remembers the answer.
func (r *Run) Measure(split string) (Measurement, error) {
	found, err := r.split(split)
	if err != nil {
		return Measurement{}, err
	}
	return r.MeasureOn(found)
}

// MeasureOn is Measure for any labelled examples. Splits named "train" or "val" get the training domain's predictor.
func (r *Run) MeasureOn(split datasets.Split) (m Measurement, err error) {
	result, err := r.resultFor(split.X)
	if err != nil {
		return m, err
	}
	question, spec := Question(split), result.Spec
	if result.variant != "" {
		question = digest.Of(question, result.variant)
	}
	if data, err := r.data(); err == nil {
		spec = data.Spec // The task's groups, which may not be those of training.
	}
	note := r.store.Score(result.Key, question)
	if note.Read(&m) {
		return m, nil
	}
	predictions, err := eval.Predict(result.Weights, result.Model, split.Name, split.X)
	if m.Source = result.source(); err == nil {
		m.Metrics, err = eval.Measure(predictions, spec, split)
	}
	if err == nil && r.store.Has(result.Key) {
		_ = note.Write(m) // A read-only store only loses time.
	}
	return m, err
}

// Question identifies a split for Measured.
func Question(split datasets.Split) string { return digest.Of(split.Name, split.Digest()) }

// Measured returns what MeasureOn has stored for a run, without opening its weights.
func Measured(runs store.Store, key, question string) (m Measurement, found bool) {
	found = runs.Score(key, question).Read(&m) && runs.Has(key)
	return m, found
}

// Score is the run's accuracy on a split, as a fraction, or its RMSE if the label is continuous.
func (r *Run) Score(split string) (float64, error) {
	m, err := r.Measure(split)
	return m.Score, err
}

// ScoreOn is Score for any labelled examples.
func (r *Run) ScoreOn(split datasets.Split) (float64, error) {
	m, err := r.MeasureOn(split)
	return m.Score, err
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
