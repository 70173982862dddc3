package ct

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/seeded"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

const projectedBank = "readout/bank"

// A Model is the estimator's parts within one graph.
type Model struct {
	Settings Settings
	Spec     datasets.Spec
	scope    *nets.Scope
}

// Model puts the parts in a scope's graph.
func (c Settings) Model(s *nets.Scope, spec datasets.Spec) *Model { return &Model{c, spec, s} }

// Represent returns P(R|X). The read-out's training does not change it.
func (m *Model) Represent(x *graph.Node) dist.Normal {
	r := m.Settings.representation().Encode(m.scope.In("representation").Frozen(), x, m.Spec)
	if r.Mean == nil || r.Mean.Rank() != 2 || r.Mean.Shape().Dim(0) != x.Shape().Dim(0) {
		panic(fmt.Errorf("the representation must be [n, d] for n inputs, but it is %v", r.Mean))
	}
	noise := graph.Scalar(x.Graph(), x.DType(), m.Settings.RNoise)
	if r.Std == nil {
		r.Std = noise
	} else if m.Settings.RNoise > 0 {
		r.Std = graph.Sqrt(graph.Add(graph.Square(r.Std), graph.Square(noise)))
	}
	return r
}

// Bag returns f(x'): all that the read-out sees of x'. On a task with patches, it takes those.
func (m *Model) Bag(x *graph.Node) *graph.Node {
	if m.Spec.Patches == nil {
		x = nets.Standardise(x, m.Spec)
	}
	return nets.Flatten(m.Settings.bag()(m.scope.In("bag"), x))
}

// Bank holds f(x') for a random sample of the training inputs, as [bank, features]. It stands for P(x').
// like is any result of Bag.
func (m *Model) Bank(like *graph.Node) *nets.Variable {
	return m.scope.State("bank", nets.Constant(0), m.Settings.bankSize(m.Spec), like.Shape().Dim(1))
}

// fillBank keeps f(x'), and the read-out's B f(x') + b, for a batch of the bank's size.
func (m *Model) fillBank(b trainer.Batch) {
	bag := m.Bag(b.Partner)
	m.Bank(bag).Set(bag)
	m.projectedBank().Set(m.fromBag(bag))
}

func (m *Model) projectedBank() *nets.Variable {
	return m.scope.State(projectedBank, nets.Constant(0), m.Settings.bankSize(m.Spec), m.Settings.Hidden)
}

// Label is the read-out P(Y|R, X') for rows of r and of f(x'). bag is nil for the control, which has no x'.
func (m *Model) Label(r, bag *graph.Node) dist.Categorical {
	hidden := m.fromR(r)
	if bag != nil {
		hidden = graph.Add(hidden, m.fromBag(bag))
	}
	return m.fromHidden(hidden)
}

func (m *Model) fromHidden(hidden *graph.Node) dist.Categorical {
	return dist.Categorical{Logits: nets.Dense(m.output(), nets.ReLU(hidden), len(m.Spec.Classes))}
}

func (m *Model) whitening(d int) (mean, transform *nets.Variable) {
	s := m.scope.In("whitening")
	return s.State("mean", nets.Constant(0), 1, d), s.State("transform", nets.Constant(0), d, d)
}

func (m *Model) fitWhitening(b trainer.Batch) {
	x := b.X
	r := graph.ConvertDType(m.Represent(x).Sample(m.scope, x.Shape().Dim(0)), dtypes.Float64)
	n, d := r.Shape().Dim(0), r.Shape().Dim(1)
	centre := graph.ReduceAndKeep(r, graph.ReduceMean, 0)
	r = graph.Sub(r, centre)
	// The ridge keeps a direction in which r barely varies from being blown up.
	ridge := graph.DiagonalWithValue(graph.AddScalar(graph.MulScalar(graph.ReduceAllMean(graph.Square(r)), 1e-3), 1e-12), d)
	covariance := graph.Add(graph.DivScalar(graph.DotGeneral(r, []int{0}, nil, r, []int{0}, nil), n), ridge)
	mean, transform := m.whitening(d)
	mean.Set(graph.ConvertDType(centre, x.DType()))
	transform.Set(graph.ConvertDType(dist.InvertLower(dist.Cholesky(covariance)), x.DType()))
}

func (m *Model) fromR(r *graph.Node) *graph.Node {
	if m.Settings.Whiten {
		mean, transform := m.whitening(r.Shape().Dim(1))
		r = graph.DotGeneral(graph.Sub(r, mean.Value()), []int{1}, nil, transform.Value(), []int{1}, nil)
	}
	return nets.Dense(m.scope.In("readout").In("r"), r, m.Settings.Hidden)
}

func (m *Model) fromBag(bag *graph.Node) *graph.Node {
	return nets.Dense(m.scope.In("readout").In("bag"), bag, m.Settings.Hidden)
}

