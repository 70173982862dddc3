package sweep

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/home"
)

// maxArray is within Slurm's default MaxArraySize. With more jobs, each task of the array takes several.
const maxArray = 1000

// arrayScript holds no text of the user's: paths reach it as arguments.
const arrayScript = `#!/bin/sh
# Arguments: the causalnb command, and the folder of this submission.
exec "$1" array-task "$2" "$SLURM_ARRAY_TASK_ID"
`

// Slurm says how a sweep is submitted.
type Slurm struct {
	// Concurrency, if above 0, caps the tasks that run at once.
	Concurrency int `yaml:"concurrency,omitempty"`
	// Options go to sbatch as they are, one argument each, such as "--partition=gpu".
	Options []string `yaml:"options,omitempty"`
}

// A Submission is a job array.
type Submission struct {
	// ID is Slurm's. It is empty if there was nothing to do.
	ID   string
	Jobs int
	// Dir holds the script, the sweep as submitted, and each task's log.
	Dir string
}

// Submit sends the missing jobs to Slurm as one array. The nodes must see the run store, the data, and the
// causalnb command at the given path. It refuses while an earlier array of the same jobs is in the queue.
func (p *Plan) Submit(command string) (Submission, error) {
	snapshot, err := p.snapshot()
	jobs := p.missing()
	if err != nil || len(jobs) == 0 {
		return Submission{}, err
	}
	name := "causalnb-" + digest.Of(p.digest(), p.seeds(), home.Absolute(p.store.Dir))[:12]
	queued, err := slurm("squeue", "--me", "--noheader", "--name", name, "--format", "%F")
	if err != nil {
		return Submission{}, err
	} else if queued != "" {
		return Submission{}, fmt.Errorf("this sweep is still in the queue, as job %s: wait for it, or scancel it", strings.Fields(queued)[0])
	}
	dir, err := p.writeSubmission(name, snapshot, jobs)
	if err != nil {
		return Submission{}, err
	}
	array := fmt.Sprintf("0-%d", min(len(jobs), maxArray)-1)
	if limit := p.sweep.Slurm.Concurrency; limit > 0 {
		array += fmt.Sprintf("%%%d", limit)
	}
	id, err := slurm("sbatch", slices.Concat(
		[]string{"--output", strings.ReplaceAll(dir, "%", "%%") + "/%a.log"}, p.sweep.Slurm.Options,
		[]string{"--parsable", "--job-name", name, "--array", array, filepath.Join(dir, "task.sh"), command, dir})...)
	id, _, _ = strings.Cut(id, ";") // The cluster's name may follow.
	return Submission{id, len(jobs), dir}, err
}

// snapshot is the sweep as a file that stands alone, so that later edits do not reach queued jobs.
func (p *Plan) snapshot() ([]byte, error) {
	s := p.sweep
	if slices.ContainsFunc(s.Tasks, func(t Task) bool { return t.Custom != nil }) || slices.ContainsFunc(s.Methods, func(m Method) bool { return m.Custom != nil }) {
		return nil, errors.New("a sweep on Slurm needs built-in tasks and methods, given by name")
	}
	s.Store, s.Workers, s.Tasks = home.Absolute(p.store.Dir), 1, slices.Clone(s.Tasks)
	for i, task := range s.Tasks {
		if task.Data != "" {
			s.Tasks[i].Data = home.Absolute(task.Data)
		}
		if _, err := os.Stat(task.Network.Backbone); err == nil {
			s.Tasks[i].Network.Backbone = home.Absolute(task.Network.Backbone)
		}
	}
	return yaml.Marshal(s)
}

func (p *Plan) writeSubmission(name string, snapshot []byte, jobs []job) (string, error) {
	parent := home.Absolute(filepath.Join(p.store.Dir, "slurm"))
	if err := os.MkdirAll(parent, 0o755); err != nil {
		return "", err
	}
	dir, err := os.MkdirTemp(parent, name+"-")
	if err != nil {
		return "", err
	}
	var ids []string
	for _, j := range jobs {
		ids, err = append(ids, j.id()), errors.Join(err, p.failure(j).Remove())
	}
	for name, content := range map[string]string{"sweep.yaml": string(snapshot), "jobs.txt": strings.Join(ids, "\n"), "task.sh": arrayScript} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir, err
}

// RunArrayTask runs one task of the array that Submit wrote to dir. It fails if any of its jobs does.
func RunArrayTask(ctx context.Context, dir string, task int) error {
	s, err := Load(filepath.Join(dir, "sweep.yaml"))
	if err != nil {
		return err
	}
	p, err := s.Plan()
	list, readErr := os.ReadFile(filepath.Join(dir, "jobs.txt"))
	if err := errors.Join(err, readErr); err != nil {
		return err
	}
	mine := map[string]bool{}
	for i, id := range strings.Fields(string(list)) {
		if i%maxArray == task {
			mine[id] = true
		}
	}
	jobs := slices.DeleteFunc(p.jobs(), func(j job) bool { return !mine[j.id()] })
	if len(jobs) != len(mine) || len(jobs) == 0 {
		return fmt.Errorf("task %d cannot find its jobs: causalnb or the data changed after the submission", task)
	}
	err = p.run(ctx, jobs)
	if err == nil && slices.ContainsFunc(jobs, func(j job) bool { return p.outcome(j).scores == nil }) {
		err = errors.New("a job failed")
	}
	return err
}

func slurm(program string, args ...string) (string, error) {
	var stderr strings.Builder
	command := exec.Command(program, args...)
	command.Stderr = &stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", program, err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(output)), err
}
