package dist

import "github.com/gomlx/gomlx/core/graph"

// A Label is a distribution over each example's label.
type Label interface {
	// LogProb maps [n] labels to [n].
	LogProb(y *graph.Node) *graph.Node
	// Prediction is [n, classes] probabilities, or the [n, 1] mean of a continuous label.
	Prediction() *graph.Node
}

// Categorical is a distribution over classes, given by [n, classes] logits.
type Categorical struct{ Logits *graph.Node }

// LogProb takes integer labels. Its negative mean is the cross-entropy.
func (p Categorical) LogProb(y *graph.Node) *graph.Node {
	chosen := graph.StopGradient(graph.OneHot(y, dim(p.Logits), p.Logits.DType()))
	return graph.ReduceSum(graph.Mul(chosen, graph.LogSoftmax(p.Logits)), 1)
}

// Prediction implements Label.
func (p Categorical) Prediction() *graph.Node { return graph.Softmax(p.Logits) }

// Continuous is a Gaussian over a numeric label. Mean is [n, 1] and Std a scalar.
type Continuous struct{ Mean, Std *graph.Node }

// LogProb implements Label.
func (p Continuous) LogProb(y *graph.Node) *graph.Node {
	return Normal(p).LogProb(graph.ExpandAxes(y, 1))
}

// Prediction implements Label.
func (p Continuous) Prediction() *graph.Node { return p.Mean }
