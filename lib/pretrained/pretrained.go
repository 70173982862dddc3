// Package pretrained loads image networks from safetensors files, and gives them as GoMLX graph code:
// ResNets of any depth and width, and DINOv2.
package pretrained

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/gomlx/go-huggingface/hub"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/mapped"
)

const weightsFile = "model.safetensors"

// A Model is a network without its classifier.
type Model struct {
	// Name loads it again, and ID changes with its weights or its preprocessing.
	Name, ID string
	// View is how it takes a photograph, and Width the length of its feature vector.
	View  photo.View
	Width int

	mean, std []float32
	tensors   tensors
	body      func(n network, x *graph.Node) Output
}

// Output is what a Model computes.
type Output struct {
	// Features is [n, Width].
	Features *graph.Node
	Maps     Maps
}

// Maps is the last value in a network that still has a position for each part of the image.
type Maps struct {
	Node *graph.Node
	// Grid lays Node, or its gradient, out as [n, height, width, channels]. It is nil if Node is so already.
	Grid func(*graph.Node) *graph.Node
}

// Weights makes a trainable weight that starts from the given values.
type Weights func(name string, values []float32, dims ...int) *graph.Node

// Apply takes pixels from 0 to 1, as [n, side, side, 3]. With nil weights the network is a constant.
// Batch norm always uses its stored statistics.
func (m *Model) Apply(pixels *graph.Node, weights Weights) Output {
	byChannel := func(values []float32) *graph.Node {
		return graph.Reshape(graph.Const(pixels.Graph(), values), 1, 1, 1, 3)
	}
	return m.body(network{m.tensors, pixels.Graph(), weights}, graph.Div(graph.Sub(pixels, byChannel(m.mean)), byChannel(m.std)))
}

var (
	loaded  sync.Map
	hubName = regexp.MustCompile(`^\w[\w.-]*/\w[\w.-]*$`)
)

// Load takes a safetensors file, a folder that holds model.safetensors, or a name on Hugging Face, which it
// downloads once. The preprocessing comes from the config files beside a model.safetensors.
func Load(name string) (*Model, error) {
	if known, ok := loaded.Load(name); ok {
		return known.(*Model), nil
	}
	path, err := locate(name)
	m := &Model{Name: name}
	if _, statErr := os.Stat(name); statErr == nil {
		m.Name, _ = filepath.Abs(name)
	}
	if err == nil {
		err = m.read(path)
	}
	if err != nil {
		return nil, fmt.Errorf("backbone %s: %w", name, err)
	}
	loaded.Store(name, m)
	return m, nil
}

func locate(name string) (string, error) {
	info, err := os.Stat(name)
	switch {
	case err == nil && info.IsDir():
		return filepath.Join(name, weightsFile), nil
	case err == nil:
		return name, nil
	case !hubName.MatchString(name) || strings.HasSuffix(name, ".safetensors"):
		return "", errors.New("it is neither a file nor a Hugging Face name such as facebook/dinov2-small")
	}
	repo := hub.New(name).WithProgressBar(false)
	repo.Verbosity = 0
	files := []string{weightsFile, "config.json"}
	if repo.HasFile("preprocessor_config.json") {
		files = append(files, "preprocessor_config.json")
	}
	paths, err := repo.DownloadFiles(files...)
	if err != nil {
		return "", fmt.Errorf("downloading it: %w\nIn place of the name, you can give a folder that holds %s", err, strings.Join(files, " and "))
	}
	return paths[0], nil
}

// config holds what matters of timm's config.json, and of transformers' two config files.
type config struct {
	Timm *struct {
		InputSize     [3]int  `json:"input_size"`
		CropShare     float64 `json:"crop_pct"`
		Interpolation string
		Mean, Std     []float32
	} `json:"pretrained_cfg"`

	Heads    int `json:"num_attention_heads"`
	Resample int
	Mean     []float32 `json:"image_mean"`
	Std      []float32 `json:"image_std"`
	Size     struct {
		Shortest int `json:"shortest_edge"`
	}
	Crop struct{ Height int } `json:"crop_size"`
}

func (m *Model) read(path string) error {
	content, err := mapped.File(path)
	if err != nil {
		return err
	}
	if m.tensors, err = parse(content); err != nil {
		return err
	}
	c := config{Mean: []float32{0.485, 0.456, 0.406}, Std: []float32{0.229, 0.224, 0.225}}
	for _, name := range []string{"config.json", "preprocessor_config.json"} {
		if text, err := os.ReadFile(filepath.Join(filepath.Dir(path), name)); err == nil && filepath.Base(path) == weightsFile {
			if err := json.Unmarshal(text, &c); err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
		}
	}
	if err := errors.Join(m.recognise(c), m.preprocess(c)); err != nil {
		return err
	}
	m.ID = digest.Of(content, m.View, m.mean, m.std, c.Heads)
	return nil
}

func (m *Model) recognise(c config) error {
	if trunk := m.tensors.around("layer1.0.conv1.weight"); trunk != nil {
		return m.becomeResNet(trunk)
	}
	if trunk := m.tensors.around("embeddings.cls_token"); trunk.has("encoder.layer.0.layer_scale1.lambda1") {
		return m.becomeDINOv2(trunk, c.Heads)
	}
	return errors.New("its tensors are neither a ResNet, named as in timm or torchvision, nor DINOv2, named as in transformers")
}

// preprocess falls back on torchvision's for ImageNet.
func (m *Model) preprocess(c config) error {
	const bicubic, largest = 3, 2048
	m.View, m.mean, m.std = photo.View{Resize: 256, Side: 224, Bilinear: true, RoundToEven: true}, c.Mean, c.Std
	if t := c.Timm; t != nil {
		m.View = photo.View{Resize: int(float64(t.InputSize[1]) / t.CropShare), Side: t.InputSize[1], Bilinear: t.Interpolation == "bilinear", RoundToEven: true}
		m.mean, m.std = t.Mean, t.Std
	} else if c.Crop.Height > 0 {
		m.View = photo.View{Resize: c.Size.Shortest, Side: c.Crop.Height, Bilinear: c.Resample != bicubic}
	}
	if v := m.View; v.Side < 32 || v.Resize < v.Side || v.Resize > largest || len(m.mean) != 3 || len(m.std) != 3 {
		return fmt.Errorf("its config must give a mean and a deviation for 3 channels, and a crop (%d) from 32 to the resized side (%d), up to %d", v.Side, v.Resize, largest)
	}
	return nil
}
