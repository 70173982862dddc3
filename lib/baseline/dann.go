package baseline

import (
	"errors"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// DANNSettings is domain-adversarial training (Ganin et al., 2016). A discriminator learns to tell the source's
// features from the target's, and through a reversed gradient the encoder learns to fool it.
type DANNSettings struct {
	Settings
	// Weight multiplies the discriminator's loss.
	Weight float64 `json:"weight"`
	// Discriminator is the size of each of its two hidden layers.
	Discriminator int `json:"discriminator"`
}

// DANN needs unlabelled target inputs.
func DANN(options ...func(*DANNSettings)) DANNSettings {
	return configure(DANNSettings{Settings: warmERM(), Weight: 1, Discriminator: 128}, options)
}

// Name implements trainer.Method.
func (DANNSettings) Name() string { return "dann" }

// Search gives the ranges for random search.
func (c DANNSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "weight", Low: 0.03, High: 10})
}

// Build implements trainer.Method.
func (c DANNSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{NeedsTarget: true}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		source, target := net.bothFeatures(s, b)
		return []trainer.Term{net.labelLoss(s, source, b.Y), c.domainLoss(s, stack(source, target), nil)}
	}, c.check())
}

func (c DANNSettings) check() error {
	return errors.Join(checkWeight("weight", c.Weight), within("discriminator", c.Discriminator, 1, 8192))
}

// domainLoss takes the source's rows above the target's, with optional weights.
func (c DANNSettings) domainLoss(s *nets.Scope, x, weights *graph.Node) trainer.Term {
	s = s.In("discriminator")
	x = Reverse(x, stepsDone(s), 1)
	for _, layer := range []string{"first", "second"} {
		x = nets.ReLU(nets.BatchNorm(s.In(layer).In("norm"), nets.Dense(s.In(layer), x, c.Discriminator)))
	}
	return trainer.Term{Name: "domain loss", Weight: c.Weight, Value: DomainLoss(graph.Squeeze(nets.Dense(s.In("output"), x, 1), 1), weights)}
}

// DomainLoss is the binary cross-entropy of [2n] logits, of which the first n should say source and the
// others target. Weights, if not nil, make it a weighted mean.
func DomainLoss(logits, weights *graph.Node) *graph.Node {
	source, target := halves(logits)
	losses := graph.Softplus(stack(graph.Neg(source), target))
	if weights == nil {
		return graph.ReduceAllMean(losses)
	}
	return graph.Div(graph.ReduceAllSum(graph.Mul(losses, weights)), graph.ReduceAllSum(weights))
}
