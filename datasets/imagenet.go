package datasets

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/datasets/archive"
	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/seeded"
)

var (
	renditionDownload = archive.Download{
		Name: "imagenet-r.tar", URL: "https://people.eecs.berkeley.edu/~hendrycks/imagenet-r.tar",
		SHA256: "18c6bf493b39a0d975d48e587437f562caab9c52ae6327dcfa9dd8eb54aa1b52",
	}
	sketchDownload = archive.Download{
		Name: "imagenet-sketch.zip", URL: "https://huggingface.co/datasets/songweig/imagenet_sketch/resolve/main/data/ImageNet-Sketch.zip",
	}
	backgroundsDownload = archive.Download{
		Name: "backgrounds-challenge.tar.gz", URL: "https://github.com/MadryLab/backgrounds_challenge/releases/download/data/backgrounds_challenge_data.tar.gz",
		SHA256: "2d66f571b0492986b347e37d2ee498ed34b58012af425d772dacda4422896fe7",
	}
)

// ImageNet reads train/WNID/ and val/WNID/ in the folder that Dir names. Its val is the test split "test",
// and validation is a fifth of train. Classes are numbered by their sorted WordNet ids.
func ImageNet(options ...Option) *Task { return onImageNet("imagenet", options, nil) }

// ImageNetR trains on ImageNet, and tests on "rendition", where only its 200 classes may be predicted.
// It downloads that unless ImageNet's folder has imagenet-r/.
func ImageNetR(options ...Option) *Task {
	return onImageNet("imagenet-r", options, func(c config, classes []string) ([]Split, error) {
		split, err := c.readWordNetFolder("imagenet-r", renditionDownload, classes)
		split.Name, split.Scoring.Among = "rendition", slices.Compact(slices.Sorted(slices.Values(split.Y)))
		return []Split{split}, err
	})
}

// ImageNetSketch trains on ImageNet, and tests on "sketch". It downloads that unless ImageNet's folder has sketch/.
func ImageNetSketch(options ...Option) *Task {
	return onImageNet("imagenet-sketch", options, func(c config, classes []string) ([]Split, error) {
		split, err := c.readWordNetFolder("sketch", sketchDownload, classes)
		return []Split{split}, err
	})
}

// ImageNet9 trains on ImageNet, and tests on each variant of the backgrounds challenge (Xiao et al., 2021), with
// predictions merged into its 9 classes. ImageNet's folder must have the challenge's in_to_in9.json.
// It downloads the images unless that folder has bg_challenge/.
func ImageNet9(options ...Option) *Task {
	return onImageNet("imagenet-9", options, readBackgroundsChallenge)
}

// Backgrounds adds the split "adversarial" to ImageNet9. Each foreground is pasted on the same n random backgrounds,
// and is right only if it is right on all. The challenge itself uses all 4,050.
func Backgrounds(n int) Option { return Option{"backgrounds", func(c *config) { c.backgrounds = n }} }

func onImageNet(name string, options []Option, tests func(config, []string) ([]Split, error)) *Task {
	c := configure(config{}, options)
	takes := []string{"data folder", "per class"}
	if name == "imagenet-9" {
		takes = append(takes, "backgrounds")
	}
	return c.task(name, func() (data Data, err error) {
		if c.dir == "" {
			return data, errors.New("ImageNet has no download: name your copy with --data or datasets.Dir")
		}
		train, err := readFolder(filepath.Join(c.dir, "train"))
		if err == nil {
			data, err = c.divide(train)
		}
		if err != nil {
			return data, err
		}
		if tests != nil {
			data.Tests, err = tests(c, data.Classes)
			return data, err
		}
		val, err := readClassFolders(filepath.Join(c.dir, "val"), "test", func(class string) int { return slices.Index(data.Classes, class) })
		data.Tests = []Split{val}
		return data, err
	}, takes...)
}

// beside returns a folder that lies in ImageNet's, or else in a download.
func (c config) beside(name string, download archive.Download) (string, error) {
	if _, err := os.Stat(filepath.Join(c.dir, name)); err == nil {
		return filepath.Join(c.dir, name), nil
	}
	root, err := obtain("", download)
	if err != nil {
		return "", fmt.Errorf("%w. A copy of your own goes in %s", err, filepath.Join(c.dir, name))
	}
	return cmp.Or(append(lookFor(root, name), root)...), nil
}

func (c config) readWordNetFolder(name string, download archive.Download, classes []string) (Split, error) {
	dir, err := c.beside(name, download)
	if err != nil {
		return Split{}, err
	}
	return readClassFolders(dir, name, func(class string) int { return slices.Index(classes, class) })
}

