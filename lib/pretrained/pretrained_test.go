package pretrained_test

import (
	"cmp"
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"

	"github.com/causalnb/causalnb/datasets/photo"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/pretrained"
)

// testdata/reference.py made the reference. chelsea.jpg is Stéfan van der Walt's photograph (CC0), from scikit-image.
// CAUSALNB_TEST_REFERENCE names another folder of JPEG files with their reference.json.
func TestFeaturesMatchTimmAndTransformers(t *testing.T) {
	dir := cmp.Or(os.Getenv("CAUSALNB_TEST_REFERENCE"), "testdata")
	photos := Must(photo.Files(dir, Must(filepath.Glob(dir+"/*.jpg")), photo.Strict))
	var reference map[string][][]float64
	NoError(t, json.Unmarshal(Must(os.ReadFile(dir+"/reference.json")), &reference))
	for name, want := range reference {
		t.Run(name, func(t *testing.T) {
			model, err := pretrained.Load(name)
			Need(t, err)
			const size = 224 * 224 * 3
			pixels := make([]float32, size*len(want))
			for i := range size {
				pixels[i] = float32(0.5 + 0.5*math.Sin(math.Pow(float64(i), 1.5)/5000))
			}
			for i, p := range photos {
				NoError(t, model.View.Fill(pixels[(i+1)*size:], p))
			}
			EachBackend(t, func(t *testing.T, backend compute.Backend) {
				program := Must(nets.Trace(backend, nets.Training, func(s *nets.Scope) []*graph.Node {
					return []*graph.Node{nets.FrozenBackbone(s, model, s.Input("x", dtypes.Float32, len(want), 224, 224, 3))}
				}))
				got := make([][]float64, len(want))
				for i, value := range Must(nets.NewSession(backend, nil, 0).Run(program, nets.Inputs{"x": pixels}, nil))[0].Data {
					got[i/model.Width] = append(got[i/model.Width], float64(value))
				}
				least := 1.0
				for i := 1; i < len(got); i++ {
					least = min(least, floats.Dot(got[i], want[i])/floats.Norm(got[i], 2)/floats.Norm(want[i], 2))
				}
				t.Logf("largest difference on one tensor %.2g; least cosine from a file %.5f", floats.Distance(got[0], want[0], math.Inf(1)), least)
				Close(t, "features", got[0], want[0], 1e-3)
				Near(t, "the least cosine similarity", least, 1, 1e-3)
			})
		})
	}
}

func TestWhatIsNoBackboneIsNamed(t *testing.T) {
	for name, want := range map[string]string{
		"resnet50": "neither a file nor a Hugging Face name", "testdata/chelsea.jpg": "not a whole safetensors file",
		"../lab/testdata/format-1.safetensors": "neither a ResNet", "testdata": "model.safetensors: no such file",
	} {
		_, err := pretrained.Load(name)
		ErrorWith(t, err, name, want)
	}
}
