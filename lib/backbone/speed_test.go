package backbone_test

import (
	"bytes"
	"fmt"
	"image/jpeg"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/backbone"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// BenchmarkExtraction goes from 451×300 JPEG files to stored features, compiling included.
// CAUSALNB_TEST_PYTHON names a Python with timm and transformers, to time beside it.
func BenchmarkExtraction(b *testing.B) {
	const images = 160
	dir, picture := b.TempDir(), Must(Must(datasets.Photos("../pretrained/testdata/chelsea.jpg"))[0].Open())
	for i := range images {
		var file bytes.Buffer
		NoError(b, jpeg.Encode(&file, picture, nil))
		WriteFile(b, fmt.Sprintf("%s/%d.jpg", dir, i), fmt.Append(file.Bytes(), i)) // The tail makes each file a new one.
	}
	for _, name := range []string{"timm/resnet50.a1_in1k", "facebook/dinov2-small"} {
		b.Run(name, func(b *testing.B) {
			spec := datasets.Spec{Backbone: name, BackboneID: Must(pretrained.Load(name)).ID}
			for b.Loop() {
				b.Setenv("CAUSALNB_RUNS", b.TempDir())
				Must(backbone.Inputs(spec, Must(datasets.Photos(dir))))
			}
			b.ReportMetric(float64(b.N*images)/b.Elapsed().Seconds(), "images/s")
			if python := os.Getenv("CAUSALNB_TEST_PYTHON"); python != "" {
				output := Must(exec.Command(python, append([]string{"testdata/peer.py", name}, Must(filepath.Glob(dir+"/*"))...)...).Output())
				b.ReportMetric(Must(strconv.ParseFloat(strings.TrimSpace(string(output)), 64)), "PyTorch-images/s")
			}
		})
	}
}
