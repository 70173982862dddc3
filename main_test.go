package main

import (
	"bufio"
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/store"
)

// The tests run the command as a process: this binary, told by its environment to be main.
func TestMain(m *testing.M) {
	if os.Getenv("CAUSALNB_TEST_AS_MAIN") != "" {
		main()
	}
	m.Run()
}

type shell struct {
	*testing.T
	data, runs string
}

func newShell(t *testing.T) shell { return shell{t, MNISTFolder(t), t.TempDir()} }

func (s shell) command(args ...string) *exec.Cmd {
	command := exec.Command(Must(os.Executable()), args...)
	command.Env = append(os.Environ(), "CAUSALNB_TEST_AS_MAIN=1", "CAUSALNB_RUNS="+s.runs)
	return command
}

func (s shell) fitCommand(args string) *exec.Cmd {
	return s.command(append([]string{"fit", "--task", "shifted-mnist", "--data", s.data, "--json", "--set", "width=0.1"}, strings.Fields(args)...)...)
}

type report struct {
	Task, Method, Device, Key, Path string
	Seed, Steps                     int
	Cached                          bool
	ResumedAt                       int     `json:"resumed_at"`
	TrainSeconds                    float64 `json:"train_seconds"`
	Accuracy                        map[string]float64
}

func (s shell) fit(args string) (r report) {
	NoError(s, json.Unmarshal(Must(s.fitCommand(args).Output()), &r))
	return r
}

func (s shell) fails(command *exec.Cmd, parts ...string) {
	s.Helper()
	output, err := command.CombinedOutput()
	if err == nil {
		s.Fatalf("%v succeeded", command.Args)
	}
	Contains(s, string(output), parts...)
}

func TestFitReportsStoresAndRemoves(t *testing.T) {
	s := newShell(t)
	const args = "--method csg-ind --seed 3 --classes 3,1 --set epochs=16 --set batch=40"
	first, second := s.fit(args), s.fit(args)
	if first.Task != "shifted-mnist" || first.Method != "csg-ind" || first.Seed != 3 || first.Steps != 32 || first.Cached ||
		first.ResumedAt != 0 || first.TrainSeconds <= 0 || first.Device == "" || len(first.Accuracy) != 3 {
		t.Errorf("the first report is %+v", first)
	}
	if first.Cached = true; !reflect.DeepEqual(first, second) {
		t.Errorf("the second report is %+v, want %+v", second, first)
	}
	Contains(t, string(Must(s.command("runs").Output())), first.Key[:12], "shifted-mnist 3-1", "csg-ind")
	s.fails(s.command("runs", "rm"), "--all")
	Must(s.command("runs", "rm", first.Key[:6]).Output())
	Contains(t, string(Must(s.command("runs").Output())), "0 in")
}

func TestWrongNamesListTheValidOnes(t *testing.T) {
	s := newShell(t)
	s.fails(s.command("fit", "--task", "mnist", "--method", "erm"), "shifted-mnist")
	s.fails(s.fitCommand("--method cgs"), "erm, csg, csg-ind, csg-da, csgz, csgz-da")
	s.fails(s.fitCommand("--method erm --device gpu"), "auto, go, xla:cpu, xla:cuda")
	s.fails(s.fitCommand("--method csg-da"), "--target", "centered, jittered")
}

func TestAMissingDeviceIsAnErrorEvenForAStoredRun(t *testing.T) {
	s := newShell(t)
	for _, name := range []string{"HOME", "CAUSALNB_HOME", "PJRT_PLUGIN_LIBRARY_PATH"} {
		t.Setenv(name, t.TempDir())
	}
	if got := s.fit("--method erm --set steps=2").Device; got != "go" {
		t.Errorf("with no plugin, auto chose %s", got)
	}
	s.fails(s.fitCommand("--method erm --set steps=2 --device xla:cpu"), "xla:cpu is missing", "causalnb install")
	s.fails(s.command("doctor"), "MISSING  Kernelspec", "causalnb install")
}

const longFit = "--method csg-ind --device go --set steps=4000"

