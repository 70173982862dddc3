package trainer

import (
	"errors"
	"fmt"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
)

// hostVersion stands in every key for the Go code that no graph shows: batch order, noise, initial
// draws and rate schedules. Raise it when any of them changes, so that stored runs are not reused.
const hostVersion = 1

// TotalLoss is the name under which the weighted sum of the terms is reported.
const TotalLoss = "loss"

// A Job is everything that decides a run's weights, apart from the device's rounding.
type Job struct {
	Model Model
	Spec  datasets.Spec
	// Val is read only by a stage that asks for it.
	Train, Val datasets.Split
	// Target holds the unlabelled inputs for a model that adapts.
	Target datasets.Inputs
	Seed   int
}

// Steps checks the job, and returns the number of steps in each stage.
func (j Job) Steps() ([]int, error) {
	if len(j.Model.Stages) == 0 || j.Model.Predict == nil {
		return nil, errors.New("a model needs at least one stage and a predictor")
	}
	steps := make([]int, len(j.Model.Stages))
	for i, stage := range j.Model.Stages {
		err := j.supplies(stage)
		if err == nil {
			steps[i], err = stage.Recipe.steps(j.source(stage).Len())
		}
		if err != nil {
			return nil, err
		}
	}
	return steps, nil
}

// Fingerprints identify the job up to the end of each stage, apart from its seed: the data, the recipes,
// and the computation of a step, with its gradients.
func (j Job) Fingerprints() ([]string, error) {
	if _, err := j.Steps(); err != nil {
		return nil, err
	}
	h := digest.New()
	h.Add(hostVersion)
	var fingerprints []string
	for _, stage := range j.Model.Stages {
		step, err := nets.Fingerprint(nets.Training, j.step(stage, new([]string)))
		if err != nil {
			return nil, fmt.Errorf("building the loss: %w", err)
		}
		if h.Add(j.source(stage).Digest(), digest.Fields(stage.Recipe), stage.Balance, stage.Subsamples, stage.OwnPartner, step); stage.NeedsTarget {
			h.Add(j.Target.Digest())
		}
		fingerprints = append(fingerprints, h.Sum())
	}
	return fingerprints, nil
}

// Work estimates the job for device.Choose.
func (j Job) Work() (device.Work, error) {
	var work device.Work
	steps, err := j.Steps()
	if err != nil {
		return work, err
	}
	for i, stage := range j.Model.Stages {
		program, err := nets.Trace(device.Host(), nets.Training, j.step(stage, new([]string)))
		if err != nil {
			return work, err
		}
		work.Add(program.Nodes(), steps[i])
		program.Close()
	}
	return work, nil
}

// step is one step of a stage. It returns one vector: each term's mean, then the loss. names gets their names.
func (j Job) step(stage Stage, names *[]string) nets.Code {
	return func(s *nets.Scope) []*graph.Node {
		terms := stage.Loss(s, declareBatch(s, j.Spec, stage).augmented(s, j.Spec))
		if len(terms) == 0 && !s.Changed() {
			panic("the loss has no terms")
		}
		loss := graph.ScalarZero(s.Graph(), dtypes.Float32)
		var means []*graph.Node
		for _, term := range terms {
			if term.Value == nil || term.Name == "" || slices.Contains(*names, term.Name) {
				panic(fmt.Errorf("each term needs a value and a name of its own, and %q lacks one", term.Name))
			}
			mean := graph.ConvertDType(graph.ReduceAllMean(term.Value), dtypes.Float32)
			if term.Weight != 0 {
				loss = graph.Add(loss, graph.MulScalar(mean, term.Weight))
			}
			*names, means = append(*names, term.Name), append(means, mean)
		}
		*names = append(*names, TotalLoss)
		stage.Recipe.optimize(s, loss)
		return []*graph.Node{graph.Stack(append(means, loss), 0)}
	}
}
