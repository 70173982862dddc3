package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/seeded"
)

// A Shift is a normal distribution of sideways moves in pixels, positive to the right. Draws are rounded.
type Shift struct{ Mean, Std float64 }

// ShiftedMNIST is the CSG paper's task. In training, a digit's position gives its class away:
// 0 is moved by N(−5, 1) pixels and 1 by N(+5, 1). With more classes the means are spread evenly
// between those two. The test splits break the link: "centered" has no shift, and "jittered" N(0, 2²).
func ShiftedMNIST(options ...Option) *Task {
	c := configure(config{classes: []int{0, 1}}, options)
	c.testShifts = append([]namedShift{{"centered", []Shift{{}}}, {"jittered", []Shift{{Std: 2}}}}, c.testShifts...)
	return c.task("shifted-mnist", c.loadShifted, "data folder", "classes", "shifts")
}

func (c config) loadShifted() (Data, error) {
	data := Data{Spec: Spec{Classes: classNames(c.classes), Pixels: true}}
	train, test, err := c.readClasses()
	if err != nil {
		return data, err
	}
	shifts := c.trainShifts
	if shifts == nil {
		for y := range c.classes {
			shifts = append(shifts, Shift{Mean: -5 + 10*float64(y)/float64(len(c.classes)-1), Std: 1})
		}
	}
	train.Name = "train"
	if train, err = c.shiftByClass(train, shifts); err != nil {
		return data, err
	}
	data.Train, data.Val = c.holdOut(train)
	for _, domain := range c.testShifts {
		test.Name = domain.name
		if len(domain.shifts) == 1 {
			domain.shifts = slices.Repeat(domain.shifts, len(c.classes))
		}
		shifted, err := c.shiftByClass(test, domain.shifts)
		if err != nil {
			return data, err
		}
		data.Tests = append(data.Tests, shifted)
	}
	data.Vary = func(groups, variants int) Inputs {
		rng := seeded.Stream(c.seed, "vary")
		digits, pixels := make([]int, groups*variants), make([]int, groups*variants)
		for i := range digits {
			digits[i], pixels[i] = i/variants%test.Len(), shifts[rng.IntN(len(shifts))].draw(rng)
		}
		return shiftEach(test.X.Select(digits...), pixels)
	}
	return data, nil
}

func (s Shift) draw(rng *rand.Rand) int { return int(math.Round(s.Mean + s.Std*rng.NormFloat64())) }

func (c config) shiftByClass(split Split, shifts []Shift) (Split, error) {
	if len(shifts) != len(c.classes) {
		return split, fmt.Errorf("split %q has %d classes but %d shifts", split.Name, len(c.classes), len(shifts))
	}
	width := float64(split.X.shape[1])
	for _, shift := range shifts {
		if usable := math.Abs(shift.Mean) < width && shift.Std >= 0 && shift.Std < width; !usable {
			return split, fmt.Errorf("split %q: the shift %+v does not suit images %v pixels wide", split.Name, shift, width)
		}
	}
	rng := seeded.Stream(c.seed, "shift", split.Name)
	pixels := make([]int, split.Len())
	for i, y := range split.Y {
		pixels[i] = shifts[y].draw(rng)
	}
	split.X = shiftEach(split.X, pixels)
	return split, nil
}

// Shifted moves every image to the right by some pixels (to the left if negative), and pads with 0.
func (x Inputs) Shifted(pixels int) (Inputs, error) {
	if len(x.shape) != 3 {
		return x, fmt.Errorf("only images can be shifted, and these inputs have shape %v", x.shape)
	}
	return shiftEach(x, slices.Repeat([]int{pixels}, x.count)), nil
}

func shiftEach(images Inputs, pixels []int) Inputs {
	width, channels := images.shape[1], images.shape[2]
	fill := func(dst []float32, i int) {
		images.fill(dst, i)
		gap := min(max(pixels[i], -pixels[i]), width) * channels
		for row := range slices.Chunk(dst, width*channels) {
			if pixels[i] > 0 {
				copy(row[gap:], row)
				clear(row[:gap])
			} else {
				clear(row[copy(row, row[gap:]):])
			}
		}
	}
	return generated(images.count, images.shape, fill, func() string { return digest.Of("shift", images.Digest(), pixels) })
}
