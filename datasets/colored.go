package datasets

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/seeded"
)

const coloredSide = 32

// colorings gives each class its two colourings. For red, green and blue in turn, 'd' keeps the digit,
// and '1' or '0' overwrites the channel with that value.
var colorings = [10][2]string{
	{"11d", "dd0"}, {"d11", "0dd"}, {"1d1", "d0d"}, {"1dd", "d10"}, {"d1d", "0d1"},
	{"dd1", "10d"}, {"00d", "01d"}, {"d00", "d01"}, {"0d0", "1d0"}, {"d0d", "d1d"},
}

// A paint is the RGB colour of the background and of the ink, in [−1, 1].
type paint struct{ ground, ink [3]float32 }

// ColoredMNIST is the transportability paper's task: ten digits as 32×32 colour images in [−1, 1].
// Training, "val" and "iid" show every digit in its class's two colourings. "ood" gives each test digit any
// of the 18 distinct colourings, and "recolored" a random ink on a random background.
// The two colourings are the environments A and B, and a group is a class in one of them.
func ColoredMNIST(options ...Option) *Task {
	c := configure(config{classes: firstIndices(10)}, options)
	return c.task("colored-mnist", c.loadColored, "data folder", "classes", "development")
}

func (c config) loadColored() (Data, error) {
	data := Data{Spec: Spec{Classes: classNames(c.classes), Pixels: true, Black: -1}}
	train, test, err := c.readClasses()
	if err != nil {
		return data, err
	}
	if slices.Max(c.classes) >= len(colorings) {
		return data, fmt.Errorf("only the classes 0 to 9 have colours, and %d is asked for", slices.Max(c.classes))
	}
	data.Environments = []string{"A", "B"}
	for _, class := range data.Classes {
		data.Groups = append(data.Groups, class+" in A", class+" in B")
	}
	train, val := c.holdOut(train) // By digit, so that none is in both under two colours.
	if c.development {
		test = val
	}
	data.Train, data.Val = c.inBothColorings("train", train), c.inBothColorings("val", val)
	data.Tests = []Split{c.inBothColorings("iid", test), c.atRandom("ood", test, anyColoring()), c.atRandom("recolored", test, anyColors)}
	return data, nil
}

func (c config) inBothColorings(name string, digits Split) Split {
	twice := make([]int, 2*digits.Len())
	paints := make([]paint, len(twice))
	for i := range twice {
		twice[i], paints[i] = i/2, parseColoring(colorings[c.classes[digits.Y[i/2]]][i%2])
	}
	split := painted(name, digits.Select(twice...), paints)
	for i, y := range split.Y {
		split.Environment, split.Group = append(split.Environment, i%2), append(split.Group, 2*y+i%2)
	}
	return split
}

func (c config) atRandom(name string, digits Split, draw func(*rand.Rand) paint) Split {
	rng := seeded.Stream(c.seed, "color", name)
	paints := make([]paint, digits.Len())
	for i := range paints {
		paints[i] = draw(rng)
	}
	return painted(name, digits, paints)
}

func parseColoring(code string) (p paint) {
	for channel, letter := range code {
		switch letter {
		case 'd':
			p.ground[channel], p.ink[channel] = -1, 1
		case '1':
			p.ground[channel], p.ink[channel] = 1, 1
		}
	}
	return p
}

func anyColoring() func(*rand.Rand) paint {
	var codes []string
	for _, pair := range colorings {
		codes = append(codes, pair[:]...)
	}
	slices.Sort(codes)
	codes = slices.Compact(codes)
	return func(rng *rand.Rand) paint { return parseColoring(codes[rng.IntN(len(codes))]) }
}

// anyColors draws until the colours are 1 apart, which is 0.5 on a scale of 0 to 1.
func anyColors(rng *rand.Rand) (p paint) {
	for distance := float32(0); distance < 1; {
		distance = 0
		for channel := range 3 {
			p.ground[channel], p.ink[channel] = 2*rng.Float32()-1, 2*rng.Float32()-1
			distance += (p.ink[channel] - p.ground[channel]) * (p.ink[channel] - p.ground[channel])
		}
	}
	return p
}

func painted(name string, digits Split, paints []paint) Split {
	grey := digits.X
	width := grey.shape[1]
	down, across := bilinearTaps(grey.shape[0]), bilinearTaps(width)
	fill := func(dst []float32, i int) {
		source, row := grey.At(i), make([]float32, width)
		r, g, b := paints[i].ground[0], paints[i].ground[1], paints[i].ground[2]
		toR, toG, toB := paints[i].ink[0]-r, paints[i].ink[1]-g, paints[i].ink[2]-b
		for line, y := range down {
			above, below := source[y.low*width:][:width], source[y.high*width:][:width]
			for x := range row {
				row[x] = y.blend(above[x], below[x])
			}
			out := (*[3 * coloredSide]float32)(dst[line*3*coloredSide:])
			for column, x := range across {
				ink := x.blend(row[x.low], row[x.high])
				out[3*column], out[3*column+1], out[3*column+2] = r+ink*toR, g+ink*toG, b+ink*toB
			}
		}
	}
	digits.Name, digits.X = name, generated(grey.count, []int{coloredSide, coloredSide, 3}, fill, func() string {
		colors := make([]float32, 0, 6*len(paints))
		for _, p := range paints {
			colors = append(append(colors, p.ground[:]...), p.ink[:]...)
		}
		return digest.Of("paint", grey.Digest(), colors)
	})
	return digits
}

// A tap is where an output pixel's centre falls between two input pixels.
type tap struct {
	low, high int
	share     float32
}

func (t tap) blend(low, high float32) float32 { return low + t.share*(high-low) }

func bilinearTaps(size int) *[coloredSide]tap {
	taps := new([coloredSide]tap)
	for i := range taps {
		whole, fraction := math.Modf(max(0, (float64(i)+0.5)*float64(size)/coloredSide-0.5))
		taps[i] = tap{int(whole), min(int(whole)+1, size-1), float32(fraction)}
	}
	return taps
}
