package testenv

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/nlpodyssey/safetensors"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/seeded"
)

// PhotoSide is the height and width of the images that PhotoFolder writes.
const PhotoSide = 32

// WriteFile also makes the folders above the file.
func WriteFile(t testing.TB, path string, content []byte) {
	t.Helper()
	NoError(t, os.MkdirAll(filepath.Dir(path), 0o755))
	NoError(t, os.WriteFile(path, content, 0o644))
}

// PhotoFolder writes 0.png, 1.png and so on in each subfolder of a new folder. An image is noise around a colour
// that follows from its subfolder's last letter, so classes named a, b and c are easy to tell apart.
func PhotoFolder(t testing.TB, each int, subfolders ...string) string {
	t.Helper()
	dir := t.TempDir()
	for _, subfolder := range subfolders {
		for i := range each {
			rng, picture := seeded.Stream(i, subfolder), image.NewRGBA(image.Rect(0, 0, PhotoSide, PhotoSide))
			for pixel := range PhotoSide * PhotoSide {
				levels := [3]uint8{uint8(rng.IntN(16)), uint8(rng.IntN(16)), uint8(rng.IntN(16))}
				levels[subfolder[len(subfolder)-1]%3] += 150
				picture.Set(pixel%PhotoSide, pixel/PhotoSide, color.RGBA{levels[0], levels[1], levels[2], 255})
			}
			var file bytes.Buffer
			NoError(t, png.Encode(&file, picture))
			WriteFile(t, filepath.Join(dir, subfolder, fmt.Sprint(i, ".png")), file.Bytes())
		}
	}
	return dir
}

// ImageNetFolder is a small ImageNet of four classes, with its three test sets. Each mask keeps an image's upper half.
func ImageNetFolder(t testing.TB) string {
	coarse := []string{"00_dog", "02_wheeled vehicle"}
	folders := []string{"train/n01", "train/n02", "train/n03", "train/n04", "val/n01", "val/n04", "imagenet-r/n02", "imagenet-r/n04", "sketch/n01", "sketch/n03"}
	for _, class := range coarse {
		folders = append(folders, "bg_challenge/original/val/"+class, "bg_challenge/only_bg_t/val/"+class)
	}
	dir := PhotoFolder(t, 4, folders...)
	WriteFile(t, dir+"/in_to_in9.json", []byte(`{"0": 2, "1": -1, "2": 0, "3": 0}`))
	mask := slices.Concat(bytes.Repeat([]byte{1}, PhotoSide*PhotoSide/2), make([]byte, PhotoSide*PhotoSide/2))
	for i := range 8 {
		WriteFile(t, fmt.Sprintf("%s/bg_challenge/fg_mask/val/%s/%d.npy", dir, coarse[i/4], i%4), NpyFile("|b1", fmt.Sprint(PhotoSide, ", ", PhotoSide), false, mask))
	}
	return dir
}

// NpyFile is a file in NumPy's format.
func NpyFile(descr, shape string, fortran bool, values any) []byte {
	header := fmt.Sprintf("%-117s\n", fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }", descr, map[bool]string{true: "True", false: "False"}[fortran], shape))
	return Must(binary.Append([]byte("\x93NUMPY\x01\x00\x76\x00"+header), binary.LittleEndian, values))
}

// Sizes describes a task by its classes and the sizes of its splits.
func Sizes(data *datasets.Data) string {
	text := fmt.Sprint(data.Classes)
	for _, split := range append([]datasets.Split{data.Train}, data.Scored()...) {
		text += fmt.Sprint(" ", split.Name, " ", split.Len())
	}
	for _, split := range data.Unlabelled {
		text += fmt.Sprint(" unlabelled ", split.Name, " ", split.Len())
	}
	return text
}

// TinyResNet writes a random ResNet of 8 channels that takes 32×32 images, named as in a MoCo checkpoint, and returns its folder.
func TinyResNet(t testing.TB) string {
	tensors := map[string]safetensors.TensorView{}
	add := func(name string, value func() float64, dims ...uint64) {
		size := uint64(1)
		for _, dim := range dims {
			size *= dim
		}
		values := make([]float32, size)
		for i := range values {
			values[i] = float32(value())
		}
		tensors["module.encoder_q."+name] = Must(safetensors.NewTensorView(safetensors.F32, dims, digest.Bytes(values)))
	}
	layer := func(conv, norm string, inputs, size uint64) {
		rng := seeded.Stream(0, conv)
		add(conv+".weight", func() float64 { return 0.45 * rng.NormFloat64() / float64(size) }, 8, inputs, size, size)
		for name, value := range map[string]float64{"weight": 1, "bias": 0.1, "running_mean": 0, "running_var": 1} {
			add(norm+"."+name, func() float64 { return value }, 8)
		}
	}
	layer("conv1", "bn1", 3, 7)
	for _, at := range []string{"layer1.0.", "layer2.0.", "layer3.0.", "layer4.0."} {
		layer(at+"conv1", at+"bn1", 8, 3)
		layer(at+"conv2", at+"bn2", 8, 3)
		layer(at+"downsample.0", at+"downsample.1", 8, 1)
	}
	dir := t.TempDir()
	WriteFile(t, dir+"/model.safetensors", Must(safetensors.Serialize(tensors, nil)))
	WriteFile(t, dir+"/config.json", []byte(`{"pretrained_cfg": {"input_size": [3, 32, 32], "crop_pct": 1, "mean": [0.5, 0.5, 0.5], "std": [0.25, 0.25, 0.25]}}`))
	return dir
}
