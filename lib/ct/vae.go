package ct

import (
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// vae is the paper's representation for Colored MNIST: a dense VAE with one hidden layer each way.
type vae struct{ RepresentationSettings }

func (v vae) Encode(s *nets.Scope, x *graph.Node, _ datasets.Spec) dist.Normal {
	return gaussianEncoder(s, v.view(x), v.RepHidden, v.Latent)
}

func (v vae) Stages(datasets.Spec) []trainer.Stage {
	return v.stage(func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		x := v.view(b.X)
		q := gaussianEncoder(s, x, v.RepHidden, v.Latent)
		decoded := twoLayers(s.In("decoder"), q.Sample(s, x.Shape().Dim(0)), v.RepHidden, x.Shape().Dim(1))
		if v.Likelihood == "gaussian" {
			return trainer.VAETerms(nets.HalfSquaredError(decoded, x), q, v.KLWeight)
		}
		// The authors' cross-entropy has targets down to −1, and no minimum. PyTorch's gradient fades below this logit.
		decoded = graph.MaxScalar(decoded, -27.6)
		return trainer.VAETerms(graph.ReduceSum(graph.Sub(graph.Softplus(decoded), graph.Mul(x, decoded)), 1), q, v.KLWeight)
	})
}

// view flattens the input, after shrinking it if it is an image.
func (v vae) view(x *graph.Node) *graph.Node {
	if v.Shrink > 1 && x.Rank() == 4 {
		dims := imageDims(x, v.Shrink)
		x = nets.Resample(x, nets.BoxFilter(x, dims[1], v.Shrink), nets.BoxFilter(x, dims[2], v.Shrink))
	}
	return nets.Flatten(x)
}

// patchVAE is not from the paper. One small VAE codes every 4×4 patch, and both its halves are also given w,
// the image's mean patch. The decoder gets colour from w for free, so the KL term drives colour out of r.
type patchVAE struct{ RepresentationSettings }

// patchesPerImage is how many of an image's patches one training step uses.
const patchesPerImage = 16

func (p patchVAE) Encode(s *nets.Scope, x *graph.Node, _ datasets.Spec) dist.Normal {
	patches := p.patches(x)
	q := p.encode(s, patches, graph.ReduceMean(patches, 1))
	n := x.Shape().Dim(0)
	return dist.Normal{Mean: graph.Reshape(q.Mean, n, -1), Std: graph.Reshape(q.Std, n, -1)}
}

func (p patchVAE) Stages(datasets.Spec) []trainer.Stage {
	return p.stage(func(s *nets.Scope, b trainer.Batch) []trainer.Term {
		all := p.patches(b.X)
		n, count, size := all.Shape().Dim(0), all.Shape().Dim(1), all.Shape().Dim(2)
		mean := graph.ReduceMean(all, 1)
		picks := graph.Add(graph.Floor(graph.MulScalar(s.Uniform(n, patchesPerImage), count)), graph.MulScalar(graph.Iota(s.Graph(), shapes.Make(dtypes.Float32, n, 1), 0), count))
		patches := graph.Gather(graph.Reshape(all, -1, size), graph.ExpandAxes(graph.ConvertDType(picks, dtypes.Int32), 2))
		q := p.encode(s, patches, mean)
		hidden := p.conditioned(s.In("decoder"), q.Sample(s, n*patchesPerImage), mean)
		return trainer.VAETerms(nets.HalfSquaredError(nets.Dense(s.In("decoder").In("output"), hidden, size), graph.Reshape(patches, -1, size)), q, p.KLWeight)
	})
}

func (p patchVAE) patches(x *graph.Node) *graph.Node {
	if p.Contrast {
		x = contrast(x)
	}
	return Patches(x)
}

func (p patchVAE) encode(s *nets.Scope, patches, mean *graph.Node) dist.Normal {
	return gaussianHead(s.In("encoder"), p.conditioned(s.In("encoder"), graph.Reshape(patches, -1, patches.Shape().Dim(2)), mean), p.Latent)
}

// conditioned is a hidden layer over [row, w] for each of an image's rows. w's part is computed once an image.
func (p patchVAE) conditioned(s *nets.Scope, rows, mean *graph.Node) *graph.Node {
	own := graph.Reshape(nets.Dense(s.In("patch"), rows, p.RepHidden), mean.Shape().Dim(0), -1, p.RepHidden)
	return nets.ReLU(graph.Reshape(graph.Add(own, graph.ExpandAxes(nets.Dense(s.In("mean"), mean, p.RepHidden), 1)), -1, p.RepHidden))
}

// contrast is each pixel's distance from the image's mean colour, over the root mean square of those distances.
// For one ink on one background, it does not depend on either colour.
func contrast(x *graph.Node) *graph.Node {
	dims := imageDims(x, 1)
	planes := graph.Transpose(graph.Reshape(x, dims[0], -1, dims[3]), 1, 2)
	squares := graph.ReduceSum(graph.Square(graph.Sub(planes, graph.ReduceAndKeep(planes, graph.ReduceMean, 2))), 1)
	scaled := graph.Div(squares, graph.AddScalar(graph.ReduceAndKeep(squares, graph.ReduceMean, 1), 1e-8))
	return graph.Reshape(graph.Sqrt(scaled), dims[0], dims[1], dims[2], 1)
}

func gaussianEncoder(s *nets.Scope, x *graph.Node, hidden, latent int) dist.Normal {
	s = s.In("encoder")
	return gaussianHead(s, hiddenLayer(s, x, hidden), latent)
}

func gaussianHead(s *nets.Scope, features *graph.Node, latent int) dist.Normal {
	logVariance := nets.Dense(s.In("log_variance"), features, latent)
	return dist.Normal{Mean: nets.Dense(s.In("mean_r"), features, latent), Std: graph.Exp(graph.MulScalar(logVariance, 0.5))}
}

func twoLayers(s *nets.Scope, x *graph.Node, hidden, outputs int) *graph.Node {
	return nets.Dense(s.In("output"), hiddenLayer(s, x, hidden), outputs)
}

// hiddenLayer with no units is left out.
func hiddenLayer(s *nets.Scope, x *graph.Node, units int) *graph.Node {
	if units == 0 {
		return x
	}
	return nets.ReLU(nets.Dense(s.In("hidden"), x, units))
}
