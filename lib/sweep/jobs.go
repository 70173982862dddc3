package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/store"
)

// A job is one seed of a setup: a run, and its scores.
type job struct {
	*setup
	seed int
	key  string
}

func (s *setup) job(seed int) job { return job{s, seed, lab.Key(s.family, seed)} }

func (j job) String() string { return fmt.Sprintf("%s, seed %d", j.name, j.seed) }

// id tells the job from others that share its run.
func (j job) id() string {
	h := digest.New()
	h.Add(j.key)
	if j.problem != "" {
		h.Add(j.name)
	}
	for _, split := range j.splits {
		h.Add(j.source.questions[split])
	}
	return h.Sum()
}

func (p *Plan) seeds() []int {
	seeds := make([]int, p.sweep.Seeds)
	for i := range seeds {
		seeds[i] = p.sweep.FirstSeed + i
	}
	return seeds
}

// jobs lists each job once. The seeds of a setup stand together, so that setups which share their
// first stages do not train those side by side.
func (p *Plan) jobs() (jobs []job) {
	listed := map[string]bool{}
	for _, s := range p.setups {
		if id := s.job(0).id(); !listed[id] {
			listed[id] = true
			for _, seed := range p.seeds() {
				jobs = append(jobs, s.job(seed))
			}
		}
	}
	return jobs
}

// An outcome is what the store holds of a job: its scores by split if it finished, or the cause if it failed.
type outcome struct {
	scores map[string]lab.Measurement
	cause  string
}

func (p *Plan) outcome(j job) outcome {
	if j.problem != "" {
		return outcome{cause: j.problem}
	}
	o := outcome{scores: map[string]lab.Measurement{}}
	for _, split := range j.splits {
		var found bool
		if o.scores[split], found = lab.Measured(p.store, j.key, j.source.questions[split]); !found {
			o.scores = nil
			p.failure(j).Read(&o.cause)
			break
		}
	}
	return o
}

func (p *Plan) failure(j job) store.Note { return p.store.Note("failure-" + j.id()) }

// missing lists the jobs that are worth starting. One that failed while running is tried again.
func (p *Plan) missing() []job {
	return slices.DeleteFunc(p.jobs(), func(j job) bool { return j.problem != "" || p.outcome(j).scores != nil })
}

// Run trains the missing jobs on this machine. It returns an error only if it cannot go on, or if ctx ends.
func (p *Plan) Run(ctx context.Context) error { return p.run(ctx, p.missing()) }

func (p *Plan) run(ctx context.Context, jobs []job) error {
	if len(jobs) == 0 {
		return nil
	}
	lanes, err := device.Lanes(p.sweep.Device)
	if err != nil {
		return err
	}
	if p.sweep.Workers > 0 {
		lanes = lanes[:min(len(lanes), p.sweep.Workers)]
	}
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	queue := make(chan job, len(jobs))
	for _, j := range jobs {
		queue <- j
	}
	close(queue)
	progress := startProgress(len(jobs), lanes, p.sweep.Quiet)
	var workers sync.WaitGroup
	for _, lane := range lanes {
		workers.Go(func() {
			for j := range queue {
				failed := p.runJob(ctx, j, lane)
				if ctx.Err() != nil {
					return
				}
				if progress.done(j, failed); failed != nil {
					if err := p.failure(j).Write(failed.Error()); err != nil {
						cancel(errors.Join(failed, err))
					}
				}
			}
		})
	}
	workers.Wait()
	progress.finish()
	if err = context.Cause(ctx); errors.Is(err, context.Canceled) {
		err = fmt.Errorf("%w; the next start goes on from there", lab.ErrInterrupted)
	}
	return err
}

func (p *Plan) runJob(ctx context.Context, j job, lane device.Lane) error {
	if err := errors.Join(ctx.Err(), p.failure(j).Remove()); err != nil {
		return err
	}
	run := j.fit(lab.Seed(j.seed), lab.Lane(lane), lab.StoreIn(p.store.Dir), lab.Quiet())
	if _, err := run.ResultContext(ctx); err != nil {
		return errors.Unwrap(err) // Without the method's name, which the job has.
	}
	for _, split := range j.splits {
		if _, err := run.Measure(split); err != nil {
			return err
		}
	}
	if p.outcome(j).scores == nil {
		return errors.New("its scores are not in the run store: the store is not writable, or the method builds another graph each time")
	}
	return nil
}
