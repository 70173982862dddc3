// Package trainer is the one training loop, and the Method interface that it trains.
//
// Every random choice comes from the seed and the step, so a run that resumes from a State ends
// with the same weights as one that was never stopped.
package trainer

import (
	"errors"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
)

// A Method is a way to learn, with its settings. It sees a task only through a Spec and batches,
// so test labels are out of its reach.
type Method interface {
	// Name labels the method in tables and in the run store.
	Name() string
	// Build returns the computation for a task, or says which setting is wrong.
	Build(spec datasets.Spec) (Model, error)
}

// A Model is what a method computes.
type Model struct {
	// Stages train one after another, on shared weights. Most methods have one.
	Stages []Stage
	// Predict is the prediction for a test domain.
	Predict Predictor
	// Validate is the prediction for the training domain. If it is nil, Predict serves.
	Validate Predictor
	// Finish, if set, turns what the predictors return into the prediction.
	Finish *nets.Finish
}

// PredictorFor returns the predictor that suits a split.
func (m Model) PredictorFor(split string) Predictor {
	if m.Validate != nil && (split == "train" || split == "val") {
		return m.Validate
	}
	return m.Predict
}

// A Predictor maps [n, shape...] inputs to [n, classes] probabilities, or to [n, 1] values of a continuous label.
type Predictor func(s *nets.Scope, x *graph.Node) *graph.Node

// A Stage minimises one loss by one recipe.
type Stage struct {
	Recipe Recipe
	Loss   Loss
	// NeedsTarget and NeedsPartner ask for those fields of Batch.
	NeedsTarget, NeedsPartner bool
	// OwnPartner makes each example its own partner.
	OwnPartner bool
	// Balance makes consecutive rows of a batch come from each environment or group in turn, and sets Batch.Part.
	Balance Balance
	// Subsamples, if above 0, cuts a balanced batch into that many blocks. Each block draws from its own
	// fixed random subsample, in which every part is as small as the smallest.
	Subsamples int
	// OnValidation takes the batches from the validation split.
	OnValidation bool
}

// A Loss returns the terms to minimise for a batch.
type Loss func(s *nets.Scope, b Batch) []Term

// A Term is a named part of a loss. The loss is the sum of Weight × the mean of Value.
// A term with weight 0 is only reported.
type Term struct {
	Name   string
	Weight float64
	Value  *graph.Node
}

// VAETerms adds KL(q ‖ N(0, I)) to a reconstruction loss.
func VAETerms(reconstruction *graph.Node, q dist.Normal, klWeight float64) []Term {
	kl := graph.Sub(graph.MulScalar(graph.MinusOne(graph.Add(graph.Square(q.Mean), graph.Square(q.Std))), 0.5), graph.Log(q.Std))
	return []Term{{Name: "reconstruction", Weight: 1, Value: reconstruction}, {Name: "KL", Weight: klWeight, Value: graph.ReduceSum(kl, 1)}}
}

// A Batch is what one step sees.
type Batch struct {
	// X is [n, shape...]. Y is [n]: int32 classes, or float32 values of a continuous label.
	X, Y *graph.Node
	// Target is a batch of unlabelled inputs from the test domain, if the stage asked for one.
	Target *graph.Node
	// Partner has, for each row of X, a random training input of the same class, if the stage asked for it.
	// On a task with Spec.Patches, it has that input's patches.
	Partner *graph.Node
	// Part is each row's environment or group, as [n] int32, if the stage is balanced.
	Part *graph.Node
	// Progress is a scalar that rises from 0 towards 1 over the stage.
	Progress *graph.Node
}

// Custom makes a Method of a loss and a predictor, such as two functions in a notebook cell.
type Custom struct {
	Title string `json:"-"`
	Recipe
	Loss    Loss      `json:"-"`
	Predict Predictor `json:"-"`
	// NeedsTarget asks for Batch.Target.
	NeedsTarget bool `json:"-"`
	// Balance asks for Batch.Part.
	Balance Balance `json:"-"`
}

// Name implements Method.
func (c Custom) Name() string {
	if c.Title == "" {
		return "custom"
	}
	return c.Title
}

// Build implements Method.
func (c Custom) Build(datasets.Spec) (Model, error) {
	if c.Loss == nil || c.Predict == nil {
		return Model{}, errors.New("a custom method needs both Loss and Predict")
	}
	return Model{Stages: []Stage{{Recipe: c.Recipe, Loss: c.Loss, NeedsTarget: c.NeedsTarget, Balance: c.Balance}}, Predict: c.Predict}, nil
}
