// Package ct is the do(X) estimator of Mao et al., "Causal Transportability for Visual Recognition" (CVPR 2022):
//
//	P(y | do(x)) = Σ_r P(r|x) Σ_x' P(y | r, x') P(x')
//
// r is a representation of the query x, and x' is another training input, of which the read-out
// P(y|r, x') sees only a bag of patches. Training is the paper's Algorithm 1, in stages:
// the representation, the read-out, and the bank of x'. Prediction is its Algorithm 2.
package ct

import (
	"errors"
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Limits on the settings.
const (
	maxNi    = 4096
	maxNj    = 1_000_000_000
	maxBank  = 65536
	maxUnits = 16384
)

const whiteningExamples = 4096

// Variant is the estimator or one of its two comparisons.
type Variant int

// The variants.
const (
	Full     Variant = iota // do(X)
	Ablation                // the same networks, with one r and one random x'
	Control                 // the same representation, with no x'
)

// Settings is a variant with its recipe, and is a trainer.Method. Start from one of the constructors.
type Settings struct {
	Variant Variant `json:"-"`
	RepresentationSettings
	// RNoise is the deviation of noise added to r, beyond what the representation has itself.
	RNoise float64 `json:"r_noise"`
	// Whiten gives r unit covariance before the read-out. That loses nothing, and takes away the head start
	// that directions of large variance, such as colour, have in training.
	Whiten bool `json:"whiten"`

	// Recipe trains the read-out, whose one hidden layer has Hidden units.
	trainer.Recipe
	Hidden int `json:"hidden"`
	// Bag is what the read-out sees of x': "pixels", "mean-patch", "conv" or "random-conv".
	Bag string `json:"bag"`
	// BagNoise is the deviation of noise added to that, in training only.
	BagNoise float64 `json:"bag_noise"`
	// Pairing takes x' in training from the same "class" as r (Algorithm 1), or the same "instance" (Theorem 1).
	Pairing string `json:"pairing"`

	// Bank is the most training inputs that are kept to draw x' from.
	Bank int `json:"bank"`
	// Ni and Nj are the numbers of draws of r and of x' for each query.
	Ni int `json:"ni"`
	Nj int `json:"nj"`
	// Combine averages "probabilities", as the formula does, or "logits", as the authors' code does.
	Combine string `json:"combine"`

	// CustomRepresentation and CustomBag, if set, are used in place of Representation and Bag.
	CustomRepresentation Representation `json:"-"`
	CustomBag            Bag            `json:"-"`
}

// Name implements trainer.Method.
func (c Settings) Name() string { return [...]string{"ct", "ct-ablation", "ct-control"}[c.Variant] }

// Title names the method in tables, with its representation.
func (c Settings) Title() string {
	title := [...]string{"do(X)", "One x′", "No x′"}[c.Variant]
	if c.CustomRepresentation != nil {
		return title
	}
	return title + ", " + c.title()
}

// Search gives the ranges for random search. They leave the representation alone, so that trials share it.
func (c Settings) Search() []trainer.Range {
	return []trainer.Range{trainer.Around("lr", c.Rate, 4), {Setting: "l2", Low: 1e-5, High: 0.3}, {Setting: "bag_noise", Low: 0.1, High: 10}}
}

// Build implements trainer.Method.
func (c Settings) Build(spec datasets.Spec) (trainer.Model, error) {
	if err := c.check(spec); err != nil {
		return trainer.Model{}, err
	}
	var stages []trainer.Stage
	for _, stage := range c.representation().Stages(spec) {
		loss := stage.Loss
		stage.Loss = func(s *nets.Scope, b trainer.Batch) []trainer.Term { return loss(s.In("representation"), b) }
		stages = append(stages, stage)
	}
	if c.Whiten {
		stages = append(stages, c.onePass(spec, min(whiteningExamples, spec.Examples), (*Model).fitWhitening))
	}
	stages = append(stages, trainer.Stage{
		Recipe: c.Recipe, NeedsPartner: c.Variant != Control, OwnPartner: c.Pairing == "instance",
		Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term { return c.Model(s, spec).readoutLoss(b) },
	})
	if c.Variant == Control {
		return trainer.Model{Stages: stages, Predict: func(s *nets.Scope, x *graph.Node) *graph.Node { return c.Model(s, spec).predictWithoutX(x) }}, nil
	}
	bank := c.onePass(spec, c.bankSize(spec), (*Model).fillBank)
	bank.NeedsPartner, bank.OwnPartner = true, true
	return trainer.Model{
		Stages:  append(stages, bank),
		Predict: func(s *nets.Scope, x *graph.Node) *graph.Node { return c.Model(s, spec).FromR(x) },
		Finish:  c.finish(),
	}, nil
}

func (m *Model) readoutLoss(b trainer.Batch) []trainer.Term {
	var bag *graph.Node
	if m.Settings.Variant != Control {
		if bag = m.Bag(b.Partner); m.Settings.BagNoise > 0 {
			bag = graph.Add(bag, graph.MulScalar(m.scope.Normal(bag.Shape().Dimensions...), m.Settings.BagNoise))
		}
	}
	r := m.Represent(b.X).Sample(m.scope, b.X.Shape().Dim(0))
	return []trainer.Term{{Name: "label loss", Weight: 1, Value: graph.Neg(m.Label(r, bag).LogProb(b.Y))}}
}

// onePass is a stage of one step, which records something of a large batch and optimises nothing.
func (c Settings) onePass(spec datasets.Spec, examples int, record func(m *Model, b trainer.Batch)) trainer.Stage {
	recipe := trainer.Adam(1, trainer.Steps(1))
	recipe.Batch = examples
	return trainer.Stage{Recipe: recipe, Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		record(c.Model(s.Frozen(), spec), b)
		return nil
	}}
}

func (c Settings) bankSize(spec datasets.Spec) int { return min(c.Bank, spec.Examples) }

func (c Settings) check(spec datasets.Spec) error {
	for _, size := range []struct {
		name        string
		value, most int
	}{{"ni, the number of draws of r,", c.Ni, maxNi}, {"nj, the number of draws of x',", c.Nj, maxNj}, {"bank, the number of x' to draw from,", c.Bank, maxBank}, {"hidden", c.Hidden, maxUnits}} {
		if size.value < 1 || size.value > size.most {
			return fmt.Errorf("%s must be from 1 to %d, but it is %d", size.name, size.most, size.value)
		}
	}
	switch {
	case spec.Continuous():
		return errors.New("do(X) needs classes, but this task's label is continuous")
	case !(min(c.RNoise, c.BagNoise) >= 0):
		return errors.New("r_noise and bag_noise must not be negative")
	}
	err := errors.Join(
		choice.Check("pairing", c.Pairing, "class", "instance"),
		choice.Check("combine", c.Combine, "probabilities", "logits"),
		choice.Check("bag", c.Bag, "pixels", "mean-patch", "conv", "random-conv"))
	if c.CustomRepresentation == nil {
		err = errors.Join(err, c.RepresentationSettings.check(spec))
	}
	return err
}
