package trainer

import (
	"errors"

	"github.com/gomlx/compute/dtypes"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/parallel"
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
		b.Partner = s.Input("partner", dtypes.Float32, append([]int{n}, spec.PartnerShape()...)...)
	}
	if stage.Balance != Unbalanced {
		b.Part = s.Input("part", dtypes.Int32, n)
	}
	return b
}

// augmented changes the photographs at random, if a backbone is being fine-tuned on them.
func (b Batch) augmented(s *nets.Scope, spec datasets.Spec) Batch {
	if spec.FineTunes() {
		if b.X = nets.Augment(s, b.X); b.Target != nil {
			b.Target = nets.Augment(s, b.Target)
		}
	}
	return b
}

// A feeder fills the batches of one stage.
type feeder struct {
	job                        Job
	stage                      Stage
	source                     datasets.Split
	trainOrder, targetOrder    order
	balanced                   *balancedOrder
	x, target, partner, values []float32
	classes                    []int32
	byClass                    [][]int
}

func newFeeder(job Job, stageIndex int) *feeder {
	stage := job.Model.Stages[stageIndex]
	n, source := stage.Recipe.Batch, job.source(stage)
	f := &feeder{
		job: job, stage: stage, source: source,
		trainOrder:  order{seed: job.Seed, purpose: []any{"train", stageIndex}, examples: source.Len()},
		targetOrder: order{seed: job.Seed, purpose: []any{"target", stageIndex}, examples: job.Target.Len()},
		x:           make([]float32, n*job.Spec.Size()), values: make([]float32, n), classes: make([]int32, n),
	}
	if stage.NeedsTarget {
		f.target = make([]float32, len(f.x))
	}
	if stage.NeedsPartner {
		f.partner, f.byClass = make([]float32, n*source.Partners().Size()), members(source.Y)
	}
	if stage.Balance != Unbalanced {
		f.balanced = newBalancedOrder(stage.Balance.labels(source), stage.Subsamples, job.Seed, stageIndex)
	}
	return f
}

// batch returns the inputs of a step. They are valid until the next call.
func (f *feeder) batch(step int) (nets.Inputs, error) {
	n := f.stage.Recipe.Batch
	inputs := nets.Inputs{"x": f.x, "y": f.classes}
	var indices []int
	if f.balanced != nil {
		indices, inputs["part"] = f.balanced.take(step, n)
	} else {
		indices = f.trainOrder.take(step*n, n)
	}
	err := gather(f.x, f.source.X, indices)
	for row, i := range indices {
		if f.job.Spec.Continuous() {
			f.values[row], inputs["y"] = f.source.Values[i], f.values
		} else {
			f.classes[row] = int32(f.source.Y[i])
		}
	}
	if f.stage.NeedsTarget {
		err = errors.Join(err, gather(f.target, f.job.Target, f.targetOrder.take(step*n, n)))
		inputs["target"] = f.target
	}
	if f.stage.NeedsPartner {
		rng := seeded.Stream(f.job.Seed, "partner", f.trainOrder.purpose, step)
		for row, y := range f.classes {
			if !f.stage.OwnPartner {
				indices[row] = f.byClass[y][rng.IntN(len(f.byClass[y]))]
			}
		}
		err = errors.Join(err, gather(f.partner, f.source.Partners(), indices))
		inputs["partner"] = f.partner
	}
	return inputs, err
}

// gather is Fill, on more cores if the batch is large.
func gather(dst []float32, from datasets.Inputs, indices []int) error {
	const valuesPerShare = 1 << 14
	size := from.Size()
	rows := max(1, valuesPerShare/size)
	errs := make([]error, (len(indices)+rows-1)/rows)
	parallel.Share(len(errs), len(errs)/4, func(i int) {
		errs[i] = from.Fill(dst[i*rows*size:], indices[i*rows:min((i+1)*rows, len(indices))]...)
	})
	return errors.Join(errs...)
}
