package lab_test

import (
	"slices"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/ct"
	"github.com/causalnb/causalnb/lib/lab"
)

const markedSide = 48

// marked has all its evidence in one corner of each image: a square that is red or green by class.
// Example i has it in corner i/2 mod 4.
func marked() *datasets.Task {
	return datasets.New("marked", func() (datasets.Data, error) {
		all := datasets.Split{X: datasets.FromFunc(200, []int{markedSide, markedSide, 3}, func(dst []float32, i int) {
			rng := seeded.Stream(i)
			for j := range dst {
				if dst[j] = 0.4 + 0.1*rng.Float32(); inCorner(j/3, i/2%4, 14) && j%3 == i%2 {
					dst[j] = 1
				}
			}
		}), Y: slices.Repeat([]int{0, 1}, 100)}
		return datasets.Data{Spec: datasets.Spec{Classes: []string{"red", "green"}, Pixels: true}, Train: all, Val: all.Head(8)}, nil
	})
}

func inCorner(pixel, corner, size int) bool {
	near := func(position, end int) bool {
		return end == 0 && position < size || end == 1 && position >= markedSide-size-2
	}
	return near(pixel/markedSide, corner/2) && near(pixel%markedSide, corner%2)
}

func TestExplanationsFindTheEvidence(t *testing.T) {
	task, store := marked(), lab.StoreIn(t.TempDir())
	x := Must(task.Split("val")).X
	erm := lab.Fit(task, baseline.ERM(baseline.Conv, func(c *baseline.Settings) { c.Steps, c.Batch, c.Width = 60, 16, 0.5 }), store, lab.Quiet())
	doX := lab.Fit(task, ct.New(func(c *ct.Settings) {
		c.RepSteps, c.Latent, c.Steps, c.Batch, c.Bag, c.L2, c.Rate = 1, 2, 60, 16, "conv", 0, 0.01
	}), store, lab.Quiet())
	for name, explanations := range map[string][]lab.Explanation{"Grad-CAM": Must(erm.GradCAM(x)), "LIME": Must(erm.LIME(x)), "the patch branch": Must(doX.SpuriousCAM(x))} {
		for i, e := range explanations {
			if hottest := slices.Index(e.Heat, slices.Max(e.Heat)); e.Class != i%2 || slices.Max(e.Heat) != 1 || !inCorner(hottest, i/2, 20) {
				t.Errorf("%s of image %d has class %d, and is hottest, at %v, in row %d and column %d", name, i, e.Class, slices.Max(e.Heat), hottest/markedSide, hottest%markedSide)
			}
		}
	}
	Contains(t, string(Must(lab.LIME(x.Head(2), erm).Render("svg"))), "ERM", "green")
	_, err := lab.Fit(task, baseline.ERM(func(c *baseline.Settings) { c.Steps, c.Width = 1, 0.1 }), store, lab.Quiet()).GradCAM(x)
	ErrorWith(t, err, "no feature maps")
}
