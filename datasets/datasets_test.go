package datasets_test

import (
	"bytes"
	"compress/gzip"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
)

const trainImages = "train-images-idx3-ubyte"

func needMNIST(t *testing.T) {
	dir, _ := datasets.InstalledMNIST()
	_, err := os.Stat(dir)
	Need(t, err)
}

// centres returns the column of each image's centre of mass, for one class.
func centres(split datasets.Split, class int) (columns []float64) {
	for i, image := range split.X.Rows() {
		var moment, mass float64
		for j, pixel := range image {
			moment, mass = moment+float64(j%28)*float64(pixel), mass+float64(pixel)
		}
		if split.Y[i] == class {
			columns = append(columns, moment/mass-14)
		}
	}
	return columns
}

func TestShiftedMNISTHasThePapersCountsAndShifts(t *testing.T) {
	needMNIST(t)
	data := Must(datasets.ShiftedMNIST().Data())
	if got := []int{data.Train.Len(), data.Val.Len(), data.Tests[0].Len(), data.Tests[1].Len()}; !slices.Equal(got, []int{10132, 2533, 2115, 2115}) {
		t.Errorf("the splits have %v examples", got)
	}
	for name, want := range map[string][]float64{"train": {-5, 5, 1.08}, "centered": {0, 0, 0.29}, "jittered": {0, 0, 2.04}} {
		split := Must(data.Split(name))
		zeros, ones := centres(split, 0), centres(split, 1)
		Close(t, name, []float64{stat.Mean(zeros, nil), stat.Mean(ones, nil), stat.StdDev(ones, nil)}, want, 0.2) // Ink that leaves the image pulls the means in.
	}
	three := Must(datasets.ShiftedMNIST(datasets.Classes(7, 1, 4)).Split("val"))
	Close(t, "three classes", []float64{stat.Mean(centres(three, 0), nil), stat.Mean(centres(three, 1), nil), stat.Mean(centres(three, 2), nil)}, []float64{-5, 0, 5}, 0.25)
}

func TestShiftedMovesPixelsAndPadsWithZero(t *testing.T) {
	Property(t, func(t *rapid.T) {
		width, channels, by := rapid.IntRange(1, 6).Draw(t, "width"), rapid.IntRange(1, 3).Draw(t, "channels"), rapid.IntRange(-8, 8).Draw(t, "by")
		image := rapid.SliceOfN(rapid.Float32Range(1, 2), 2*width*channels, 2*width*channels).Draw(t, "image")
		want := make([]float32, len(image))
		for i := range want {
			if from := i/channels%width - by; from >= 0 && from < width {
				want[i] = image[i-by*channels]
			}
		}
		Close(t, "image", Must(Must(datasets.FromRows([][]float32{image}, 2, width, channels)).Shifted(by)).At(0), want, 0)
	})
}

func digestOf(dir string) (string, error) {
	split, err := datasets.ShiftedMNIST(datasets.Dir(dir)).Split("train")
	return split.Digest(), err
}

func rewrite(t *testing.T, dir, from, to string, change func([]byte) []byte) {
	content := Must(os.ReadFile(filepath.Join(dir, from)))
	NoError(t, os.Remove(filepath.Join(dir, from)))
	NoError(t, os.WriteFile(filepath.Join(dir, to), change(content), 0o644))
}

func gzipped(content []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	Must(w.Write(content))
	_ = w.Close()
	return packed.Bytes()
}

func TestFilesAsPeopleSaveThemGiveTheSameData(t *testing.T) {
	t.Setenv("CAUSALNB_HOME", t.TempDir())
	want := Must(digestOf(MNISTFolder(t)))
	for name, change := range map[string]func([]byte) []byte{
		trainImages + ".gz": gzipped, strings.ToUpper(trainImages) + ".GZ": bytes.Clone,
		"train-images.idx3-ubyte": bytes.Clone, "emnist-digits-" + trainImages: gzipped,
	} {
		dir := MNISTFolder(t)
		rewrite(t, dir, trainImages, name, change)
		NoError(t, os.WriteFile(filepath.Join(dir, "._"+name), []byte("Finder"), 0o644))
		if got := Must(digestOf(dir)); got != want {
			t.Errorf("%s gave other data", name)
		}
	}
}

func TestOneChangedPixelChangesTheDigest(t *testing.T) {
	dir := MNISTFolder(t)
	before := Must(digestOf(dir))
	rewrite(t, dir, trainImages, trainImages, func(content []byte) []byte { content[100]++; return content })
	if Must(digestOf(dir)) == before {
		t.Error("the digest did not change")
	}
}

