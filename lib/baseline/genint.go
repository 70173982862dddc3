package baseline

import (
	"errors"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// GenIntSettings is generative interventions (Mao et al., 2021). A VAE whose decoder also gets the label keeps
// what the label does not explain in a few latents. The classifier then trains only on decoded images,
// whose latents are drawn from a grid whatever their label.
type GenIntSettings struct {
	Settings
	// The VAE has Latent latents and one hidden layer of VAEHidden units each way. It trains for VAESteps
	// batches from the rate VAERate, with KLWeight on its KL term.
	Latent    int     `json:"latent"`
	VAEHidden int     `json:"vae_hidden"`
	VAESteps  int     `json:"vae_steps"`
	VAERate   float64 `json:"vae_lr"`
	KLWeight  float64 `json:"kl_weight"`
	// The grid has Grid points along each latent, from −Reach to Reach.
	Grid  int     `json:"grid"`
	Reach float64 `json:"reach"`
}

// GenInt needs classes.
func GenInt(options ...func(*GenIntSettings)) GenIntSettings {
	return configure(GenIntSettings{Settings: ERM(), Latent: 2, VAEHidden: 128, VAESteps: 1000, VAERate: 3e-3, KLWeight: 1, Grid: 20, Reach: 3}, options)
}

// Name implements trainer.Method.
func (GenIntSettings) Name() string { return "genint" }

// Search gives the ranges for random search.
func (c GenIntSettings) Search() []trainer.Range {
	return append(c.Recipe.Search(), trainer.Range{Setting: "kl_weight", Low: 0.03, High: 3}, trainer.Range{Setting: "reach", Low: 1, High: 10})
}

// Build implements trainer.Method.
func (c GenIntSettings) Build(spec datasets.Spec) (trainer.Model, error) {
	model, err := c.model(spec, trainer.Stage{}, func(net classifier, s *nets.Scope, _ trainer.Batch) []trainer.Term {
		z, y := c.Interventions(s, c.Batch, len(spec.Classes))
		x := graph.Reshape(nets.Unstandardise(c.decode(s.Frozen(), z, y, spec), spec), append([]int{c.Batch}, spec.Shape...)...)
		return []trainer.Term{net.labelLoss(s, net.features(s, x), y)}
	})
	recipe := trainer.Adam(c.VAERate, trainer.Steps(c.VAESteps))
	recipe.Batch = 64
	vae := trainer.Stage{Recipe: recipe, Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		encoder, x := s.In("vae/encoder"), nets.Standardise(nets.Flatten(b.X), spec)
		head := nets.LinearHead(encoder, "z", c.hidden(encoder, x, b.Y, spec), c.Latent)
		q := dist.Normal{Mean: head.Mean, Std: head.Std()}
		return trainer.VAETerms(nets.HalfSquaredError(c.decode(s, q.Sample(s, recipe.Batch), b.Y, spec), x), q, c.KLWeight)
	}}
	model.Stages = append([]trainer.Stage{vae}, model.Stages...)
	return model, errors.Join(err, needsClasses(spec), within("latent", c.Latent, 1, 1024), within("vae_hidden", c.VAEHidden, 1, 8192),
		within("vae_steps", c.VAESteps, 1, 1e9), within("vae_lr", c.VAERate, 1e-9, 1e3), checkWeight("kl_weight", c.KLWeight),
		within("grid", c.Grid, 2, 1e6), checkWeight("reach", c.Reach))
}

// Interventions draws n points of the grid and, independently of them, n labels.
func (c GenIntSettings) Interventions(noise dist.Noise, n, classes int) (z, y *graph.Node) {
	z = graph.SubScalar(graph.MulScalar(graph.Floor(graph.MulScalar(noise.Uniform(n, c.Latent), c.Grid)), 2*c.Reach/float64(c.Grid-1)), c.Reach)
	return z, graph.ConvertDType(graph.Floor(graph.MulScalar(graph.Squeeze(noise.Uniform(n, 1), 1), classes)), dtypes.Int32)
}

func (c GenIntSettings) decode(s *nets.Scope, z, y *graph.Node, spec datasets.Spec) *graph.Node {
	s = s.In("vae/decoder")
	return nets.Reconstruct(s.In("x"), c.hidden(s, z, y, spec), spec, false)
}

func (c GenIntSettings) hidden(s *nets.Scope, x, y *graph.Node, spec datasets.Spec) *graph.Node {
	return nets.ReLU(graph.Add(nets.Dense(s.In("hidden"), x, c.VAEHidden), nets.Dense(s.In("label"), oneHot(y, len(spec.Classes), x), c.VAEHidden)))
}