func (m *Model) output() *nets.Scope { return m.scope.In("readout").In("output") }

// DrawR draws r Ni times for each input, as [n·Ni, d], with an input's draws together.
// All inputs get the same noise, so that none depends on its batch.
func (m *Model) DrawR(x *graph.Node) *graph.Node { return m.drawFrom(m.Represent(x)) }

func (m *Model) drawFrom(r dist.Normal) *graph.Node {
	n, d := r.Mean.Shape().Dim(0), r.Mean.Shape().Dim(1)
	std := graph.ExpandAxes(graph.BroadcastToDims(r.Std, n, d), 1)
	return graph.Reshape(graph.Add(graph.ExpandAxes(r.Mean, 1), graph.Mul(std, m.scope.Normal(1, m.Settings.Ni, d))), -1, d)
}

// FromR is the part of Algorithm 2 that is graph code: A r for each of DrawR's draws, as [n, Ni·hidden].
func (m *Model) FromR(x *graph.Node) *graph.Node {
	n := x.Shape().Dim(0)
	r := m.Represent(x)
	if !r.Std.IsScalar() {
		return graph.Reshape(m.fromR(m.drawFrom(r)), n, -1)
	}
	// The layer is affine and all inputs share their noise, so each goes through it once and not Ni times.
	d := r.Mean.Shape().Dim(1)
	noise := graph.Mul(r.Std, m.scope.Normal(m.Settings.Ni, d))
	offsets := graph.Sub(m.fromR(noise), m.fromR(graph.BroadcastToDims(graph.ZerosLike(r.Std), 1, d)))
	return graph.Reshape(graph.Add(graph.ExpandAxes(m.fromR(r.Mean), 1), graph.ExpandAxes(offsets, 0)), n, -1)
}

// Intervened is P(y|do(x)) as graph code, which has a gradient: at r's mean, over the first Nj of the bank.
func (m *Model) Intervened(x *graph.Node) *graph.Node {
	bank := m.projectedBank().Value()
	bank = graph.SliceAxis(bank, 0, graph.AxisRangeFromStart(min(m.Settings.Nj, bank.Shape().Dim(0))))
	hidden := graph.Add(graph.ExpandAxes(m.fromR(m.Represent(x).Mean), 1), graph.ExpandAxes(bank, 0))
	p := m.fromHidden(graph.Reshape(hidden, -1, m.Settings.Hidden)).Prediction()
	return graph.ReduceMean(graph.Reshape(p, x.Shape().Dim(0), -1, len(m.Spec.Classes)), 1)
}

// FromBagAlone is the read-out's prediction from an x' and no r, against that from the bank's mean x'.
func (m *Model) FromBagAlone(x *graph.Node) *graph.Node {
	typical := m.fromHidden(graph.ReduceAndKeep(m.projectedBank().Value(), graph.ReduceMean, 0))
	return graph.Softmax(graph.Sub(m.fromHidden(m.fromBag(m.Bag(x))).Logits, typical.Logits))
}

// predictWithoutX is the control's Σ_r P(r|x) P(y|r).
func (m *Model) predictWithoutX(x *graph.Node) *graph.Node {
	p := m.Label(m.DrawR(x), nil).Prediction()
	return graph.ReduceMean(graph.Reshape(p, -1, m.Settings.Ni, len(m.Spec.Classes)), 1)
}

// Trained returns the Estimator of trained weights.
func Trained(weights nets.Weights) (*Estimator, error) {
	return NewEstimator(weights[projectedBank].Rows(), weights["readout/output/weights"].Rows(), weights["readout/output/bias"].Data)
}

// Query turns an input and its row of FromR into an Estimator's arguments. The draws of x' follow from
// the input's own values, so queries get different ones, and a query the same in any batch.
func (c Settings) Query(x, fromR []float32) (draws [][]float32, nj int, rng *rand.Rand) {
	return slices.Collect(slices.Chunk(fromR, c.Hidden)), c.Nj, seeded.Stream(0, digest.Of(x))
}

// finish is the rest of Algorithm 2.
func (c Settings) finish() *nets.Finish {
	return &nets.Finish{Identity: fmt.Sprint("do(X) 1 ", c.Nj, c.Combine), Start: func(weights nets.Weights) (nets.RowFunc, error) {
		estimator, err := Trained(weights)
		return func(x, fromR []float32) ([]float32, error) {
			var effect Effect
			var err error
			if c.Combine == "logits" {
				effect.P, err = estimator.LogitAverage(c.Query(x, fromR))
			} else {
				effect, err = estimator.Effect(c.Query(x, fromR))
			}
			p := make([]float32, len(effect.P))
			for y, value := range effect.P {
				p[y] = float32(value)
			}
			return p, err
		}, err
	}}
}
