package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/store"
)

// awkward must stay text wherever it goes.
const awkward = `a_b & <c> 50% $(touch x) 'q"`

// sweepFile has 8 jobs, each long enough to be caught midway.
func (s shell) sweepFile() string {
	path := filepath.Join(s.TempDir(), "sweep.yaml")
	NoError(s, os.WriteFile(path, fmt.Appendf(nil, `
tasks: [{name: shifted-mnist, data: %q}]
methods: [{name: erm, label: "=1+1"}, {name: csg-ind, label: %q}]
set: {width: 0.1, steps: 2000}
grid: {lr: [1e-4, 1e-5]}
seeds: 2
device: go
`, s.data, awkward), 0o644))
	return path
}

// table runs a sweep, and returns its exact results with the keys of their runs.
func (s shell) table(file string, args ...string) string {
	path := filepath.Join(s.TempDir(), "table.csv")
	Contains(s, s.output(append([]string{"sweep", file, "--out", path}, args...)...), awkward)
	var saved struct{ Data json.RawMessage }
	NoError(s, json.Unmarshal(Must(os.ReadFile(path+".json")), &saved))
	return string(saved.Data)
}

func (s shell) output(args ...string) string {
	s.Helper()
	output, err := s.command(args...).CombinedOutput()
	if err != nil {
		s.Fatalf("%v: %v: %s", args, err, output)
	}
	return string(output)
}

func (s shell) waitUntil(what string, done func() bool) {
	for deadline := time.Now().Add(3 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			s.Fatalf("gave up waiting for %s", what)
		}
	}
}

// midway waits until some runs are stored and another has started.
func (s shell) midway() {
	s.waitUntil("a job in progress", func() bool {
		started, _ := os.ReadDir(filepath.Join(s.runs, "locks"))
		stored := len(Must(store.Store{Dir: s.runs}.Keys()))
		return stored > 0 && len(started) > stored
	})
}

func (s shell) matchesUnbroken(file, got string) {
	if want := (shell{s.T, s.data, s.TempDir()}).table(file, "--workers", "1"); got != want {
		s.Errorf("got %s, but an unbroken sweep gives %s", got, want)
	}
}

func TestAKilledSweepEndsWithTheSameTable(t *testing.T) {
	s := newShell(t)
	file := s.sweepFile()
	Contains(t, s.output("sweep", file, "--dry-run"), "8 jobs: 0 finished")
	command := s.command("sweep", file)
	NoError(t, command.Start())
	s.midway()
	NoError(t, command.Process.Kill())
	_ = command.Wait()
	Contains(t, s.output("sweep", file, "--stored"), "Incomplete", "0 failed")
	s.matchesUnbroken(file, s.table(file))
}

func TestASweepOnSlurmSurvivesCancelling(t *testing.T) {
	if os.Getenv("CAUSALNB_TEST_ALL") == "" {
		t.Skip("needs Slurm: run `make test-all`")
	}
	s := newShell(t)
	s.runs = filepath.Join(s.runs, awkward)
	file := s.sweepFile()
	queue := func(format string) string {
		return string(Must(exec.Command("squeue", "--me", "--noheader", "--format", format).Output()))
	}
	submit := func() (jobs, id string) {
		found := regexp.MustCompile(`Submitted (\d+) jobs as Slurm array (\d+)`).FindStringSubmatch(s.output("sweep", file, "--slurm", "--workers", "1", "--sbatch=--comment="+awkward))
		return found[1], found[2]
	}
	drain := func() {
		s.waitUntil("an empty queue", func() bool {
			states := queue("%T")
			if strings.Count(states, "RUNNING") > 1 {
				t.Fatalf("the cap is 1, but the queue has:\n%s", states)
			}
			return states == ""
		})
	}
	all, id := submit()
	Contains(t, queue("%k"), awkward)
	s.fails(s.command("sweep", file, "--slurm"), "still in the queue")
	s.midway()
	NoError(t, exec.Command("scancel", id).Run())
	drain()
	state := s.output("sweep", file, "--dry-run")
	rest, _ := submit()
	if Contains(t, state, "0 failed, "+rest+" to do"); all != "8" || rest == all {
		t.Errorf("%s jobs were submitted, and then %s", all, rest)
	}
	drain()
	Contains(t, s.output("sweep", file, "--slurm"), "nothing to submit")
	if logs, _ := fs.Glob(os.DirFS(s.runs), "slurm/*/0.log"); len(logs) != 2 {
		t.Errorf("the first tasks' logs are %q", logs)
	}
	s.matchesUnbroken(file, s.table(file, "--stored"))
}
