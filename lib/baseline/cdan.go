package baseline

import (
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// CDANSettings is conditional domain-adversarial training (Long et al., 2018): DANN, with a discriminator
// that sees the features together with the predicted classes.
type CDANSettings struct {
	DANNSettings
	// Entropy weighs each example by how sure its prediction is.
	Entropy bool `json:"entropy"`
}

// CDAN needs classes and unlabelled target inputs.
func CDAN(options ...func(*CDANSettings)) CDANSettings {
	return configure(CDANSettings{DANNSettings: DANN()}, options)
}

// Name implements trainer.Method.
func (CDANSettings) Name() string { return "cdan" }

// Build implements trainer.Method.
func (c CDANSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{NeedsTarget: true}, func(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
		source, target := net.bothFeatures(s, b)
		h := stack(source, target)
		logits := net.logits(s, h)
		var weights *graph.Node
		if c.Entropy {
			weights = Certainty(logits)
		}
		return []trainer.Term{net.labelLoss(s, source, b.Y), c.domainLoss(s, Multilinear(logits, h), weights)}
	}, c.check(), needsClasses(spec))
}

// Multilinear is p ⊗ h for each row, flattened, where p is the softmax of the logits and takes no gradient.
func Multilinear(logits, h *graph.Node) *graph.Node {
	return nets.Flatten(graph.Mul(graph.ExpandAxes(graph.StopGradient(graph.Softmax(logits)), 2), graph.ExpandAxes(h, 1)))
}

// Certainty is 1 + e^(−H(p)) for each row, where H is the entropy. It takes no gradient.
func Certainty(logits *graph.Node) *graph.Node {
	return graph.StopGradient(graph.OnePlus(graph.Exp(graph.ReduceSum(graph.Mul(graph.Softmax(logits), graph.LogSoftmax(logits)), 1))))
}
