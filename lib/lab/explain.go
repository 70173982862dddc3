package lab

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/explain"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/plotting"
)

// LIME's sizes, and the most images in one figure of explanations.
const limeGrid, limeSamples, maxExplained = 5, 150, 24

// An Explanation is a run's predicted class for an image, and each pixel's share in it, from 0 to 1.
type Explanation struct {
	Class int
	Heat  []float32
}

// A seer is a run as a function of pixels, through its frozen backbone if it has one.
type seer struct {
	*Result
	pixels datasets.Inputs
	inputs eval.Func
}

func (r *Run) seer(x datasets.Inputs) (seer, error) {
	result, err := r.Result()
	if err != nil {
		return seer{}, err
	}
	s, spec := seer{result, x, func(_ *nets.Scope, x *graph.Node) *graph.Node { return x }}, result.Spec
	if spec.Continuous() || !spec.Pixels && (spec.Backbone == "" || x.Photos() == nil) {
		return s, fmt.Errorf("%s cannot be explained: that needs a classifier, and images", r)
	}
	if photos := x.Photos(); photos != nil && spec.Backbone != "" {
		model, err := nets.LoadBackbone(spec)
		if err != nil {
			return s, err
		}
		if s.pixels = datasets.FromPhotos(photos, model.View); !spec.Pixels {
			s.inputs = func(scope *nets.Scope, x *graph.Node) *graph.Node { return nets.FrozenBackbone(scope, model, x) }
			return s, nil
		}
	}
	_, err = r.resultFor(s.pixels)
	return s, err
}

// probabilities is the run's predictor, all as graph code.
func (s seer) probabilities(scope *nets.Scope, pixels *graph.Node) *graph.Node {
	x := s.inputs(scope, pixels)
	if settings, ok := s.Method.(ct.Settings); ok && settings.Variant != ct.Control {
		return settings.Model(scope, s.Spec).Intervened(x)
	}
	return s.Model.Predict(scope, x)
}

// GradCAM explains the run's predictions by its last feature maps. For do(X), those are the representation's.
func (r *Run) GradCAM(x datasets.Inputs) ([]Explanation, error) {
	s, err := r.seer(x)
	if err != nil {
		return nil, err
	}
	return s.gradCAM(s.probabilities)
}

// SpuriousCAM explains what do(X)'s read-out makes of each image as an x', through its patch branch alone.
func (r *Run) SpuriousCAM(x datasets.Inputs) ([]Explanation, error) {
	settings, err := r.estimator()
	s, seerErr := r.seer(x)
	if err := errors.Join(err, seerErr); err != nil {
		return nil, err
	}
	return s.gradCAM(func(scope *nets.Scope, pixels *graph.Node) *graph.Node {
		return settings.Model(scope, s.Spec).FromBagAlone(pixels)
	})
}

func (s seer) gradCAM(predict eval.Func) ([]Explanation, error) {
	shape := s.pixels.Shape()
	return eval.Map(s.Weights, func(scope *nets.Scope, pixels *graph.Node) *graph.Node {
		p := predict(scope, pixels)
		class := graph.StopGradient(graph.ArgMax(p, 1, dtypes.Int32))
		heat := explain.GradCAM(explain.LogOdds(p, graph.StopGradient(graph.OneHot(class, p.Shape().Dim(1), p.DType()))), scope.Maps(), shape[0], shape[1])
		return graph.Concatenate([]*graph.Node{graph.ExpandAxes(graph.ConvertDType(class, p.DType()), 1), nets.Flatten(heat)}, 1)
	}, s.pixels, func(_, row []float32) (Explanation, error) { return Explanation{int(row[0]), row[1:]}, nil })
}

// LIME explains the run's predictions by hiding superpixels. It takes 150 passes of the network for each image.
func (r *Run) LIME(x datasets.Inputs) (all []Explanation, err error) {
	s, err := r.seer(x)
	if err != nil {
		return nil, err
	}
	images, shape, err := pictures(datasets.Spec{Pixels: true, Black: s.Spec.Black}, s.pixels)
	for i := 0; i < len(images) && err == nil; i++ {
		var e Explanation
		e.Heat, err = explain.LIME(s.pixels.At(i), shape, explain.Superpixels(images[i], shape, limeGrid), limeSamples, func(hidden datasets.Inputs) ([]float64, error) {
			p, err := eval.Apply(s.Weights, s.probabilities, hidden)
			if err != nil {
				return nil, err
			}
			e.Class = likeliest(p[0]) // The first is the whole image.
			return column(p, e.Class), nil
		})
		all = append(all, e)
	}
	return all, err
}

// GradCAM draws the images, and below them each run's Grad-CAM with its prediction.
// do(X) with a convolutional patch branch gets a second row, for that branch.
func GradCAM(x datasets.Inputs, runs ...*Run) *plotting.Figure {
	return overlays("Grad-CAM", x, runs, func(run *Run) (rows []explainer) {
		if settings, err := run.estimator(); err == nil && slices.Contains([]string{"conv", "random-conv"}, settings.Bag) {
			rows = append(rows, explainer{"Its patch branch", run.SpuriousCAM})
		}
		return append([]explainer{{run.title(run.result.Method), run.GradCAM}}, rows...)
	})
}

// LIME draws the images, and below them the superpixels that speak for each run's prediction.
func LIME(x datasets.Inputs, runs ...*Run) *plotting.Figure {
	return overlays("LIME", x, runs, func(run *Run) []explainer { return []explainer{{run.title(run.result.Method), run.LIME}} })
}

type explainer struct {
	name    string
	explain func(datasets.Inputs) ([]Explanation, error)
}

func overlays(title string, x datasets.Inputs, runs []*Run, rowsOf func(*Run) []explainer) *plotting.Figure {
	return figureOf(Runs(runs), func() (*plotting.Figure, error) {
		if len(runs) == 0 || x.Len() > maxExplained {
			return nil, fmt.Errorf("a figure of explanations needs a run, and at most %d images: choose some with Select or Head", maxExplained)
		}
		var rows []plotting.ImageRow
		var shape []int
		for _, run := range runs {
			s, err := run.seer(x)
			var images [][]float32
			if err == nil {
				images, shape, err = pictures(datasets.Spec{Pixels: true, Black: s.Spec.Black}, s.pixels)
			}
			if err != nil {
				return nil, err
			}
			if rows == nil {
				rows = []plotting.ImageRow{{}}
				for _, image := range images {
					rows[0].Images = append(rows[0].Images, inColour(image, shape[2]))
				}
			}
			for _, e := range rowsOf(run) {
				explanations, err := e.explain(x)
				if err != nil {
					return nil, err
				}
				row := plotting.ImageRow{Label: e.name}
				for i, found := range explanations {
					row.Images, row.Captions = append(row.Images, explain.Overlay(images[i], found.Heat)), append(row.Captions, s.Spec.Classes[found.Class])
				}
				rows = append(rows, row)
			}
		}
		return plotting.Images(title+": yellow speaks for the predicted class", []int{shape[0], shape[1], 3}, rows...), nil
	})
}

func inColour(image []float32, channels int) []float32 {
	colour := make([]float32, len(image)/channels*3)
	for i := range colour {
		colour[i] = image[i/3*channels+i%3%channels]
	}
	return colour
}
