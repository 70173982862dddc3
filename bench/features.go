package main

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"path/filepath"

	"github.com/disintegration/imaging"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/lib/backbone"
)

const photosPerRound = 128

func featureRaces() []race {
	return []race{featureRace("ResNet-50", "timm/resnet50.a1_in1k"), featureRace("DINOv2-small", "facebook/dinov2-small")}
}

// featureRace goes from JPEG files to features. Only our time includes compiling the network and storing the result.
func featureRace(title, name string) race {
	const decodersDiffer = 0.05
	return race{title + " features from JPEG files", perSecond("images"), decodersDiffer, func() []contender {
		dir := photoFolder(photosPerRound)
		extract := func(count int) [][]float32 {
			defer func(before string) { check(os.Setenv(home.RunsEnv, before)) }(home.Runs())
			check(os.Setenv(home.RunsEnv, newFolder()))
			return must(backbone.Extract(*deviceName, name, must(datasets.Photos(dir))[:count])).Rows()
		}
		return []contender{
			{name: "causalnb", answer: flatten(extract(1)), round: func() float64 { return timed(func() { extract(photosPerRound) }) / photosPerRound }},
			peer("PyTorch", "features", nil, map[string]any{"model": name, "folder": dir}),
		}
	}}
}

// photoFolder writes JPEG files of 451×300, no two alike, in a folder for each of two classes.
func photoFolder(count int) string {
	dir, picture := newFolder(), must(imaging.Open("lib/pretrained/testdata/chelsea.jpg"))
	for class, look := range []float64{0, -100} {
		var file bytes.Buffer
		check(jpeg.Encode(&file, imaging.AdjustSaturation(picture, look), nil))
		folder := filepath.Join(dir, fmt.Sprint(class))
		check(os.Mkdir(folder, 0o755))
		for i := range count / 2 {
			check(os.WriteFile(filepath.Join(folder, fmt.Sprintf("%05d.jpg", i)), fmt.Append(file.Bytes(), i), 0o644)) // Decoders ignore the tail.
		}
	}
	return dir
}