func TestInterruptedFitResumesToTheSameWeights(t *testing.T) {
	s := newShell(t)
	command := s.fitCommand(longFit)
	log := bufio.NewScanner(Must(command.StderrPipe()))
	NoError(t, command.Start())
	log.Scan()
	Contains(t, log.Text(), "training on go")
	time.Sleep(500 * time.Millisecond)
	NoError(t, command.Process.Signal(os.Interrupt))
	if _ = command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Fatalf("the interrupted command ended with %v", command.ProcessState)
	}
	resumed, unbroken := s.fit(longFit), shell{t, s.data, t.TempDir()}.fit(longFit)
	if resumed.ResumedAt == 0 || resumed.Cached || !reflect.DeepEqual(Must(store.Read(resumed.Path)).Weights, Must(store.Read(unbroken.Path)).Weights) {
		t.Errorf("the resumed run %+v differs from the unbroken one %+v", resumed, unbroken)
	}
}

func TestTwoProcessesTrainOnce(t *testing.T) {
	s := newShell(t)
	const args = "--method csg-ind --set steps=1000"
	other := make(chan report)
	go func() { other <- s.fit(args) }()
	if a, b := s.fit(args), <-other; a.Cached == b.Cached || a.TrainSeconds != b.TrainSeconds {
		t.Errorf("exactly one should have trained: %+v and %+v", a, b)
	}
	if files := Must(filepath.Glob(filepath.Join(s.runs, "*", "*run*"))); len(files) != 1 {
		t.Errorf("the store holds %v", files)
	}
}

func TestFitAFolderAndPredictItsUnlabelledTarget(t *testing.T) {
	s := newShell(t)
	dir, net := PhotoFolder(t, 10, "x/a", "x/b", "y/a", "y/b", "new=b"), TinyResNet(t)
	fit := func(args ...string) (r report) {
		output := Must(s.command(append([]string{"fit", "--task", "folder", "--data", dir, "--backbone", net, "--json"}, args...)...).Output())
		NoError(t, json.Unmarshal(output, &r))
		return r
	}
	if r := fit("--method", "bnm", "--source", "x", "--target", "y"); r.Accuracy["target"] != 1 {
		t.Errorf("the accuracy is %v", r.Accuracy)
	}
	r := fit("--method", "ct", "--target", "new=b", "--set", "steps=50")
	if predictions := s.output("predict", r.Key[:8], dir+"/new=b"); strings.Count(predictions, ".png,b,") != 10 || len(r.Accuracy) != 1 {
		t.Errorf("the report is %+v, with the predictions %s", r, predictions)
	}
	s.fails(s.command("predict", r.Path, dir, "--out", r.Path), "overwrite")
	WriteFile(t, net+"/config.json", []byte("{}"))
	s.fails(s.command("predict", r.Path, dir), "has changed")
}

func TestInitCopiesTheCourseAndOverwritesNothing(t *testing.T) {
	s, dir := newShell(t), filepath.Join(t.TempDir(), "my course")
	has := func(pattern string) int { return len(Must(filepath.Glob(filepath.Join(dir, pattern)))) }
	NoError(t, s.command("init", dir).Run())
	if has("tutorials/*.ipynb") != 10 || has("notebooks/photos/styles") != 1 || has("tutorials/solutions") != 0 {
		t.Errorf("init made %q", Must(filepath.Glob(dir+"/*/*")))
	}
	edited := filepath.Join(dir, "notebooks", "quickstart.ipynb")
	WriteFile(t, edited, []byte("my work"))
	NoError(t, s.command("init", dir, "--solutions").Run())
	if Contains(t, string(Must(os.ReadFile(edited))), "my work"); has("tutorials/solutions/*") != 10 {
		t.Error("the solutions are missing")
	}
}

func TestInstallAndUninstallLeaveOtherFilesAlone(t *testing.T) {
	s, dir := newShell(t), t.TempDir()
	t.Setenv("CAUSALNB_HOME", dir)
	t.Setenv("JUPYTER_DATA_DIR", t.TempDir())
	for _, name := range []string{"src/thesis.go", "bin/mine", "runs/kept"} {
		WriteFile(t, filepath.Join(dir, name), nil)
	}
	refusal, _ := s.command("install").CombinedOutput()
	Contains(t, string(refusal), "is not causalnb's")
	NoError(t, s.command("uninstall").Run())
	Must(os.Stat(filepath.Join(dir, "src/thesis.go")))

	WriteFile(t, filepath.Join(dir, "install.lock"), nil)
	NoError(t, s.command("uninstall").Run())
	if left := Must(fs.Glob(os.DirFS(dir), "*/*")); !slices.Equal(left, []string{"bin/mine", "runs/kept"}) {
		t.Errorf("uninstall left %q", left)
	}
}