func readClassFolders(dir, name string, number func(class string) int) (Split, error) {
	all, err := readFolder(dir)
	split := Split{Name: name, X: all.x}
	for i, row := range all.rows {
		if split.Y = append(split.Y, number(row.Label)); split.Y[i] < 0 {
			return split, all.errorAt(i, "its class, %q, is not one of those in ImageNet's train folder", row.Label)
		}
	}
	return split, err
}

func readBackgroundsChallenge(c config, classes []string) (splits []Split, err error) {
	merged, standIns, err := readCoarseClasses(filepath.Join(c.dir, "in_to_in9.json"), len(classes))
	if err != nil {
		return nil, err
	}
	root, err := c.beside("bg_challenge", backgroundsDownload)
	if err != nil {
		return nil, err
	}
	byName := map[string]Split{}
	for _, dir := range lookFor(root, "*/val") {
		name := filepath.Base(filepath.Dir(dir))
		if name == "fg_mask" {
			continue
		}
		split, err := readClassFolders(dir, name, func(folder string) int { // Such as "01_bird".
			coarse, _, _ := strings.Cut(folder, "_")
			number, err := strconv.Atoi(coarse)
			if standIn, known := standIns[number]; err == nil && known {
				return standIn
			}
			return -1
		})
		if err != nil {
			return nil, err
		}
		split.Scoring.Merged = merged
		splits, byName[name] = append(splits, split), split
	}
	if c.backgrounds == 0 {
		return splits, nil
	}
	adversarial, err := c.adversarial(root, byName["original"], byName["only_bg_t"].X.Photos())
	return append(splits, adversarial), err
}

// readCoarseClasses lets the first ImageNet class of each coarse class stand in for it.
func readCoarseClasses(path string, classes int) (merged []int, standIns map[int]int, err error) {
	var coarse map[int]int
	content, err := os.ReadFile(path)
	if err == nil {
		err = json.Unmarshal(content, &coarse)
	}
	if err != nil || len(coarse) != classes {
		return nil, nil, errors.Join(err, fmt.Errorf("%s must map each of the %d classes: it is in github.com/MadryLab/backgrounds_challenge", path, classes))
	}
	standIns = map[int]int{-1: -1}
	for class := range classes {
		if _, known := standIns[coarse[class]]; !known {
			standIns[coarse[class]] = class
		}
		merged = append(merged, standIns[coarse[class]])
	}
	return merged, standIns, nil
}

func (c config) adversarial(root string, original Split, backgrounds []photo.Photo) (Split, error) {
	if n := c.backgrounds; n < 0 || n > len(backgrounds) || n*original.Len() > MaxExamples {
		return Split{}, fmt.Errorf("%d foregrounds on %d of the %d backgrounds in only_bg_t: the limit is %d images", original.Len(), n, len(backgrounds), MaxExamples)
	}
	backgrounds = pick(backgrounds, seeded.Stream(c.seed, "backgrounds").Perm(len(backgrounds))[:c.backgrounds])
	split := Split{Name: "adversarial", Scoring: Scoring{Merged: original.Scoring.Merged, Trials: c.backgrounds}}
	var pasted []photo.Photo
	for i, p := range original.X.Photos() {
		name := strings.TrimSuffix(filepath.Base(p.Name), filepath.Ext(p.Name)) + ".npy"
		foreground, err := masked(p, filepath.Join(root, "fg_mask", "val", filepath.Base(filepath.Dir(p.Name)), name))
		if err != nil {
			return split, err
		}
		for _, background := range backgrounds {
			pasted, split.Y = append(pasted, photo.Paste(foreground, background, 1, 0.5, 0.5)), append(split.Y, original.Y[i])
		}
	}
	split.X = FromPhotos(pasted, Thumbnail)
	return split, nil
}

// masked makes a photograph transparent where an .npy array of its size is 0.
func masked(p photo.Photo, path string) (photo.Photo, error) {
	content, err := os.ReadFile(path)
	return photo.Photo{Name: p.Name, ID: digest.Of(p.ID, content), Open: func() (*image.NRGBA, error) {
		picture, err := p.Open()
		mask, _, maskErr := readNpy(path)
		if err := errors.Join(err, maskErr); err != nil {
			return nil, err
		}
		if 4*len(mask) != len(picture.Pix) {
			return nil, fmt.Errorf("%s has %d values, for an image of %v", path, len(mask), picture.Rect.Size())
		}
		for i, value := range mask {
			picture.Pix[4*i+3] = uint8(255 * min(value, 1))
		}
		return picture, nil
	}}, err
}
