package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/scm"
	"github.com/causalnb/causalnb/plotting"
)

func (r *Run) estimator() (ct.Settings, error) {
	result, err := r.Result()
	if err != nil {
		return ct.Settings{}, err
	}
	settings, ok := result.Method.(ct.Settings)
	if !ok || settings.Variant == ct.Control {
		return settings, fmt.Errorf("%s has no sum over x': this needs do(X)", r)
	}
	return settings, nil
}

// Parts is Apply for do(X): f gets the trained representation, bag, bank and read-out.
func (r *Run) Parts(x datasets.Inputs, f func(m *ct.Model, x *graph.Node) *graph.Node) ([][]float32, error) {
	settings, err := r.estimator()
	if err != nil {
		return nil, err
	}
	return r.Apply(x, func(s *nets.Scope, x *graph.Node) *graph.Node { return f(settings.Model(s, r.result.Spec), x) })
}

// Effects returns P(y|do(x)) for each input, with its Monte Carlo error. It always averages probabilities.
func (r *Run) Effects(x datasets.Inputs) ([]ct.Effect, error) {
	settings, err := r.estimator()
	if err != nil {
		return nil, err
	}
	result, err := r.resultFor(x)
	if err != nil {
		return nil, err
	}
	estimator, err := ct.Trained(result.Weights)
	if err != nil {
		return nil, err
	}
	return eval.Map(result.Weights, result.Model.Predict, x, func(x, fromR []float32) (ct.Effect, error) {
		return estimator.Effect(settings.Query(x, fromR))
	})
}

// WithDraws returns the same trained do(X) run with other numbers of draws of r and x'.
func (r *Run) WithDraws(ni, nj int) *Run {
	return r.derived(r.task, func(result Result) (*Result, error) {
		settings, err := r.estimator()
		if err != nil {
			return nil, err
		}
		settings.Ni, settings.Nj = ni, nj
		return result.withMethod(settings)
	})
}

// AccuracyByDraws draws do(X)'s accuracy against N_j on each named split, as in the paper's Figure 4.
// It scores the first 2,000 images of a split. The band is one standard deviation over the group's runs.
func AccuracyByDraws(group Group, splits ...string) *plotting.Figure {
	return figureOf(group, func() (*plotting.Figure, error) {
		lines := make([]plotting.Series, len(splits))
		for i, name := range splits {
			lines[i].Name = name
			for _, nj := range []int{1, 2, 4, 8, 16, 32, 64, 128, 256} {
				scores, err := scoresWithDraws(group.members(), name, nj)
				if err != nil {
					return nil, err
				}
				addPoint(&lines[i], float64(nj), scores)
			}
		}
		return plotting.Lines(plotting.Axes{Title: "More draws of x′", X: "Draws of x′ for each query, N_{j}", Y: "Accuracy (%)", LogX: true}, lines...), nil
	})
}

func scoresWithDraws(runs []*Run, splitName string, nj int) (scores []float64, err error) {
	for _, run := range runs {
		settings, err := run.estimator()
		if err != nil {
			return nil, err
		}
		split, err := run.split(splitName)
		if err != nil {
			return nil, err
		}
		score, err := run.WithDraws(settings.Ni, nj).ScoreOn(split.Head(2 * examplesPerBin))
		if err != nil {
			return nil, err
		}
		scores = append(scores, 100*score)
	}
	return scores, nil
}

// Predictions draws one image of a split beside each run's class probabilities for it.
func Predictions(splitName string, index int, runs ...*Run) *plotting.Figure {
	return figureOf(Runs(runs), func() (*plotting.Figure, error) {
		var bars []plotting.Samples
		var split datasets.Split
		for _, run := range runs {
			var err error
			if split, err = run.split(splitName); err != nil {
				return nil, err
			}
			if index < 0 || index >= len(split.Y) {
				return nil, fmt.Errorf("split %q has %d examples with classes, and no number %d", splitName, len(split.Y), index)
			}
			p, err := run.Predict(split.X.Select(index))
			if err != nil {
				return nil, err
			}
			bars = append(bars, plotting.Samples{Name: run.title(run.result.Method), Values: slices.Collect(slices.Chunk(widen(p[0]), 1))})
		}
		if len(runs) == 0 {
			return nil, errors.New("there are no runs")
		}
		spec := runs[0].result.Spec
		pixels, shape, err := pictures(spec, split.X.Select(index))
		if err != nil {
			return nil, err
		}
		image := plotting.Images("A "+spec.Classes[split.Y[index]]+" from "+splitName, shape, plotting.ImageRow{Images: pixels})
		return plotting.Beside(image.Size(1.3, 1.7), plotting.Bars(plotting.Axes{X: "Class", Y: "Probability"}, spec.Classes, bars...).Size(5.6, 1.7)), nil
	})
}

// CausalGraph draws a model. Shared exogenous causes are dashed, and private noise is left out.
// The domain switch is a box, and a variable that Do has set is coloured.
func CausalGraph(title string, model scm.Model) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		nodes, err := model.Graph()
		children := map[string]int{}
		for _, node := range nodes {
			for _, parent := range node.Parents {
				children[parent]++
			}
		}
		var vertices []plotting.Vertex
		private := map[string]bool{}
		for _, node := range nodes {
			if private[node.Name] = node.Kind == scm.Exogenous && children[node.Name] < 2; !private[node.Name] {
				parents := slices.DeleteFunc(node.Parents, func(name string) bool { return private[name] })
				vertices = append(vertices, plotting.Vertex{Name: node.Name, Parents: parents, Hidden: node.Kind == scm.Exogenous, Square: node.Kind == scm.Selector, Marked: node.Set})
			}
		}
		return plotting.Diagram(title, vertices...), err
	})
}
