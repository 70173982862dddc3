package ct

import (
	"errors"
	"fmt"
	"strings"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/choice"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// A Representation is P(R|X), with the training that it needs.
type Representation interface {
	// Stages train it, before the read-out. A fixed or pretrained one has none.
	Stages(spec datasets.Spec) []trainer.Stage
	// Encode returns a distribution with one row for each input. Its Std is nil if r is not random.
	Encode(s *nets.Scope, x *graph.Node, spec datasets.Spec) dist.Normal
}

// Fixed makes a Representation of a function that needs no training. Settings.RNoise makes it random.
type Fixed func(x *graph.Node) *graph.Node

// Stages implements Representation.
func (Fixed) Stages(datasets.Spec) []trainer.Stage { return nil }

// Encode implements Representation.
func (f Fixed) Encode(_ *nets.Scope, x *graph.Node, _ datasets.Spec) dist.Normal {
	return dist.Normal{Mean: f(x)}
}

// RepresentationSettings choose and train a built-in representation.
type RepresentationSettings struct {
	// Representation is "vae", "simclr", "patch-vae", "features" (the input itself) or "finetune".
	Representation string `json:"representation"`
	// Latent is the size of r, or for the patch VAE of each patch's part of it. RepHidden is the hidden layers' size.
	Latent    int `json:"latent"`
	RepHidden int `json:"rep_hidden"`
	// Adam trains it for RepSteps batches of RepBatch, from the rate RepRate, by RepSchedule.
	RepSteps       int     `json:"rep_steps"`
	RepBatch       int     `json:"rep_batch"`
	RepRate        float64 `json:"rep_lr"`
	RepSchedule    string  `json:"rep_schedule"`
	RepSquareDecay float64 `json:"rep_square_decay"`

	// KLWeight is β, for both VAEs.
	KLWeight float64 `json:"kl_weight"`
	// Shrink is how many pixels a side the VAE averages into one before it starts.
	Shrink int `json:"shrink"`
	// Likelihood is the VAE's: "gaussian", or the authors' "bernoulli".
	Likelihood string `json:"likelihood"`
	// Contrast makes the patch VAE see each pixel's distance from the image's mean colour, and not its colour.
	Contrast bool `json:"contrast"`
	// Augment names SimCLR's augmentations, joined by "+": any of "crop", "color" and "noise".
	Augment string `json:"augment"`
}

func (c Settings) representation() Representation {
	if c.CustomRepresentation != nil {
		return c.CustomRepresentation
	}
	r := c.RepresentationSettings
	return map[string]Representation{"vae": vae{r}, "simclr": simCLR{r}, "patch-vae": patchVAE{r}, "features": features{}, "finetune": fineTuned{r}}[r.Representation]
}

func (r RepresentationSettings) title() string {
	switch {
	case r.Representation == "simclr":
		return "SimCLR (" + r.Augment + ")"
	case r.Representation == "patch-vae" && r.Contrast:
		return "patch VAE on contrast (ours)"
	case r.Representation == "patch-vae":
		return "patch VAE (ours)"
	}
	return map[string]string{"vae": "VAE", "features": "features", "finetune": "fine-tuned"}[r.Representation]
}

func (r RepresentationSettings) stage(loss trainer.Loss) []trainer.Stage {
	recipe := trainer.Adam(r.RepRate, trainer.Steps(r.RepSteps))
	recipe.Batch, recipe.Schedule, recipe.SquareDecay = r.RepBatch, r.RepSchedule, r.RepSquareDecay
	return []trainer.Stage{{Recipe: recipe, Loss: loss}}
}

func (r RepresentationSettings) check(spec datasets.Spec) error {
	fromImages := r.Representation == "simclr" || r.Representation == "patch-vae"
	switch {
	case min(r.Latent, r.Shrink, r.RepSteps, r.RepBatch) < 1 || max(r.Latent, r.RepHidden) > maxUnits:
		return fmt.Errorf("latent, shrink, rep_steps and rep_batch must be at least 1, and latent and rep_hidden at most %d", maxUnits)
	case r.RepHidden < 0 || r.RepHidden == 0 && fromImages:
		return fmt.Errorf("rep_hidden must be at least 1, or 0 for a linear VAE, but it is %d", r.RepHidden)
	case !(r.KLWeight >= 0):
		return errors.New("kl_weight must not be negative")
	case spec.FineTunes() != (r.Representation == "finetune"):
		return errors.New("representation=finetune, which in Go is ct.FineTune, goes with a task from backbone.FineTune or --finetune, and with no other")
	case fromImages && len(spec.Shape) != 3:
		return fmt.Errorf("representation=%s needs images [height, width, channels], but the inputs are %v", r.Representation, spec.Shape)
	}
	err := errors.Join(choice.Check("representation", r.Representation, "vae", "simclr", "patch-vae", "features", "finetune"), choice.Check("likelihood", r.Likelihood, "gaussian", "bernoulli"))
	for name := range strings.SplitSeq(r.Augment, "+") {
		err = errors.Join(err, choice.Check("augmentation", name, "crop", "color", "noise"))
	}
	return err
}