func TestBadFilesAreNamed(t *testing.T) {
	t.Setenv("CAUSALNB_HOME", t.TempDir())
	for want, change := range map[string]func([]byte) []byte{
		"promises":        func(c []byte) []byte { return c[:len(c)-1] },
		"not an IDX file": func([]byte) []byte { return []byte("<html>") },
		"unexpected EOF":  func(c []byte) []byte { return gzipped(c)[:500] },
	} {
		dir := MNISTFolder(t)
		rewrite(t, dir, trainImages, trainImages, change)
		_, err := digestOf(dir)
		ErrorWith(t, err, trainImages, want)
	}
	_, err := digestOf(t.TempDir())
	ErrorWith(t, err, "no file named like "+trainImages)
}

func TestBadOptionsAreNamed(t *testing.T) {
	dir := datasets.Dir(MNISTFolder(t))
	for want, option := range map[string]datasets.Option{
		"no image has class 9: the files have [0 1 2 3]": datasets.Classes(0, 9),
		"class 1 is listed twice":                        datasets.Classes(1, 1),
		"at least two classes":                           datasets.Classes(1),
		"2 classes but 1 shifts":                         datasets.TrainShifts(datasets.Shift{}),
		"does not suit images 12 pixels wide":            datasets.TestShift("far", datasets.Shift{Mean: 40}),
		`name of its own, and "val"`:                     datasets.TestShift("val", datasets.Shift{}),
	} {
		_, err := datasets.ShiftedMNIST(dir, option).Data()
		ErrorWith(t, err, want)
	}
}

func TestOwnDataIsChecked(t *testing.T) {
	for want, spoil := range map[string]func(*datasets.Data){
		"has label 2":                        func(d *datasets.Data) { d.Val.Y[3] = 2 },
		"60 examples but 59 labels":          func(d *datasets.Data) { d.Tests[0].Y = d.Tests[0].Y[1:] },
		`split "val" is empty`:               func(d *datasets.Data) { d.Val = datasets.Split{} },
		`class "b" has no training examples`: func(d *datasets.Data) { clear(d.Train.Y) },
	} {
		data := StripesData(2)
		spoil(&data)
		_, err := datasets.New("mine", func() (datasets.Data, error) { return data, nil }).Data()
		ErrorWith(t, err, "task mine", want)
	}
	_, err := datasets.FromRows([][]float32{{1, 2}, {3, float32(math.NaN())}})
	ErrorWith(t, err, "value 1 of example 1 is NaN")
	_, err = datasets.FromRows([][]float32{{1, 2}, {3}})
	ErrorWith(t, err, "example 1 has 1 values")
}

func TestColoredMNIST(t *testing.T) {
	needMNIST(t)
	data := Must(datasets.ColoredMNIST().Data())
	if got := []int{data.Train.Len(), data.Val.Len(), data.Tests[0].Len(), data.Tests[1].Len(), data.Tests[2].Len()}; !slices.Equal(got, []int{96000, 24000, 20000, 10000, 10000}) {
		t.Errorf("the splits have %v examples", got)
	}
	corner := func(split datasets.Split, i int) [3]float32 { return [3]float32(split.X.At(i)) }
	first := slices.Index(data.Train.Y, 3)
	if a, b := corner(data.Train, first), corner(data.Train, first+1); a != [3]float32{1, -1, -1} || b != [3]float32{-1, 1, 0} {
		t.Errorf("a 3 has the backgrounds %v and %v, not those of 1dd and d10", a, b)
	}
	seen := map[[3]float32]bool{}
	for i := range 1000 {
		seen[corner(data.Tests[1], i)] = true
	}
	if len(seen) != 18 {
		t.Errorf("ood has %d colourings", len(seen))
	}
	// Bilinear resizing keeps the mean of the ink, which the first colouring of a 3 has in its green channel.
	three := Must(datasets.ShiftedMNIST(datasets.Classes(3, 0)).Split("centered"))
	colored := data.Tests[0].X.At(slices.Index(data.Tests[0].Y, 3))
	var before, after float64
	for _, pixel := range three.X.At(slices.Index(three.Y, 0)) {
		before += float64(pixel) / (28 * 28)
	}
	for i := 1; i < len(colored); i += 3 {
		after += float64(colored[i]+1) / (2 * 32 * 32)
	}
	Near(t, "the mean ink", after, before, 0.002)
}

func TestSyntheticFactorsHaveTheirCorrelations(t *testing.T) {
	task := datasets.Synthetic(datasets.Correlation(0.7), datasets.Nonlinear())
	for name, want := range map[string]float64{"train": 0.7, "independent": 0, "reversed": -0.7} {
		var s, v []float64
		for _, z := range Must(task.Split(name)).Factors {
			s, v = append(s, float64(z[0])), append(v, float64(z[1]))
		}
		Near(t, name, stat.Correlation(s, v, nil), want, 0.06)
	}
	_, err := datasets.Synthetic(datasets.Classes(1, 2)).Data()
	ErrorWith(t, err, "no classes option")
	_, err = datasets.Synthetic(datasets.Correlation(1.1)).Data()
	ErrorWith(t, err, "correlation must be in")
}
