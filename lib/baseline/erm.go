package baseline

import (
	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// ERM minimises the label's negative log-likelihood and nothing else.
func ERM(options ...func(*Settings)) Settings {
	var c Settings
	MLP(&c)
	return configure(c, options)
}

// warmERM is where the adaptation methods start. From random weights they often align the domains with the classes swapped.
func warmERM() Settings { return ERM(func(c *Settings) { c.WarmStart = true }) }

// Name implements trainer.Method.
func (Settings) Name() string { return "erm" }

// Build implements trainer.Method.
func (c Settings) Build(spec datasets.Spec) (trainer.Model, error) {
	return c.model(spec, trainer.Stage{}, risk)
}

func risk(net classifier, s *nets.Scope, b trainer.Batch) []trainer.Term {
	return []trainer.Term{net.labelLoss(s, net.features(s, b.X), b.Y)}
}
