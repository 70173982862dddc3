// Package csg is the causal semantic generative model of Liu et al. (NeurIPS 2021).
//
// A latent z = (s, v) causes the input, and s alone causes the label. The mechanisms p(x|s, v) and p(y|s)
// hold in every domain; only the prior p(s, v) shifts. The encoder q(z|x) targets a working prior p̃,
// and the choice of p̃ is all that separates CSG, CSG-ind and CSG-DA.
package csg

import (
	"errors"
	"fmt"
	"math"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

const maxParticles = 1024

// WorkingPrior is the choice of p̃.
type WorkingPrior int

// The working priors.
const (
	WorkingSame        WorkingPrior = iota // p itself: CSG
	WorkingIndependent                     // p(s) p(v): CSG-ind
	WorkingTarget                          // learned from unlabelled target inputs: CSG-DA
)

// Settings is a CSG variant with its recipe, and is a trainer.Method. Start from one of the constructors.
type Settings struct {
	nets.Architecture
	trainer.Recipe
	Working WorkingPrior `json:"-"`

	// Prior is "fixed" or "learned" for the block-Cholesky prior, or "mixture" for one Gaussian per class.
	// A continuous label has no classes, so there a mixture is one learned Gaussian.
	Prior string `json:"prior"`
	// PriorMean, PriorStd and Correlation give the fixed prior, and start a learned one.
	PriorMean   float64 `json:"prior_mean"`
	PriorStd    float64 `json:"prior_std"`
	Correlation float64 `json:"correlation"`
	// NoiseStd is the deviation of p(x|s, v), in standardised units on a task that has them.
	NoiseStd float64 `json:"noise_std"`
	// Particles is the number of draws from q for each example. With 0, q's mean is used, as the authors do.
	Particles int `json:"particles"`
	// PosteriorStd fixes q's deviations. At 0 nothing fixes them, and the encoder learns them.
	PosteriorStd float64 `json:"posterior_std"`
	// ELBOWeight (λ) and TargetWeight (λ_t) weigh the two ELBOs against the cross-entropy.
	ELBOWeight   float64 `json:"elbo_weight"`
	TargetWeight float64 `json:"target_weight"`
	// LabelWeight (w) weighs log π(y|x) within the ELBO.
	LabelWeight float64 `json:"label_weight"`
	// SourceSteps at SourceRate come before the recipe's steps, on the training domain alone.
	// Adaptation sharpens the classifier that it starts from, so that one has to be roughly right.
	SourceSteps int     `json:"source_steps"`
	SourceRate  float64 `json:"source_lr"`

	// CustomPrior, if set, is used in place of Prior.
	CustomPrior func(s *nets.Scope, sizes nets.Sizes) dist.Prior `json:"-"`
	// Objective, if set, is used in place of StandardObjective.
	Objective func(m *Model, b trainer.Batch) []trainer.Term `json:"-"`
}

// Name implements trainer.Method: csg, csg-ind, csg-da, csgz or csgz-da.
func (c Settings) Name() string {
	name := "csg"
	if c.DimV == 0 {
		name += "z"
	}
	return name + map[WorkingPrior]string{WorkingIndependent: "-ind", WorkingTarget: "-da"}[c.Working]
}

// Search adds the weights of the ELBOs to the recipe's ranges.
func (c Settings) Search() []trainer.Range {
	ranges := append(c.Recipe.Search(), trainer.Around("elbo_weight", c.ELBOWeight, 10))
	if c.Working == WorkingTarget {
		ranges = append(ranges, trainer.Around("target_weight", c.TargetWeight, 10))
	}
	return ranges
}

// Build implements trainer.Method.
func (c Settings) Build(spec datasets.Spec) (trainer.Model, error) {
	if err := c.check(spec); err != nil {
		return trainer.Model{}, err
	}
	objective := c.Objective
	if objective == nil {
		objective = StandardObjective
	}
	loss := func(s *nets.Scope, b trainer.Batch) []trainer.Term { return objective(c.Model(s, spec), b) }
	var stages []trainer.Stage
	if c.SourceSteps != 0 {
		first := c.Recipe
		first.Length, first.Rate = trainer.Steps(c.SourceSteps), c.SourceRate
		stages = append(stages, trainer.Stage{Recipe: first, Loss: loss})
	}
	return trainer.Model{
		Stages:   append(stages, trainer.Stage{Recipe: c.Recipe, Loss: loss, NeedsTarget: c.Working == WorkingTarget}),
		Predict:  func(s *nets.Scope, x *graph.Node) *graph.Node { return c.Model(s, spec).Predict(x) },
		Validate: func(s *nets.Scope, x *graph.Node) *graph.Node { return c.Model(s, spec).PredictSource(x) },
	}, nil
}

// Model puts the model in a scope's graph.
func (c Settings) Model(s *nets.Scope, spec datasets.Spec) *Model {
	network, sizes, err := c.Architecture.Build(spec)
	if err != nil {
		panic(err)
	}
	prior, working := c.priors(s, sizes)
	return &Model{Settings: c, Sizes: sizes, Prior: prior, Working: working, scope: s, network: network}
}

// StandardObjective is the paper's loss: cross-entropy − λ·ELBO, and − λ_t·ELBO on target inputs for CSG-DA.
// At q's mean the generative terms are not ELBOs, and are not named so.
func StandardObjective(m *Model, b trainer.Batch) []trainer.Term {
	c := m.Settings
	name := "negative ELBO"
	if c.Particles == 0 || c.LabelWeight != 1 {
		name = "generative loss"
	}
	source := m.Terms(m.Draw(b.X, c.Particles), b.X, b.Y)
	terms := []trainer.Term{
		{Name: "label loss", Weight: 1, Value: graph.Neg(source.LogPredictive())},
		{Name: name, Weight: c.ELBOWeight, Value: graph.Neg(source.ELBO(c.LabelWeight))},
	}
	if b.Target != nil {
		target := m.Terms(m.Draw(b.Target, c.Particles), b.Target, nil)
		terms = append(terms, trainer.Term{Name: "target " + name, Weight: c.TargetWeight, Value: graph.Neg(target.UnlabelledELBO())})
	}
	return terms
}

func (c Settings) check(spec datasets.Spec) error {
	_, _, err := c.Architecture.Build(spec)
	switch {
	case err != nil:
		return err
	case !(c.PriorStd > 0 && c.NoiseStd > 0):
		return fmt.Errorf("prior_std and noise_std must be above 0, but they are %v and %v", c.PriorStd, c.NoiseStd)
	case !(math.Abs(c.Correlation) < 1):
		return fmt.Errorf("correlation must lie strictly between −1 and 1, but it is %v", c.Correlation)
	case c.SourceSteps < 0 || c.SourceSteps > 0 && !(c.SourceRate > 0):
		return fmt.Errorf("source_steps must not be negative, and needs a source_lr above 0, but they are %d and %v", c.SourceSteps, c.SourceRate)
	case c.Particles < 0 || c.Particles > maxParticles:
		return fmt.Errorf("particles must be from 0 to %d, but it is %d", maxParticles, c.Particles)
	case !(min(c.PosteriorStd, c.ELBOWeight, c.TargetWeight, c.LabelWeight) >= 0):
		return errors.New("posterior_std, elbo_weight, target_weight and label_weight must not be negative")
	}
	return choice.Check("prior", c.Prior, "fixed", "learned", "mixture")
}
