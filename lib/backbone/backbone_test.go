package backbone_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/backbone"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/pretrained"
)

func photos(t *testing.T) (dir string, task func() *datasets.Task) {
	t.Setenv("CAUSALNB_RUNS", t.TempDir())
	dir = PhotoFolder(t, 10, "x/a", "x/b", "y/a", "y/b", "z/a", "z/b")
	return dir, func() *datasets.Task { return datasets.Folder(dir, datasets.Target("z")) }
}

func TestFeaturesAreExtractedOnce(t *testing.T) {
	dir, task := photos(t)
	net := TinyResNet(t)
	files := func() []string { return Must(filepath.Glob(os.Getenv("CAUSALNB_RUNS") + "/features/*/*")) }
	features := func() []float32 {
		return slices.Concat(Must(backbone.Features(task(), net).Split("target")).X.Rows()...)
	}

	whole := Must(os.ReadFile(dir + "/x/a/0.png"))
	WriteFile(t, dir+"/x/a/0.png", whole[:200])
	_, err := backbone.Features(task(), net).Data()
	ErrorWith(t, err, "1 of the images", "x/a/0.png")
	WriteFile(t, dir+"/x/a/0.png", whole)
	first := features()
	Must(backbone.Features(datasets.Folder(dir, datasets.Target("x")), net).Data())
	sizes := []int64{Must(os.Stat(files()[0])).Size(), Must(os.Stat(files()[1])).Size()}
	if len(files()) != 2 || slices.Max(sizes) != 59*slices.Min(sizes) {
		t.Errorf("59 images and then the mended one should make two files, not %q of %v", files(), sizes)
	}

	for _, path := range files() {
		damaged := Must(os.ReadFile(path))
		damaged[len(damaged)-1]++
		NoError(t, os.Remove(path))
		WriteFile(t, path, damaged)
	}
	Close(t, "after damage", features(), first, 1e-5)
}

func TestEveryMethodRunsFrozenAndFineTuned(t *testing.T) {
	dir, _ := photos(t)
	list := "path,label,domain,group\n"
	for i, path := range Must(filepath.Glob(dir + "/*/*/*")) {
		parts := strings.Split(strings.TrimPrefix(path, dir), "/")
		list += strings.Join([]string{path, parts[2], parts[1], "pq"[i%2:][:1]}, ",") + "\n"
	}
	WriteFile(t, dir+"/list.csv", []byte(list))
	task, net := datasets.CSV(dir+"/list.csv", datasets.Target("z")), TinyResNet(t)
	for _, task := range []*datasets.Task{backbone.Features(task, net), backbone.FineTune(task, net)} {
		spec := Must(task.Data()).Spec
		for _, entry := range methods.All() {
			mustLearn := !spec.FineTunes() || slices.Contains([]string{"erm", "csg-ind", "ct"}, entry.Name)
			steps, settings := map[bool]string{true: "60", false: "3"}[mustLearn], []string{"batch=8", "lr=0.02"}
			for name, value := range methods.Settings(Must(methods.For(spec, entry.Name, "default"))) {
				if strings.HasSuffix(name, "steps") && value != "0" {
					settings = append(settings, name+"="+steps)
				}
			}
			run := lab.Fit(task, Must(methods.For(spec, entry.Name, "default", settings...)), lab.Quiet())
			if accuracy := Must(run.Score("target")); accuracy < 0.9 && mustLearn {
				t.Errorf("%s has an accuracy of %v", run, accuracy)
			}
		}
	}
}

func TestFineTuningMovesTheBackboneAtItsOwnRate(t *testing.T) {
	_, task := photos(t)
	net := TinyResNet(t)
	stem := func(share float64) []float32 {
		method := baseline.ERM(baseline.FineTune, func(c *baseline.Settings) { c.Steps, c.Batch, c.Rate, c.BackboneShare = 1, 4, 0.01, share })
		return Must(lab.Fit(backbone.FineTune(task(), net), method, lab.Quiet()).Result()).Weights["encoder/backbone/conv1.weight"].Data
	}
	start, moved := stem(0), stem(0.1)
	Near(t, "Adam's first step", float64(max(moved[0]-start[0], start[0]-moved[0])), 0.001, 1e-5)
	_, err := lab.Fit(backbone.FineTune(task(), net), baseline.ERM()).Result()
	ErrorWith(t, err, "FineTune")
	_, err = backbone.Features(Stripes(2), net).Data()
	ErrorWith(t, err, "needs photographs")
	Contains(t, Must(pretrained.Load(net)).Name, net)
}
