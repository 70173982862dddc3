package baseline_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/baseline"
	"github.com/causalnb/causalnb/lib/device"
)

// Each loss is held to loops over plain numbers, in float64, on every backend.

type matrix = [][]float64

func random(seed uint64, rows, columns int) matrix {
	return slices.Collect(slices.Chunk(Flat(RandomMatrix(rand.New(rand.NewPCG(seed, 1)), rows, columns)), columns))
}

func dense(m matrix) *mat.Dense { return mat.NewDense(len(m), len(m[0]), slices.Concat(m...)) }

func softmax(logits []float64) []float64 {
	p, total := make([]float64, len(logits)), floats.LogSumExp(logits)
	for i, logit := range logits {
		p[i] = math.Exp(logit - total)
	}
	return p
}

func cycle(n, period int) []int32 {
	values := make([]int32, n)
	for i := range values {
		values[i] = int32(i % period)
	}
	return values
}

func agree(t *testing.T, code func(g *graph.Graph) []*graph.Node, want ...[]float64) {
	t.Helper()
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		for i, got := range Compute(backend, code) {
			Close(t, "result", got, want[i], 1e-6)
		}
	})
}

func one(value float64) []float64 { return []float64{value} }

func nodes(all ...*graph.Node) []*graph.Node { return all }

func TestReverse(t *testing.T) {
	factor := -0.1 * (2/(1+math.Exp(-700.0/1000)) - 1)
	agree(t, func(g *graph.Graph) []*graph.Node {
		x := graph.Const(g, []float64{1, -2})
		y := baseline.Reverse(x, graph.Const(g, 700.0), 0.1)
		return nodes(y, autodiff.Gradient(graph.ReduceAllSum(graph.Square(y)), x)[0])
	}, []float64{1, -2}, []float64{2 * factor, -4 * factor})
}

func TestDomainLossOfDANNAndCDAN(t *testing.T) {
	logits, h, verdicts := random(1, 6, 3), random(2, 6, 2), random(3, 1, 6)[0]
	var joint, weights, losses []float64
	for i, row := range logits {
		p := softmax(row)
		for _, share := range p {
			joint = append(joint, share*h[i][0], share*h[i][1])
		}
		saysSource := 1 / (1 + math.Exp(-verdicts[i]))
		if i >= 3 {
			saysSource = 1 - saysSource
		}
		weights, losses = append(weights, 1+math.Exp(-stat.Entropy(p))), append(losses, -math.Log(saysSource))
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		logits, verdicts := graph.Const(g, logits), graph.Const(g, verdicts)
		return nodes(baseline.Multilinear(logits, graph.Const(g, h)), baseline.DomainLoss(verdicts, nil), baseline.DomainLoss(verdicts, baseline.Certainty(logits)))
	}, joint, one(stat.Mean(losses, nil)), one(stat.Mean(losses, weights)))
}

func TestMMD(t *testing.T) {
	const n = 5
	source, target := random(1, n, 3), random(2, n, 3)
	all := slices.Concat(source, target)
	square := func(a, b []float64) float64 { return math.Pow(floats.Distance(a, b, 2), 2) }
	var scale, want float64
	for _, a := range all {
		for _, b := range all {
			scale += square(a, b) / (4 * n * n)
		}
	}
	kernel := func(a, b []float64) (sum float64) {
		for _, alpha := range []float64{0.125, 0.25, 0.5, 1, 2} {
			sum += math.Exp(-square(a, b) / (2 * alpha * scale))
		}
		return sum
	}
	for i := range n {
		for j := range n {
			if want -= 2 * kernel(source[i], target[j]) / (n * n); i != j {
				want += (kernel(source[i], source[j]) + kernel(target[i], target[j])) / (n * (n - 1))
			}
		}
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		return nodes(baseline.MMD(graph.Const(g, source), graph.Const(g, target)))
	}, one(want))
}

