package datasets_test

import (
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
)

// realList reads one of the benchmarks' own label lists, which the project does not hold.
func realList(t *testing.T, name string) []byte {
	if os.Getenv("CAUSALNB_TEST_DATA") == "" {
		t.Skip("CAUSALNB_TEST_DATA does not name a folder with the benchmarks' label lists")
	}
	return Must(os.ReadFile(filepath.Join(os.Getenv("CAUSALNB_TEST_DATA"), name)))
}

// standIns puts one generated image at every path.
func standIns(t *testing.T, dir string, paths []string) {
	image := PhotoFolder(t, 1, "a") + "/a/0.png"
	for _, name := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		NoError(t, os.Symlink(image, filepath.Join(dir, name)))
	}
}

func tally(values []int, kinds int) []int {
	counts := make([]int, kinds)
	for _, value := range values {
		counts[value]++
	}
	return counts
}

func TestWaterbirdsCounts(t *testing.T) {
	dir, official := t.TempDir(), realList(t, "waterbirds/official-labels.csv")
	var paths []string
	for _, line := range strings.Fields(string(official))[1:] {
		paths = append(paths, strings.Split(line, ",")[1])
	}
	standIns(t, dir+"/birds", paths)
	WriteFile(t, dir+"/birds/metadata.csv", official)
	data := Must(datasets.Waterbirds(datasets.Dir(dir)).Data())
	Contains(t, fmt.Sprint(data.Groups, data.GroupSizes, tally(data.Val.Group, 4), tally(data.Tests[0].Group, 4)),
		"[land bird, on land land bird, on water water bird, on land water bird, on water] [3498 184 56 1057] [467 466 133 133] [2255 2255 642 642]")

	WriteFile(t, dir+"/birds/metadata.csv", realList(t, "waterbirds/six-column-format.csv"))
	if data := Must(datasets.Waterbirds(datasets.Dir(dir)).Data()); data.Train.Len()+data.Val.Len()+data.Tests[0].Len() != len(paths) {
		t.Errorf("the original columns gave %s", Sizes(data))
	}
}

func TestImageCLEFCounts(t *testing.T) {
	for _, form := range []string{"%c_list.txt", "list/%cList.txt"} {
		dir := t.TempDir()
		for _, domain := range "bcip" {
			list := realList(t, "imageclef/"+fmt.Sprintf(form, domain))
			WriteFile(t, filepath.Join(dir, fmt.Sprintf(form, domain)), list)
			var paths []string
			for entry := range slices.Chunk(strings.Fields(string(list)), 2) {
				paths = append(paths, path.Join(string(domain), path.Base(entry[0])))
			}
			standIns(t, dir, paths)
		}
		for _, target := range []string{"b", "c", "i", "p"} {
			data := Must(datasets.ImageCLEF(datasets.Dir(dir), datasets.Target(target)).Data())
			if Contains(t, Sizes(data), "[aeroplane bike", "train 1440 val 360 target 600"); slices.Min(tally(data.Tests[0].Y, 12)) != 50 {
				t.Errorf("domain %s has classes of %v", target, tally(data.Tests[0].Y, 12))
			}
		}
	}
}

func TestPACSTakesItsOfficialValidationList(t *testing.T) {
	dir := PhotoFolder(t, 4, "kfold/art_painting/dog", "kfold/art_painting/house", "kfold/photo/dog", "kfold/photo/house")
	WriteFile(t, dir+"/lists/photo_crossval_kfold.txt", []byte("photo/dog/3.png 1\r\n\r\nphoto/house/1.png 6\r\n"))
	data := Must(datasets.PACS(datasets.Dir(dir), datasets.Target("art painting")).Data())
	Contains(t, Sizes(data)+data.Val.X.Photos()[0].Name, "[dog house] train 6 val 2 target 8", "photo/dog/3.png")
}

func TestVLCSInItsSecondLayoutWithATruncatedImage(t *testing.T) {
	dir := PhotoFolder(t, 2, "SUN/train/0", "SUN/train/4", "SUN/crossval/0", "SUN/full/0", "PASCAL/train/4", "PASCAL/test/0", "PASCAL/full/0")
	whole := Must(os.ReadFile("../lib/pretrained/testdata/chelsea.jpg"))
	WriteFile(t, dir+"/PASCAL/test/0/cut.jpg", whole[:len(whole)/2])
	data := Must(datasets.VLCS(datasets.Dir(dir), datasets.Target("pascal")).Data())
	Contains(t, Sizes(data), "[bird person] train 4 val 2 target 5")
	NoError(t, data.Tests[0].X.Fill(make([]float32, 5*data.Size()), 0, 1, 2, 3, 4))
}

func TestTheImageNetFamily(t *testing.T) {
	dir := datasets.Dir(ImageNetFolder(t))
	Contains(t, Sizes(Must(datasets.ImageNet(dir).Data())), "[n01 n02 n03 n04] train 12 val 4 test 8")
	rendition, sketch := Must(datasets.ImageNetR(dir).Split("rendition")), Must(datasets.ImageNetSketch(dir).Split("sketch"))
	Contains(t, fmt.Sprint(rendition.Scoring.Among, slices.Compact(sketch.Y)), "[1 3] [0 2]")

	nine := Must(datasets.ImageNet9(dir, datasets.Backgrounds(3)).Data())
	adversarial := nine.Tests[2]
	Contains(t, fmt.Sprint(Sizes(nine), adversarial.Scoring, slices.Compact(adversarial.Y)), "only_bg_t 8 original 8 adversarial 24{[] [0 -1 2 2] 3} [2 0]")
	pasted, foreground := adversarial.X.At(0), nine.Tests[1].X.At(0)
	Close(t, "the masked half", pasted[:3*64*24], foreground[:3*64*24], 0.05)
	if slices.Equal(pasted, adversarial.X.At(1)) {
		t.Error("two backgrounds gave one image")
	}
}

func TestPastedHasItsCorrelationAndNoSharedParts(t *testing.T) {
	dir := PhotoFolder(t, 10, "foregrounds/a", "foregrounds/b", "backgrounds/land", "backgrounds/water")
	data := Must(datasets.Pasted(dir, datasets.PerClass(200), datasets.Correlation(0.9)).Data())
	Contains(t, fmt.Sprint(data.GroupSizes, tally(data.Tests[0].Group, 4)), "[190 10 10 190] [50 50 50 50]")
	usedIn := map[string]string{}
	for _, split := range []datasets.Split{data.Train, data.Val, data.Tests[0]} {
		for i, p := range split.X.Photos() {
			class, place, _ := strings.Cut(data.Groups[split.Group[i]], ", ")
			Contains(t, p.Name, "foregrounds/"+class, "backgrounds/"+place)
			for part := range strings.SplitSeq(p.Name, " on ") {
				if other := usedIn[part]; other != "" && other != split.Name {
					t.Fatalf("%s is in %s and %s", part, other, split.Name)
				}
				usedIn[part] = split.Name
			}
		}
	}
}
