package lab

import (
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/plotting"
)

const (
	gridColumns = 12
	swapImages  = 6
)

// Examples draws a row of images from each split of a task, in class order.
func Examples(task *datasets.Task) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		data, err := task.Data()
		if err != nil {
			return nil, err
		}
		var rows []plotting.ImageRow
		for _, split := range append([]datasets.Split{data.Train}, data.Tests...) {
			rows = append(rows, plotting.ImageRow{Label: split.Name, Images: pictures(data.Spec, balanced(split, max(gridColumns, min(2*len(data.Classes), 20))))})
		}
		return plotting.Images(task.Name(), data.Shape, rows...), nil
	})
}

// Images draws inputs like a task's as a grid, such as the result of Generate or Decode.
func Images(task *datasets.Task, title string, x datasets.Inputs) *plotting.Figure {
	return plotting.Lazy(func() (*plotting.Figure, error) {
		data, err := task.Data()
		if err != nil {
			return nil, err
		}
		var rows []plotting.ImageRow
		for images := range slices.Chunk(pictures(data.Spec, x.Head(plotting.MaxImages+1)), gridColumns) {
			rows = append(rows, plotting.ImageRow{Images: images})
		}
		return plotting.Images(title, x.Shape(), rows...), nil
	})
}

// Swaps decodes the s of each image on the left with the v of each image on top.
// If s holds the class and v the rest, each row keeps its class and each column everything else.
func Swaps(run *Run, split string) *plotting.Figure {
	return figureOf(run, func() (*plotting.Figure, error) {
		found, err := run.split(split)
		if err != nil {
			return nil, err
		}
		images := balanced(found, swapImages)
		z, err := run.Encode(images)
		if err == nil {
			err = needV(run, z)
		}
		if err != nil {
			return nil, err
		}
		sources := pictures(run.result.Spec, images)
		rows := []plotting.ImageRow{{Label: "v from →", Images: append([][]float32{nil}, sources...)}}
		for i, s := range z.S {
			decoded, err := run.Decode(Latents{slices.Repeat([][]float32{s}, len(z.V)), z.V})
			if err != nil {
				return nil, err
			}
			rows = append(rows, plotting.ImageRow{Label: "s from", Images: append([][]float32{sources[i]}, pictures(run.result.Spec, decoded)...)})
		}
		return plotting.Images(run.title(run.result.Method)+": swapping s and v", images.Shape(), rows...), nil
	})
}

// pictures scales inputs to the [0, 1] that plotting takes.
func pictures(spec datasets.Spec, x datasets.Inputs) [][]float32 {
	rows, black := x.Rows(), float32(spec.Black)
	for _, row := range rows {
		for i, value := range row {
			row[i] = (value - black) / (1 - black)
		}
	}
	return rows
}

// balanced picks about n examples, the same number from each class, in class order.
func balanced(split datasets.Split, n int) datasets.Inputs {
	if split.Y == nil {
		return split.X.Head(n)
	}
	perClass := max(1, n/(slices.Max(split.Y)+1))
	taken := map[int]int{}
	var chosen []int
	for i, y := range split.Y {
		if taken[y]++; taken[y] <= perClass && len(chosen) < n {
			chosen = append(chosen, i)
		}
	}
	slices.SortStableFunc(chosen, func(a, b int) int { return split.Y[a] - split.Y[b] })
	return split.X.Select(chosen...)
}
