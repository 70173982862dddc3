// Package baseline holds the methods that the causal ones are compared with, on the same networks.
//
// Every classifier here is CSG's encoder at its mean, whose s is the feature h, followed by the same label head.
// Each method's settings embed Settings, so MLP, Conv and the other recipes are options of all of them:
//
//	baseline.DANN(baseline.Conv, func(c *baseline.DANNSettings) { c.Weight = 0.1 })
package baseline

import (
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Settings is a network and a recipe. On its own it is empirical risk minimisation.
type Settings struct {
	nets.Architecture
	trainer.Recipe
	// WarmStart trains ERM by the same recipe first, as CSG-DA trains on the source first.
	WarmStart bool `json:"warm_start"`
}

// Configurable is a pointer to any method's settings.
type Configurable interface{ common() *Settings }

func (c *Settings) common() *Settings { return c }

// configure applies options in order, so those that replace the network and recipe belong first.
func configure[C any](c C, options []func(*C)) C {
	for _, option := range options {
		option(&c)
	}
	return c
}

// A classifier is the network on one task.
type classifier struct {
	network nets.Network
	sizes   nets.Sizes
}

// features returns h, as [n, dim_s].
func (c classifier) features(s *nets.Scope, x *graph.Node) *graph.Node {
	return c.network.Encode(s.In("encoder"), x, c.sizes).Mean().S
}

// bothFeatures returns h for the source and the target, from one pass.
func (c classifier) bothFeatures(s *nets.Scope, b trainer.Batch) (source, target *graph.Node) {
	return halves(c.features(s, stack(b.X, b.Target)))
}

func (c classifier) label(s *nets.Scope, h *graph.Node) dist.Label {
	return nets.LabelHead(s.In("label"), h, c.sizes.Spec)
}

func (c classifier) logits(s *nets.Scope, h *graph.Node) *graph.Node {
	return c.label(s, h).(dist.Categorical).Logits
}

func (c classifier) predict(s *nets.Scope, x *graph.Node) *graph.Node {
	return c.label(s, c.features(s, x)).Prediction()
}

// labelLoss is the negative log-likelihood of each label.
func (c classifier) labelLoss(s *nets.Scope, h, y *graph.Node) trainer.Term {
	return trainer.Term{Name: "label loss", Weight: 1, Value: graph.Neg(c.label(s, h).LogProb(y))}
}

// An objective is a loss on a classifier.
type objective func(c classifier, s *nets.Scope, b trainer.Batch) []trainer.Term

// model trains the classifier in a stage whose needs are given. It fails with any of the problems.
func (c Settings) model(spec datasets.Spec, stage trainer.Stage, loss objective, problems ...error) (trainer.Model, error) {
	net, err := c.classifier(spec)
	staged := func(stage trainer.Stage, loss objective) trainer.Stage {
		stage.Recipe = c.Recipe
		stage.Loss = func(s *nets.Scope, b trainer.Batch) []trainer.Term { return loss(net, s, b) }
		return stage
	}
	model := trainer.Model{Predict: net.predict}
	if c.WarmStart {
		model.Stages = append(model.Stages, staged(trainer.Stage{}, risk))
	}
	model.Stages = append(model.Stages, staged(stage, loss))
	return model, errors.Join(append(problems, err)...)
}

func (c Settings) classifier(spec datasets.Spec) (classifier, error) {
	network, sizes, err := c.Architecture.Build(spec)
	return classifier{network, sizes}, err
}

func needsClasses(spec datasets.Spec) error {
	if spec.Continuous() {
		return errors.New("the method needs classes, but this task's label is continuous")
	}
	return nil
}

// within checks a setting's range.
func within[T int | float64](setting string, value, low, high T) error {
	if inside := value >= low && value <= high; !inside {
		return fmt.Errorf("%s must be from %v to %v, but it is %v", setting, low, high, value)
	}
	return nil
}

func checkWeight(setting string, value float64) error { return within(setting, value, 0, 1e9) }

// atLeast checks that a batch has the rows that a statistic needs.
func (c Settings) atLeast(rows int) error {
	if c.Batch < rows {
		return fmt.Errorf("batch must be at least %d for this method and task, but it is %d", rows, c.Batch)
	}
	return nil
}
