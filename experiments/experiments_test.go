package experiments_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/experiments"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/sweep"
)

func TestTheMNISTSweepsCanBePlanned(t *testing.T) {
	dir, _ := datasets.InstalledMNIST()
	_, err := os.Stat(dir)
	Need(t, err)
	t.Setenv("CAUSALNB_RUNS", t.TempDir())
	for _, name := range experiments.Sweeps() {
		if strings.Contains(name, "pacs") {
			continue
		}
		if results := Must(Must(experiments.Sweep(name)).Plan()).Results(); results.Jobs == 0 || len(results.Failures) > 0 {
			t.Errorf("%s has %v: %v", name, results, results.Failures)
		}
	}
}

func TestAWrongNameListsTheValidOnes(t *testing.T) {
	ErrorWith(t, experiments.Save(t.TempDir(), "quickstart", "shifted"), "held-out-pairs")
}

func generatedBenchmarks(t *testing.T) map[string]string {
	domains := func(names ...string) string {
		var folders []string
		for _, name := range names {
			folders = append(folders, name+"/a", name+"/b")
		}
		return PhotoFolder(t, 4, folders...)
	}
	birds, metadata := PhotoFolder(t, 12, "birds"), "img_filename,y,split,place\n"
	for i := range 12 {
		metadata += fmt.Sprintf("birds/%d.png,%d,%d,%d\n", i, i%2, i/4, i/2%2)
	}
	WriteFile(t, birds+"/metadata.csv", []byte(metadata))
	return map[string]string{
		"pacs": domains("art_painting", "cartoon", "photo", "sketch"), "vlcs": domains("Caltech101", "LabelMe", "SUN09", "VOC2007"),
		"imageclef": domains("b", "c", "i", "p"), "waterbirds": birds, "": ImageNetFolder(t),
	}
}

// Each file keeps its tasks and methods, and gets generated images, a tiny backbone and one step.
func TestTheSweepsOfPhotographsRun(t *testing.T) {
	t.Setenv("CAUSALNB_RUNS", t.TempDir())
	data, net := generatedBenchmarks(t), TinyResNet(t)
	for _, path := range slices.Concat(Must(filepath.Glob("*pacs*.yaml")), Must(filepath.Glob("with-your-data/*.yaml"))) {
		s := Must(sweep.Load(path))
		s.Seeds, s.Quiet, s.Set = 1, true, nil
		for i := range s.Tasks {
			task := &s.Tasks[i]
			task.Data, task.Network.Backbone, task.Backgrounds = cmp.Or(data[task.Name], data[""]), net, min(task.Backgrounds, 2)
			Must(Must(datasets.Named(task.Name, task.Settings)).Data())
		}
		s.Tasks = slices.CompactFunc(s.Tasks, func(a, b sweep.Task) bool { return a.Name == b.Name })
		for i, m := range s.Methods {
			short := sweep.Values{"batch": "4"}
			for name := range methods.Settings(Must(methods.New(m.Name, "default"))) {
				if strings.HasSuffix(name, "steps") || name == "source_lr" {
					short[name] = "1"
				}
			}
			s.Methods[i].Space = sweep.Space{Set: short}
		}
		if results := Must(s.Results()); results.Finished != results.Jobs {
			t.Errorf("%s has %v: %v", path, results, results.Failures)
		}
	}
}
