package datasets

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// readMNIST reads the training and test parts of a folder of MNIST-format files, with pixels in [0, 1]
// and the files' own labels. With no folder it reads MNIST itself.
func readMNIST(dir string) (train, test Split, err error) {
	if dir == "" {
		if dir, err = FetchMNIST(); err != nil {
			return train, test, err
		}
	}
	if train, err = readMNISTPart(dir, "train"); err == nil {
		test, err = readMNISTPart(dir, "t10k|test")
	}
	return train, test, err
}

func readMNISTPart(dir, part string) (Split, error) {
	images, err := findIDX(dir, part, "images", 3)
	if err != nil {
		return Split{}, err
	}
	labels, err := findIDX(dir, part, "labels", 1)
	if err != nil {
		return Split{}, err
	}
	if images.dims[0] != labels.dims[0] {
		return Split{}, fmt.Errorf("%s has %d %s images but %d labels", dir, images.dims[0], part, labels.dims[0])
	}
	fill := func(dst []float32, i int) {
		for j, pixel := range images.data[i*len(dst):][:len(dst)] {
			dst[j] = float32(pixel) * (1.0 / 255)
		}
	}
	split := Split{
		X: generated(images.dims[0], []int{images.dims[1], images.dims[2], 1}, fill, func() string { return images.digest }),
		Y: make([]int, len(labels.data)),
	}
	for i, label := range labels.data {
		split.Y[i] = int(label)
	}
	return split, nil
}

// findIDX reads the one file in dir that holds a part's images or labels. Names vary:
// train-images-idx3-ubyte.gz, train-images.idx3-ubyte, emnist-digits-test-labels-idx1-ubyte.
func findIDX(dir, part, content string, rank int) (*idxArray, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	pattern := regexp.MustCompile(fmt.Sprintf(`(?i)^([^.].*)?(%s)[-_.]%s[-_.]idx%d[-_.]ubyte(\.gz)?$`, part, content, rank))
	var found *idxArray
	var foundName string
	for _, entry := range entries {
		if entry.IsDir() || !pattern.MatchString(entry.Name()) {
			continue
		}
		array, err := readIDX(filepath.Join(dir, entry.Name()), rank)
		if err != nil {
			return nil, err
		}
		if found != nil && found.digest != array.digest {
			return nil, fmt.Errorf("%s holds both %s and %s, which differ: keep one", dir, foundName, entry.Name())
		}
		found, foundName = array, entry.Name()
	}
	if found == nil {
		usual, _, _ := strings.Cut(part, "|")
		return nil, fmt.Errorf("%s has no file named like %s-%s-idx%d-ubyte[.gz]", dir, usual, content, rank)
	}
	return found, nil
}

// keepClasses keeps the examples with the given labels, and numbers them by their place in the list.
func keepClasses(split Split, labels []int) (Split, error) {
	var kept []int
	for i, label := range split.Y {
		if slices.Contains(labels, label) {
			kept = append(kept, i)
		}
	}
	for i, label := range labels {
		if slices.Contains(labels[:i], label) {
			return Split{}, fmt.Errorf("class %d is listed twice", label)
		}
		if !slices.Contains(split.Y, label) {
			return Split{}, fmt.Errorf("no image has class %d: the files have %v", label, slices.Compact(slices.Sorted(slices.Values(split.Y))))
		}
	}
	split = split.Select(kept...)
	for i, label := range split.Y {
		split.Y[i] = slices.Index(labels, label)
	}
	return split, nil
}

func classNames(labels []int) []string {
	names := make([]string, len(labels))
	for i, label := range labels {
		names[i] = strconv.Itoa(label)
	}
	return names
}
