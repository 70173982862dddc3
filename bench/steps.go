package main

import (
	"context"
	"maps"
	"slices"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

const (
	// checkedSteps are taken on one batch from the same weights, so that the losses check the gradients and the optimiser too.
	checkedSteps = 8
	// examplesPerRound sets the length of a timed round.
	examplesPerRound = 32768
)

func stepRaces() []race {
	independent := func(c *csg.Settings) { c.LabelWeight, c.ELBOWeight = 0, 1e-3 }
	return []race{
		stepRace("CSG-ind step, batch 128", csg.Independent(csg.Paper, independent), 128),
		stepRace("CSG-ind step, batch 32", csg.Independent(csg.Paper, independent), 32),
		stepRace("CSG-ind step, batch 500, 2.5 times as wide", csg.Independent(csg.Paper, independent, func(c *csg.Settings) { c.Width = 2.5 }), 500),
		stepRace("CSG-DA step with learned priors, batch 128", csg.Adapted(csg.Paper), 128),
	}
}

// stepRace trains the paper's network at q's mean, with Adam. A step includes the gathering of its batch.
func stepRace(name string, method csg.Settings, batch int) race {
	return race{name, milliseconds, 1e-4, func() []contender {
		data := must(datasets.ShiftedMNIST().Data())
		method.Recipe = trainer.Adam(1e-3, trainer.Length{})
		method.Batch, method.Schedule, method.L2 = batch, "constant", 1e-5
		train := func(on string, steps int, source datasets.Split, target datasets.Inputs, from nets.Weights) trainer.State {
			method.Length = trainer.Steps(steps)
			job := trainer.Job{Model: must(method.Build(data.Spec)), Spec: data.Spec, Train: source, Target: target}
			return must(job.Run(context.Background(), must(device.Open(on)), trainer.State{Weights: from}, trainer.Hooks{}))
		}
		target, steps := data.Tests[0].X, int(examplesPerRound/float64(batch)/method.Width/method.Width)
		start := train(device.Go, 1, data.Train, target, nil).Weights
		ours := func(name, on string) contender {
			c := contender{name: name, round: func() float64 { return train(on, steps, data.Train, target, start).Seconds / float64(steps) }}
			for _, point := range train(on, checkedSteps, data.Train.Head(batch), target.Head(batch), start).History {
				c.answer = append(c.answer, point.Terms[trainer.TotalLoss])
			}
			return c
		}

		arrays := maps.Clone(start)
		arrays["data/x"], arrays["data/target"] = matrix(data.Train.X), matrix(target)
		labels := nets.Array{Dims: []int{data.Train.Len()}}
		for _, y := range data.Train.Y {
			labels.Data = append(labels.Data, float32(y))
		}
		arrays["data/y"] = labels
		settings := map[string]any{"method": method, "adapts": method.Working == csg.WorkingTarget, "steps": steps, "checked_steps": checkedSteps}
		contenders := []contender{ours("causalnb", *deviceName), peer("PyTorch", "steps", arrays, settings), peer("JAX", "steps", arrays, settings)}
		if *deviceName != device.Go {
			contenders = append(contenders, ours("causalnb on go", device.Go))
		}
		return contenders
	}}
}

func matrix(x datasets.Inputs) nets.Array {
	return nets.Array{Dims: []int{x.Len(), x.Size()}, Data: slices.Concat(x.Rows()...)}
}