func TestMomentGap(t *testing.T) {
	h, domain := random(1, 14, 4), cycle(14, 3)
	var byDomain [3]matrix
	for i, row := range h {
		byDomain[domain[i]] = append(byDomain[domain[i]], row)
	}
	var want float64
	for _, pair := range [][2]int{{0, 1}, {0, 2}, {1, 2}} {
		a, b := dense(byDomain[pair[0]]), dense(byDomain[pair[1]])
		column := func(m *mat.Dense, j int) []float64 { return mat.Col(nil, j, m) }
		for i := range 4 {
			want += math.Pow(stat.Mean(column(a, i), nil)-stat.Mean(column(b, i), nil), 2) / (4 * 3)
			for j := range 4 {
				want += math.Pow(stat.Covariance(column(a, i), column(a, j), nil)-stat.Covariance(column(b, i), column(b, j), nil), 2) / (16 * 3)
			}
		}
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		return nodes(baseline.MomentGap(graph.Const(g, h), graph.Const(g, domain), 3))
	}, one(want))
}

func TestDisparity(t *testing.T) {
	main, second := random(1, 8, 3), random(2, 8, 3)
	said := func(i int) float64 { return softmax(second[i])[floats.MaxIdx(main[i])] }
	var want []float64
	for i := range 4 {
		want = append(want, -4*math.Log(said(i))-math.Log(1-said(4+i)))
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		return nodes(baseline.Disparity(graph.Const(g, main), graph.Const(g, second), 4))
	}, want)
}

func TestNuclearNormAndItsGradient(t *testing.T) {
	Property(t, func(t *rapid.T) {
		p := random(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(1, 12).Draw(t, "rows"), rapid.IntRange(2, 6).Draw(t, "classes"))
		for i, row := range p {
			p[i] = softmax(row)
		}
		var svd mat.SVD
		var u, v, polar mat.Dense
		svd.Factorize(dense(p), mat.SVDThin)
		svd.UTo(&u)
		svd.VTo(&v)
		polar.Mul(&u, v.T())
		got := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
			p := graph.Const(g, p)
			return nodes(baseline.NuclearNorm(p), autodiff.Gradient(baseline.NuclearNorm(p), p)[0])
		})
		if Close(t, "norm", got[0], one(floats.Sum(svd.Values(nil))), 1e-4); floats.Min(svd.Values(nil)) > 1e-3 {
			Close(t, "gradient", got[1], Flat(&polar), 1e-5)
		}
	})
}

func TestBalancingWeights(t *testing.T) {
	const n, d = 10, 4
	h := random(1, n, d)
	for _, row := range h {
		row[d-1] = 0.9 // Every row is treated, so this treatment does not count.
	}
	objective := func(w []float64) float64 {
		total := 1e-4 * floats.Dot(w, w)
		for treatment := range d - 1 {
			var sums [2][d]float64
			var mass [2]float64
			for i, row := range h {
				side := map[bool]int{true: 1}[row[treatment] > 0.5]
				mass[side] += w[i]
				floats.AddScaled(sums[side][:], w[i], row)
			}
			for other := range d {
				if other != treatment {
					total += math.Pow(sums[0][other]/mass[0]-sums[1][other]/mass[1], 2)
				}
			}
		}
		return total
	}
	w := slices.Repeat(one(1.0/n), n)
	before := objective(w)
	for range 4 {
		slope := fd.Gradient(nil, objective, w, &fd.Settings{Formula: fd.Central})
		for i := range w {
			w[i] = max(0, w[i]-1e-3*(slope[i]-stat.Mean(slope, nil)))
		}
		floats.Scale(1/floats.Sum(w), w)
	}
	if !(objective(w) < before) {
		t.Errorf("the imbalance went from %v to %v", before, objective(w))
	}
	agree(t, func(g *graph.Graph) []*graph.Node { return nodes(baseline.CNBB().Weights(graph.Const(g, h))) }, w)
}

// The penalty is defined by the slope of the cross-entropy in a scale on the logits, taken here by finite differences.
func TestInvariancePenalty(t *testing.T) {
	logits, y, environment := random(1, 14, 4), cycle(14, 4), cycle(15, 3)[1:]
	var want float64
	for e := range int32(3) {
		product := 1.0
		for half := range 2 {
			product *= fd.Derivative(func(scale float64) float64 {
				var losses []float64
				for i, row := range logits {
					if environment[i] == e && i/3%2 == half {
						losses = append(losses, -math.Log(softmax(floats.ScaleTo(make([]float64, 4), scale, row))[y[i]]))
					}
				}
				return stat.Mean(losses, nil)
			}, 1, &fd.Settings{Formula: fd.Central})
		}
		want += product / 3
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		return nodes(baseline.InvariancePenalty(graph.Const(g, logits), graph.Const(g, y), graph.Const(g, environment), 3))
	}, one(want))
}

