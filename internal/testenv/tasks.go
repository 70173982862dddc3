package testenv

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
)

// Side is the height and width of the images made here.
const Side = 12

// stripe is a noisy image with a bright band of rows, whose thickness rises with level.
func stripe(level float64, noise func() float64) []float32 {
	image := make([]float32, Side*Side)
	for i := range image {
		image[i] = float32(0.1*noise() + 0.8*min(max(2+2*level-float64(i/Side), 0), 1))
	}
	return image
}

// Stripes is an easy image task with one test split, "test". With 0 classes its label is continuous.
// Its environments and groups are arbitrary.
func Stripes(classes int) *datasets.Task {
	return datasets.New("stripes", func() (datasets.Data, error) { return StripesData(classes), nil })
}

// StripesData is the data of Stripes.
func StripesData(classes int) datasets.Data {
	split := func(name string, n int) datasets.Split {
		rng := seeded.Stream(0, name)
		s := datasets.Split{Name: name}
		rows := make([][]float32, n)
		for i := range rows {
			level := 4 * rng.Float64()
			if classes > 0 {
				level, s.Y = float64(i%classes), append(s.Y, i%classes)
			} else {
				s.Values = append(s.Values, float32(100+10*level))
			}
			s.Environment, s.Group = append(s.Environment, i/7%2), append(s.Group, i/7%3)
			rows[i] = stripe(level, rng.Float64)
		}
		s.X = Must(datasets.FromRows(rows, Side, Side, 1))
		return s
	}
	return datasets.Data{
		Spec:  datasets.Spec{Classes: []string{"a", "b", "c", "d", "e"}[:classes], Pixels: true, Environments: []string{"x", "y"}, Groups: []string{"p", "q", "r"}},
		Train: split("train", 300), Val: split("val", 60), Tests: []datasets.Split{split("test", 60)},
	}
}

// MNISTFolder writes a small data set of four classes in MNIST's format, and returns its folder.
func MNISTFolder(t testing.TB) string {
	t.Helper()
	dir := t.TempDir()
	for part, n := range map[string]uint32{"train": 200, "t10k": 40} {
		rng := seeded.Stream(0, part)
		images, labels := idxHeader(n, Side, Side), idxHeader(n)
		for i := range n {
			labels = append(labels, byte(i%4))
			for _, pixel := range stripe(float64(i%4), rng.Float64) {
				images = append(images, byte(255*pixel))
			}
		}
		NoError(t, os.WriteFile(filepath.Join(dir, part+"-images-idx3-ubyte"), images, 0o644))
		NoError(t, os.WriteFile(filepath.Join(dir, part+"-labels-idx1-ubyte"), labels, 0o644))
	}
	return dir
}

func idxHeader(dims ...uint32) []byte {
	return Must(binary.Append([]byte{0, 0, 8, byte(len(dims))}, binary.BigEndian, dims))
}
