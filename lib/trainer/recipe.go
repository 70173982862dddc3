package trainer

import (
	"errors"
	"fmt"
	"math"

	"github.com/causalnb/causalnb/internal/choice"
)

// Limits on a recipe, far above any real use.
const (
	maxSteps = 1_000_000_000
	maxBatch = 65536
)

// A Recipe says how a stage is optimised. Start from Adam: a zero here means zero, not a default.
type Recipe struct {
	Length
	Batch int `json:"batch"`
	// Optimizer is "adam", "rmsprop" or "sgd", each as PyTorch defines it.
	Optimizer string  `json:"optimizer"`
	Rate      float64 `json:"lr"`
	// BackboneShare times the rate is the rate of a pretrained backbone's weights.
	BackboneShare float64 `json:"backbone_share"`
	// Schedule takes the rate down to 0 ("cosine" or "linear") or leaves it ("constant").
	Schedule string `json:"schedule"`
	// Momentum is the decay of the average gradient, for Adam and SGD.
	Momentum float64 `json:"momentum"`
	// SquareDecay is the decay of the average squared gradient, for Adam and RMSprop.
	SquareDecay float64 `json:"square_decay"`
	// L2 times each weight is added to its gradient.
	L2 float64 `json:"l2"`
	// Average is the final fraction of the steps whose weights are averaged. At 0 the last step's are kept.
	Average float64 `json:"average"`
}

// Length is how long a stage trains. Exactly one field is set: use Steps or Epochs.
type Length struct {
	Steps  int     `json:"steps"`
	Epochs float64 `json:"epochs"`
}

// Steps is a Length in batches.
func Steps(n int) Length { return Length{Steps: n} }

// Epochs is a Length in passes over the training split.
func Epochs(n float64) Length { return Length{Epochs: n} }

// Adam is a recipe that works for most losses: Adam (0.9, 0.99) on batches of 128, with cosine decay.
func Adam(rate float64, length Length) Recipe {
	return Recipe{Length: length, Batch: 128, Optimizer: "adam", Rate: rate, Schedule: "cosine", Momentum: 0.9, SquareDecay: 0.99}
}

// steps checks the recipe, and returns its number of steps for a training split of the given size.
func (r Recipe) steps(examples int) (int, error) {
	steps := float64(r.Steps) + math.Ceil(r.Epochs*float64(examples)/float64(r.Batch))
	switch {
	case r == Recipe{}:
		return 0, errors.New("the recipe is empty: start from trainer.Adam(1e-3, trainer.Epochs(5))")
	case r.Batch < 1 || r.Batch > maxBatch:
		return 0, fmt.Errorf("batch must be from 1 to %d, but it is %d", maxBatch, r.Batch)
	case r.Steps != 0 && r.Epochs != 0:
		return 0, fmt.Errorf("steps (%d) and epochs (%v) are both set: choose one", r.Steps, r.Epochs)
	case !(steps >= 1 && steps <= maxSteps):
		return 0, fmt.Errorf("steps or epochs must give from 1 to %d steps, but give %v", maxSteps, steps)
	case !(r.Rate > 0) || math.IsInf(r.Rate, 0):
		return 0, fmt.Errorf("lr must be above 0, but it is %v", r.Rate)
	case !(r.Momentum >= 0 && r.Momentum < 1 && r.SquareDecay >= 0 && r.SquareDecay < 1):
		return 0, fmt.Errorf("momentum and square_decay must be in [0, 1), but they are %v and %v", r.Momentum, r.SquareDecay)
	case !(min(r.L2, r.BackboneShare) >= 0):
		return 0, fmt.Errorf("l2 and backbone_share must not be negative, but they are %v and %v", r.L2, r.BackboneShare)
	case !(r.Average >= 0 && r.Average <= 1):
		return 0, fmt.Errorf("average must be in [0, 1], but it is %v", r.Average)
	}
	return int(steps), errors.Join(
		choice.Check("optimizer", r.Optimizer, "adam", "rmsprop", "sgd"),
		choice.Check("schedule", r.Schedule, "cosine", "linear", "constant"))
}

func (r Recipe) rateAt(progress float64) float64 {
	switch r.Schedule {
	case "cosine":
		return r.Rate * (1 + math.Cos(math.Pi*progress)) / 2
	case "linear":
		return r.Rate * (1 - progress)
	}
	return r.Rate
}

// PaperRecipe is how the CSG authors train every method on Shifted-MNIST.
func PaperRecipe() Recipe {
	return Recipe{Length: Epochs(100), Batch: 128, Optimizer: "rmsprop", Rate: 1e-3, Schedule: "constant", SquareDecay: 0.99, L2: 1e-5}
}

// FineTuningRecipe trains a head, with a backbone at a hundredth of its rate.
func FineTuningRecipe() Recipe {
	recipe := Adam(2e-3, Steps(2000))
	recipe.Batch, recipe.BackboneShare = 32, 0.01
	return recipe
}

// FeaturesRecipe trains a head on a backbone's features, or on a table.
func FeaturesRecipe() Recipe {
	recipe := Adam(1e-3, Steps(400))
	recipe.Batch = 64
	return recipe
}
