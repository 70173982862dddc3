package explain

import (
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
)

// LIME (Ribeiro et al., 2016) hides random halves of an image's superpixels, behind its mean colour, and fits
// a weighted ridge regression to the scores. It returns each pixel's coefficient, with those below 0 cut off and
// the largest made 1. score is called once, with the given number of images.
func LIME(pixels []float32, shape, superpixels []int, samples int, score func(datasets.Inputs) ([]float64, error)) ([]float32, error) {
	const kernelWidth, ridge = 0.25, 1
	parts, channels := slices.Max(superpixels)+1, shape[2]
	if samples <= parts {
		return nil, errors.New("LIME needs more samples than superpixels")
	}
	mean := make([]float32, channels)
	for i, level := range pixels {
		mean[i%channels] += level / float32(len(superpixels))
	}
	rng, shown := seeded.Stream(0, "lime"), mat.NewDense(samples, parts+1, nil)
	shown.Apply(func(sample, part int, _ float64) float64 {
		if sample == 0 || part == parts { // The whole image, and the intercept.
			return 1
		}
		return float64(rng.IntN(2))
	}, shown)
	scores, err := score(datasets.FromFunc(samples, shape, func(dst []float32, sample int) {
		for i := range dst {
			if dst[i] = pixels[i]; shown.At(sample, superpixels[i/channels]) == 0 {
				dst[i] = mean[i%channels]
			}
		}
	}))
	if err != nil {
		return nil, err
	}

	design, target := mat.NewDense(samples+parts, parts+1, nil), mat.NewVecDense(samples+parts, nil)
	for sample := range samples {
		distance := 1 - math.Sqrt((mat.Sum(shown.RowView(sample))-1)/float64(parts)) // In cosine, from the whole image.
		rootWeight := math.Exp(-distance * distance / (4 * kernelWidth * kernelWidth))
		design.RowView(sample).(*mat.VecDense).ScaleVec(rootWeight, shown.RowView(sample))
		target.SetVec(sample, rootWeight*scores[sample])
	}
	for part := range parts {
		design.Set(samples+part, part, math.Sqrt(ridge))
	}
	var fit mat.VecDense
	if err := fit.SolveVec(design, target); err != nil {
		return nil, err
	}
	heat, largest := make([]float32, len(superpixels)), max(mat.Max(fit.SliceVec(0, parts)), 1e-12)
	for i, part := range superpixels {
		heat[i] = float32(max(fit.AtVec(part), 0) / largest)
	}
	return heat, nil
}

// Superpixels gives each pixel of an image with values from 0 to 1 the number of one of grid² compact regions of
// similar colour. It is SLIC (Achanta et al., 2012), on the channels as they are.
func Superpixels(pixels []float32, shape []int, grid int) []int {
	const rounds, compactness = 5, 0.35
	height, width, channels := shape[0], shape[1], shape[2]
	// A point has its place, in cells of the grid, and then its colour.
	points := mat.NewDense(height*width, 2+channels, nil)
	labels := make([]int, height*width)
	for i := range labels {
		down, across := (float64(i/width)+0.5)*float64(grid)/float64(height), (float64(i%width)+0.5)*float64(grid)/float64(width)
		point := points.RawRowView(i)
		point[0], point[1], labels[i] = down, across, int(down)*grid+int(across)
		for channel, level := range pixels[i*channels:][:channels] {
			point[2+channel] = float64(level) / compactness
		}
	}
	for range rounds {
		centres, counts := mat.NewDense(grid*grid, 2+channels, nil), make([]float64, grid*grid)
		for i, label := range labels {
			floats.Add(centres.RawRowView(label), points.RawRowView(i))
			counts[label]++
		}
		centres.Apply(func(label, _ int, sum float64) float64 { return sum / counts[label] }, centres) // An empty one is NaN, and never nearest.
		for i := range labels {
			point, nearest := points.RawRowView(i), math.Inf(1)
			for label := range counts {
				if centre := centres.RawRowView(label); math.Abs(centre[0]-point[0]) <= 1.5 && math.Abs(centre[1]-point[1]) <= 1.5 {
					if distance := floats.Distance(centre, point, 2); distance < nearest {
						nearest, labels[i] = distance, label
					}
				}
			}
		}
	}
	return labels
}
