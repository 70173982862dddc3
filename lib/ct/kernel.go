package ct

import "math"

const (
	// blockWidth draws of x' and groupSize classes are worked on at once: ten AVX2 registers of sums.
	blockWidth, groupSize = 16, 5
	// leastLogit keeps a probability's square out of the denormal numbers, which are slow.
	leastLogit = -40
)

type (
	lanes [blockWidth]float32
	group [groupSize]float32
)

// A kernel is the estimator's inner loops. These define them; kernel_amd64.s does the same with AVX2.
type kernel struct {
	project    func(terms *[groupSize]lanes, hidden []lanes, negated []float32, weights []group, offset *group)
	softmax    func(terms []lanes)
	accumulate func(terms []lanes, mask *lanes, row, columns, squares []lanes)
}

var portable = kernel{project, softmax, accumulate}

// project writes one group's logits for each draw: offset + Σₕ weights[h] · max(negated[h], hidden[h]).
func project(terms *[groupSize]lanes, hidden []lanes, negated []float32, weights []group, offset *group) {
	for j := range blockWidth {
		t0, t1, t2, t3, t4 := offset[0], offset[1], offset[2], offset[3], offset[4]
		for h := range hidden {
			a, w := max(negated[h], hidden[h][j]), &weights[h]
			t0, t1, t2, t3, t4 = t0+w[0]*a, t1+w[1]*a, t2+w[2]*a, t3+w[3]*a, t4+w[4]*a
		}
		terms[0][j], terms[1][j], terms[2][j], terms[3][j], terms[4][j] = t0, t1, t2, t3, t4
	}
}

// softmax turns logits, by class, into probabilities.
func softmax(terms []lanes) {
	for j := range blockWidth {
		peak, total := terms[0][j], float32(0)
		for y := range terms {
			peak = max(peak, terms[y][j])
		}
		for y := range terms {
			terms[y][j] = float32(math.Exp(float64(max(terms[y][j]-peak, leastLogit))))
			total += terms[y][j]
		}
		for y := range terms {
			terms[y][j] /= total
		}
	}
}

// accumulate adds the masked terms to row and columns, and their squares to squares.
func accumulate(terms []lanes, mask *lanes, row, columns, squares []lanes) {
	for y := range terms {
		for j, term := range terms[y] {
			term *= mask[j]
			row[y][j] += term
			columns[y][j] += term
			squares[y][j] += term * term
		}
	}
}
