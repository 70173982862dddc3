// Package explain finds the parts of an image that a prediction rests on, by Grad-CAM and by LIME.
package explain

import (
	"errors"
	"slices"

	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// GradCAM (Selvaraju et al., 2017) weighs each feature map by the mean gradient of a score, and keeps what is positive
// of their sum. score is [n]. The result is [n, height, width], at the given size, with a largest value of 1 or 0.
func GradCAM(score *graph.Node, maps pretrained.Maps, height, width int) *graph.Node {
	if maps.Node == nil {
		panic(errors.New("the network has no feature maps for Grad-CAM: use a backbone or net=conv, or else LIME"))
	}
	values, slopes := maps.Node, autodiff.Gradient(graph.ReduceAllSum(score), maps.Node)[0]
	if maps.Grid != nil {
		values, slopes = maps.Grid(values), maps.Grid(slopes)
	}
	heat := nets.ReLU(graph.ReduceAndKeep(graph.Mul(values, graph.ReduceAndKeep(slopes, graph.ReduceMean, 1, 2)), graph.ReduceSum, 3))
	enlarge := func(axis, size int) *graph.Node {
		return nets.ResizeFilter(heat, heat.Shape().Dim(axis), size)
	}
	heat = graph.Reshape(nets.Resample(heat, enlarge(1, height), enlarge(2, width)), -1, height, width)
	return graph.Div(heat, graph.MaxScalar(graph.ReduceAndKeep(heat, graph.ReduceMax, 1, 2), 1e-30))
}

// LogOdds is log p − log(1 − p) of each row's chosen class, for [n, classes] probabilities and a one-hot choice.
// Unlike p, it keeps its gradient when the model is sure.
func LogOdds(p, chosen *graph.Node) *graph.Node {
	logMass := func(of *graph.Node) *graph.Node {
		return graph.Log(graph.AddScalar(graph.ReduceSum(graph.Mul(p, of), 1), 1e-30))
	}
	return graph.Sub(logMass(chosen), logMass(graph.OneMinus(chosen)))
}

// Overlay tints an image of values from 0 to 1 by a heat of the same height and width, and returns it in colour.
// What is cold turns dim and grey, and what is hot keeps its brightness, in yellow.
func Overlay(pixels, heat []float32) []float32 {
	tinted := make([]float32, 0, 3*len(heat))
	for pixel := range slices.Chunk(pixels, len(pixels)/len(heat)) {
		var grey float32
		for _, level := range pixel {
			grey += level / float32(len(pixel))
		}
		h := heat[len(tinted)/3]
		for channel, hot := range []float32{1, 0.78, 0} {
			tinted = append(tinted, (1-h)*0.6*grey+h*(0.45*pixel[channel%len(pixel)]+0.55*hot))
		}
	}
	return tinted
}