func TestChallenge(t *testing.T) {
	h, weights, y := random(1, 9, 6), random(2, 3, 6), cycle(9, 3)
	top := func(values []float64, count int) []int {
		order := make([]int, len(values))
		floats.Argsort(slices.Clone(values), order)
		return order[len(values)-count:]
	}
	truth := func(row []float64, y int32) float64 {
		return softmax([]float64{floats.Dot(weights[0], row), floats.Dot(weights[1], row), floats.Dot(weights[2], row)})[y]
	}
	muted, falls := make(matrix, 9), make([]float64, 9)
	for i, row := range h {
		muted[i] = slices.Clone(row)
		for _, j := range top(weights[y[i]], 2) {
			muted[i][j] = 0
		}
		falls[i] = truth(row, y[i]) - truth(muted[i], y[i])
	}
	want := slices.Clone(h)
	for _, i := range top(falls, 3) {
		want[i] = muted[i]
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		head := func(h *graph.Node) *graph.Node { return graph.MatMul(h, Const(g, dense(weights).T())) }
		return nodes(baseline.RSC().Challenge(graph.Const(g, h), graph.Const(g, y), head))
	}, slices.Concat(want...))
}

func TestRobustLoss(t *testing.T) {
	losses, group, q := []float64{1, 3, 0.5, 2}, []int32{0, 0, 1, 1}, []float64{0.2, 0.3, 0.4, 0.1}
	// Group 2 is not in the batch, and group 3 is not in training.
	next := []float64{0.2 * math.Exp(0.5*(2+2.0/10)), 0.3 * math.Exp(0.5*(1.25+2.0/2)), 0.4 * math.Exp(0.5*2.0/3), 0}
	floats.Scale(1/floats.Sum(next), next)
	method := baseline.GroupDRO(func(c *baseline.GroupDROSettings) { c.GroupRate, c.Adjustment = 0.5, 2 })
	agree(t, func(g *graph.Graph) []*graph.Node {
		losses := graph.Const(g, losses)
		loss, logQ := method.Robust(losses, graph.Const(g, group), graph.Log(graph.Const(g, q)), []int{100, 4, 9, 0})
		return nodes(loss, graph.Exp(logQ), autodiff.Gradient(loss, losses)[0])
	}, one(2*next[0]+1.25*next[1]), next, []float64{next[0] / 2, next[0] / 2, next[1] / 2, next[1] / 2})
}

func TestRefitTerms(t *testing.T) {
	h, y, weights, bias := random(1, 6, 4), cycle(6, 3), []matrix{random(2, 4, 3), random(3, 4, 3)}, []matrix{random(4, 1, 3), random(5, 1, 3)}
	var losses []float64
	for i, row := range h {
		logits := slices.Clone(bias[i/3][0])
		for j, value := range row {
			floats.AddScaled(logits, value, weights[i/3][j])
		}
		losses = append(losses, -math.Log(softmax(logits)[y[i]]))
	}
	agree(t, func(g *graph.Graph) []*graph.Node {
		terms := baseline.RefitTerms(graph.Const(g, h), graph.Const(g, y), graph.Const(g, weights), graph.Const(g, bias), 1)
		return nodes(terms[0].Value, terms[1].Value)
	}, losses, []float64{floats.Norm(slices.Concat(weights[0]...), 1), floats.Norm(slices.Concat(weights[1]...), 1)})
}

func TestInterventionsCoverTheGridUnderEveryLabel(t *testing.T) {
	const n = 9000
	method := baseline.GenInt(func(c *baseline.GenIntSettings) { c.Latent, c.Grid, c.Reach = 1, 3, 2 })
	drawn := Compute(device.Host(), func(g *graph.Graph) []*graph.Node {
		z, y := method.Interventions(Noise{Graph: g, Rand: rand.New(rand.NewPCG(1, 1))}, n, 2)
		return nodes(z, graph.ConvertDType(y, z.DType()))
	})
	shares := map[[2]float64]float64{}
	for i, z := range drawn[0] {
		shares[[2]float64{z, drawn[1][i]}] += 1.0 / n
	}
	for _, z := range []float64{-2, 0, 2} {
		Close(t, "share", []float64{shares[[2]float64{z, 0}], shares[[2]float64{z, 1}]}, []float64{1.0 / 6, 1.0 / 6}, 0.015)
	}
}
