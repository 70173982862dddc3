package cli

import (
	"encoding/json"
	"os"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/backbone"
	"github.com/causalnb/causalnb/lib/eval"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/methods"
	"github.com/causalnb/causalnb/lib/store"
)

type fitCommand struct {
	Task              string   `required:"" help:"One of ${tasks}."`
	Method            string   `required:"" help:"One of ${methods}."`
	Seed              int      `help:"The run's seed." placeholder:"N"`
	Device            string   `default:"auto" help:"One of ${devices}."`
	Recipe            string   `default:"default" help:"\"paper\" is the authors' recipe."`
	Set               []string `placeholder:"NAME=VALUE" help:"Change a setting, such as epochs=5 or net=conv. May be repeated."`
	datasets.Settings `embed:""`
	Network           backbone.Settings `embed:""`
	Save              string            `placeholder:"FILE" help:"Also write the model to this safetensors file."`
	JSON              bool              `help:"Print one JSON object."`
}

func (c fitCommand) Run() error {
	task, err := datasets.Named(c.Task, c.Settings)
	if err != nil {
		return err
	}
	if _, err := methods.New(c.Method, c.Recipe, c.Set...); err != nil { // Before any features are extracted.
		return err
	}
	if task, err = c.Network.Apply(task, c.Device); err != nil {
		return err
	}
	data, err := task.Data()
	if err != nil {
		return err
	}
	method, err := methods.For(data.Spec, c.Method, c.Recipe, c.Set...)
	if err != nil {
		return err
	}
	run := lab.Fit(task, method, lab.Seed(c.Seed), lab.Device(c.Device), lab.Target(c.Target))
	if c.Save != "" {
		if err := run.Save(c.Save); err != nil {
			return err
		}
	}
	if c.JSON {
		return c.printJSON(run)
	}
	return lab.Compare(run).Show()
}

func (c fitCommand) printJSON(run *lab.Run) error {
	result, err := run.Result()
	if err != nil {
		return err
	}
	scores, err := run.Scores()
	if err != nil {
		return err
	}
	report := map[string]any{
		"task": c.Task, "classes": result.Spec.Classes, "target": result.Target,
		"method": result.Record.Method, "settings": result.Settings, "seed": result.Seed,
		"device": result.Device, "threads": result.Threads,
		"key": result.Key, "path": store.Default().Path(result.Key), "cached": result.Cached,
		"steps": result.Steps, "resumed_at": result.ResumedAt, "train_seconds": result.TrainSeconds,
		eval.Metric(result.Spec): scores,
	}
	if result.Spec.Backbone != "" {
		report["backbone"] = result.Spec.Backbone
	}
	if result.Cached {
		report["resumed_at"] = 0
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}
