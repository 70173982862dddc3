package datasets_test

import (
	"slices"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
)

// marks identifies each image of Stripes by one noisy pixel.
func marks(splits ...datasets.Split) (all []float32) {
	for _, split := range splits {
		for _, row := range split.X.Rows() {
			all = append(all, row[len(row)-1])
		}
	}
	slices.Sort(all)
	return all
}

func TestHoldOutPartsATestSplit(t *testing.T) {
	whole, parts := Must(Stripes(2).Data()), Must(Stripes(2).HoldOut(0.25).Data())
	if Close(t, "images", marks(parts.Tests...), marks(whole.Tests...), 0); parts.Tests[1].Len() != 15 || parts.Tests[1].Name != "test"+datasets.HeldOut {
		t.Errorf("%d examples were held out as %q", parts.Tests[1].Len(), parts.Tests[1].Name)
	}
	_, err := Stripes(2).HoldOut(1).Data()
	ErrorWith(t, err, "between 0 and 1")
}

func TestLeaveOutKeepsAnEnvironmentFromTraining(t *testing.T) {
	task := Stripes(2)
	less, whole := Must(task.LeaveOut("x").Data()), Must(task.Data())
	in := func(s datasets.Split, environment int) datasets.Split {
		return s.Where(func(i int) bool { return s.Environment[i] == environment })
	}
	Close(t, "training", marks(less.Train, less.Val), marks(in(whole.Train, 1), in(whole.Val, 1)), 0)
	Close(t, "test", marks(less.Tests...), marks(in(whole.Val, 0)), 0)
	_, err := task.LeaveOut("z").Data()
	ErrorWith(t, err, "x, y")
}
