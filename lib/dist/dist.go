// Package dist holds the distributions of a causal semantic generative model, as GoMLX graph code.
//
// Examples are rows: a sample is [n, d] and its log-density is [n]. Everything works in float32 and
// float64 and can be differentiated. Like all graph code, it panics on a wrong shape.
package dist

import "github.com/gomlx/gomlx/core/graph"

// Noise is a source of random tensors, such as a *nets.Scope.
type Noise interface {
	// Normal draws standard normal values.
	Normal(dims ...int) *graph.Node
	// Uniform draws values from [0, 1).
	Uniform(dims ...int) *graph.Node
}

// A Density is a distribution over vectors.
type Density interface {
	// LogProb maps [n, d] to [n].
	LogProb(x *graph.Node) *graph.Node
	// Sample returns [n, d].
	Sample(noise Noise, n int) *graph.Node
}

// Latent is z = (s, v): the semantic factor S, which causes the label, and the variation factor V.
// V is nil in a model that has none.
type Latent struct{ S, V *graph.Node }

// Joined returns [S, V] as one matrix.
func (z Latent) Joined() *graph.Node {
	if z.V == nil {
		return z.S
	}
	return graph.Concatenate([]*graph.Node{z.S, z.V}, 1)
}

// SplitLatent undoes Joined: the first dimS columns are S.
func SplitLatent(joined *graph.Node, dimS int) Latent {
	if dim(joined) == dimS {
		return Latent{S: joined}
	}
	return Latent{graph.SliceAxis(joined, 1, graph.AxisRangeFromStart(dimS)), graph.SliceAxis(joined, 1, graph.AxisRangeToEnd(dimS))}
}

// A Prior is a distribution p(s, v), the one part of the model that differs between domains.
type Prior interface {
	// LogProb returns log p(s, v) for each row.
	LogProb(z Latent) *graph.Node
	// Sample draws n rows.
	Sample(noise Noise, n int) Latent
	// Marginals returns p(s) and p(v). The second is nil in a model with no v.
	Marginals() (s, v Density)
}

// Independent returns p(s) p(v): the same marginals with their link cut.
func Independent(p Prior) Prior {
	s, v := p.Marginals()
	return Product{s, v}
}

// Product is the prior in which s and v are independent. V may be nil.
type Product struct{ S, V Density }

// LogProb implements Prior.
func (p Product) LogProb(z Latent) *graph.Node {
	if p.V == nil {
		return p.S.LogProb(z.S)
	}
	return graph.Add(p.S.LogProb(z.S), p.V.LogProb(z.V))
}

// Sample implements Prior.
func (p Product) Sample(noise Noise, n int) Latent {
	z := Latent{S: p.S.Sample(noise, n)}
	if p.V != nil {
		z.V = p.V.Sample(noise, n)
	}
	return z
}

// Marginals implements Prior.
func (p Product) Marginals() (s, v Density) { return p.S, p.V }

// LogSumExp is log Σ exp(x) along an axis, without overflow.
func LogSumExp(x *graph.Node, axis int) *graph.Node {
	peak := graph.StopGradient(graph.ReduceAndKeep(x, graph.ReduceMax, axis))
	return graph.Add(graph.Squeeze(peak, axis), graph.Log(graph.ReduceSum(graph.Exp(graph.Sub(x, peak)), axis)))
}

// Tile stacks copies of a matrix or vector until it has n rows: all rows, then all rows again.
func Tile(x *graph.Node, n int) *graph.Node {
	if rows(x) == n {
		return x
	}
	return graph.Reshape(graph.BroadcastPrefix(x, n/rows(x)), append([]int{n}, x.Shape().Dimensions[1:]...)...)
}
