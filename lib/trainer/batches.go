package trainer

import (
	"github.com/gomlx/compute/dtypes"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/nets"
)

// declareBatch adds the inputs that a feeder supplies.
func declareBatch(s *nets.Scope, spec datasets.Spec, stage Stage) Batch {
	n := stage.Recipe.Batch
	dims := append([]int{n}, spec.Shape...)
	labelType := dtypes.Int32
	if spec.Continuous() {
		labelType = dtypes.Float32
	}
	b := Batch{X: s.Input("x", dtypes.Float32, dims...), Y: s.Input("y", labelType, n), Progress: s.Input("progress", dtypes.Float32)}
	if stage.NeedsTarget {
		b.Target = s.Input("target", dtypes.Float32, dims...)
	}
	if stage.NeedsPartner {
		b.Partner = s.Input("partner", dtypes.Float32, dims...)
	}
	return b
}

// A feeder fills the batches of one stage.
type feeder struct {
	job                        Job
	stage                      Stage
	trainOrder, targetOrder    order
	x, target, partner, values []float32
	classes                    []int32
	byClass                    [][]int
}

func newFeeder(job Job, stageIndex int) *feeder {
	stage := job.Model.Stages[stageIndex]
	n := stage.Recipe.Batch
	f := &feeder{
		job: job, stage: stage,
		trainOrder:  order{seed: job.Seed, purpose: []any{"train", stageIndex}, examples: job.Train.Len()},
		targetOrder: order{seed: job.Seed, purpose: []any{"target", stageIndex}, examples: job.Target.Len()},
		x:           make([]float32, n*job.Spec.Size()), values: make([]float32, n), classes: make([]int32, n),
	}
	if stage.NeedsTarget {
		f.target = make([]float32, len(f.x))
	}
	if stage.NeedsPartner {
		f.partner, f.byClass = make([]float32, len(f.x)), make([][]int, len(job.Spec.Classes))
		for i, y := range job.Train.Y {
			f.byClass[y] = append(f.byClass[y], i)
		}
	}
	return f
}

// batch returns the inputs of a step. They are valid until the next call.
func (f *feeder) batch(step int) nets.Inputs {
	n, train := f.stage.Recipe.Batch, f.job.Train
	indices := f.trainOrder.take(step*n, n)
	train.X.Fill(f.x, indices...)
	inputs := nets.Inputs{"x": f.x, "y": f.classes}
	for row, i := range indices {
		if f.job.Spec.Continuous() {
			f.values[row], inputs["y"] = train.Values[i], f.values
		} else {
			f.classes[row] = int32(train.Y[i])
		}
	}
	if f.stage.NeedsTarget {
		f.job.Target.Fill(f.target, f.targetOrder.take(step*n, n)...)
		inputs["target"] = f.target
	}
	if f.stage.NeedsPartner {
		rng := seeded.Stream(f.job.Seed, "partner", f.trainOrder.purpose, step)
		for row, y := range f.classes {
			indices[row] = f.byClass[y][rng.IntN(len(f.byClass[y]))]
		}
		train.X.Fill(f.partner, indices...)
		inputs["partner"] = f.partner
	}
	return inputs
}

// An order is an endless list of example indices: one shuffle after another, so every batch is full.
type order struct {
	seed, examples int
	purpose        []any
	epoch          int
	shuffle        []int
}

func (o *order) take(from, n int) []int {
	indices := make([]int, n)
	for row := range indices {
		if epoch := (from + row) / o.examples; o.shuffle == nil || epoch != o.epoch {
			o.epoch, o.shuffle = epoch, seeded.Stream(o.seed, "order", o.purpose, epoch).Perm(o.examples)
		}
		indices[row] = o.shuffle[(from+row)%o.examples]
	}
	return indices
}
