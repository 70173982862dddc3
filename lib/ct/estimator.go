package ct

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
)

// flushEvery is how many blocks are summed in float32 before the sums move to float64.
const flushEvery = 32

// An Estimator is Algorithm 2 for a read-out with one hidden layer:
//
//	P(y|r, x') = softmax(C·relu(A r + B f(x') + b) + c)
//
// The first layer is taken already split, so that A r is computed once for each draw of r, and B f(x') once
// for each bank image. The pairs are summed on the host in blocks that fit the cache, so memory does not
// depend on Nj. An Estimator may be used from several goroutines.
type Estimator struct {
	kernel
	fromBank, weights [][]float32
	bias              []float32
	grouped           []group // The weights as the kernel reads them: by group of classes, then by hidden unit.
}

// NewEstimator takes B f(x') + b as [bank][hidden], C as [classes][hidden], and c.
func NewEstimator(fromBank, weights [][]float32, bias []float32) (*Estimator, error) {
	switch {
	case len(fromBank) == 0:
		return nil, errors.New("the bank of x' is empty")
	case len(weights) < 2 || len(bias) != len(weights):
		return nil, fmt.Errorf("the read-out needs weights and a bias for each of at least 2 classes, and has %d and %d", len(weights), len(bias))
	}
	e := &Estimator{kernel: fastestKernel(), fromBank: fromBank, weights: weights, bias: bias}
	if err := errors.Join(e.checkWidth("the bank", fromBank), e.checkWidth("the weights", weights)); err != nil {
		return nil, err
	}
	e.grouped = make([]group, (len(weights)+groupSize-1)/groupSize*e.hidden())
	for y, row := range weights {
		for h, weight := range row {
			e.grouped[y/groupSize*e.hidden()+h][y%groupSize] = weight
		}
	}
	return e, nil
}

func (e *Estimator) hidden() int { return len(e.weights[0]) }

func (e *Estimator) checkWidth(what string, rows [][]float32) error {
	if i := slices.IndexFunc(rows, func(row []float32) bool { return len(row) != e.hidden() || len(row) == 0 }); i >= 0 {
		return fmt.Errorf("row %d of %s has %d values, but the hidden layer has %d", i, what, len(rows[i]), e.hidden())
	}
	return nil
}

// Effect estimates P(y|do(x)) for one query, by averaging probabilities over every pair of a draw of r and
// a draw of x'. fromR is A r for each draw of r. The nj draws of x' are rng.IntN of the bank's size, in order.
func (e *Estimator) Effect(fromR [][]float32, nj int, rng *rand.Rand) (Effect, error) {
	sums, err := e.sum(fromR, nj, rng, true)
	if err != nil {
		return Effect{}, err
	}
	return sums.effect(), nil
}

// LogitAverage is the softmax of the mean logits, which the authors' code uses in place of the formula.
func (e *Estimator) LogitAverage(fromR [][]float32, nj int, rng *rand.Rand) ([]float64, error) {
	sums, err := e.sum(fromR, nj, rng, false)
	if err != nil {
		return nil, err
	}
	p := sums.means()
	normaliser := floats.LogSumExp(p)
	for y, logit := range p {
		p[y] = math.Exp(logit - normaliser)
	}
	return p, nil
}

func (e *Estimator) sum(fromR [][]float32, nj int, rng *rand.Rand, normalise bool) (*pairSums, error) {
	if len(fromR) == 0 || nj < 1 {
		return nil, fmt.Errorf("the numbers of draws of r and x', Ni and Nj, must be at least 1, but they are %d and %d", len(fromR), nj)
	}
	if err := e.checkWidth("the draws of r", fromR); err != nil {
		return nil, err
	}
	classes, hidden := len(e.weights), e.hidden()
	negated, offsets := e.prepare(fromR)
	b := newBlock(hidden, classes, len(fromR))
	sums := newPairSums(classes, len(fromR), nj)
	for done := 0; done < nj; done += blockWidth {
		b.draw(e.fromBank, min(blockWidth, nj-done), rng)
		for i := range fromR {
			for g := range offsets[i] {
				e.project((*[groupSize]lanes)(b.terms[g*groupSize:]), b.hidden, negated[i], e.grouped[g*hidden:][:hidden], &offsets[i][g])
			}
			if normalise {
				e.softmax(b.terms[:classes])
			}
			e.accumulate(b.terms[:classes], &b.mask, b.rows[i], b.columns, b.squares)
		}
		sums.takeColumns(b)
		if done/blockWidth%flushEvery == flushEvery-1 || done+blockWidth >= nj {
			sums.takeRows(b)
		}
	}
	if total := floats.Sum(sums.squares); math.IsNaN(total) || math.IsInf(total, 0) {
		return nil, errors.New("the read-out's result is not finite: check r, the bank and the weights")
	}
	return sums, nil
}

// prepare uses relu(a + b) = max(−a, b) + a: it returns −a, and C a + c, for each draw a of A r.
func (e *Estimator) prepare(fromR [][]float32) (negated [][]float32, offsets [][]group) {
	for _, a := range fromR {
		minus, offset := make([]float32, len(a)), make([]group, len(e.grouped)/len(a))
		for h, value := range a {
			minus[h] = -value
		}
		for g := range offset {
			var o0, o1, o2, o3, o4 float32
			for h, w := range e.grouped[g*len(a):][:len(a)] {
				o0, o1, o2, o3, o4 = o0+w[0]*a[h], o1+w[1]*a[h], o2+w[2]*a[h], o3+w[3]*a[h], o4+w[4]*a[h]
			}
			offset[g] = group{o0, o1, o2, o3, o4}
		}
		for y, bias := range e.bias {
			offset[y/groupSize][y%groupSize] += bias
		}
		negated, offsets = append(negated, minus), append(offsets, offset)
	}
	return negated, offsets
}

// A block is the work space for blockWidth draws of x'.
type block struct {
	hidden []lanes // B f(x') + b, by hidden unit
	mask   lanes   // 0 for the unused places of the last block
	terms  []lanes // logits or probabilities, by class
	// Sums of the terms by class: for each draw of r, over the draws of r, and of their squares.
	rows             [][]lanes
	columns, squares []lanes
}

func newBlock(hidden, classes, ni int) *block {
	return &block{
		hidden: make([]lanes, hidden), terms: make([]lanes, classes+groupSize),
		rows:    slices.Collect(slices.Chunk(make([]lanes, ni*classes), classes)),
		columns: make([]lanes, classes), squares: make([]lanes, classes),
	}
}

// draw transposes count random rows of the bank into the block, four at a time.
func (b *block) draw(bank [][]float32, count int, rng *rand.Rand) {
	hidden := b.hidden
	for first := 0; first < blockWidth; first += 4 {
		rows := [4][]float32{bank[0], bank[0], bank[0], bank[0]}
		for j := range rows {
			if b.mask[first+j] = 0; first+j < count {
				b.mask[first+j], rows[j] = 1, bank[rng.IntN(len(bank))]
			}
		}
		r0, r1, r2, r3 := rows[0][:len(hidden)], rows[1][:len(hidden)], rows[2][:len(hidden)], rows[3][:len(hidden)]
		for h := range hidden {
			out := hidden[h][first : first+4]
			out[0], out[1], out[2], out[3] = r0[h], r1[h], r2[h], r3[h]
		}
	}
}
