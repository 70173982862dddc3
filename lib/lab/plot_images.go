package lab

import (
	"fmt"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/datasets/photo"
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
		var shape []int
		for _, split := range slices.Concat([]datasets.Split{data.Train}, data.Tests, data.Unlabelled) {
			row := plotting.ImageRow{Label: split.Name}
			if row.Images, shape, err = pictures(data.Spec, balanced(split, max(gridColumns, min(2*len(data.Classes), 20)))); err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
		return plotting.Images(task.Name(), shape, rows...), nil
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
		all, shape, err := pictures(data.Spec, x.Head(plotting.MaxImages+1))
		for images := range slices.Chunk(all, gridColumns) {
			rows = append(rows, plotting.ImageRow{Images: images})
		}
		return plotting.Images(title, shape, rows...), err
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
		sources, shape, err := pictures(run.result.Spec, images)
		if err != nil {
			return nil, err
		}
		rows := []plotting.ImageRow{{Label: "v from →", Images: append([][]float32{nil}, sources...)}}
		for i, s := range z.S {
			decoded, err := run.Decode(Latents{slices.Repeat([][]float32{s}, len(z.V)), z.V})
			if err != nil {
				return nil, err
			}
			drawn, _, err := pictures(run.result.Spec, decoded)
			if err != nil {
				return nil, err
			}
			rows = append(rows, plotting.ImageRow{Label: "s from", Images: append([][]float32{sources[i]}, drawn...)})
		}
		return plotting.Images(run.title(run.result.Method)+": swapping s and v", shape, rows...), nil
	})
}

// pictures scales inputs to the [0, 1] that plotting takes. For features it gives the photographs behind them.
func pictures(spec datasets.Spec, x datasets.Inputs) (images [][]float32, shape []int, err error) {
	if photos := x.Photos(); photos != nil && !spec.Pixels {
		x = datasets.FromPhotos(photos, photo.View{Resize: 96, Side: 96})
	}
	if len(x.Shape()) != 3 {
		return nil, nil, fmt.Errorf("inputs of shape %v are not images", x.Shape())
	}
	for i := range x.Len() {
		image, black := make([]float32, x.Size()), float32(spec.Black)
		if err := x.Fill(image, i); err != nil {
			return nil, nil, err
		}
		for i, value := range image {
			image[i] = (value - black) / (1 - black)
		}
		images = append(images, image)
	}
	return images, x.Shape(), nil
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
