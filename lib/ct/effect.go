package ct

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat/distuv"
)

// An Effect is one query's P(y|do(x)), by class, with its Monte Carlo error. The error is that of the
// draws of r and x', for the trained networks and the bank as they are.
// With a single draw of r or of x' it is unknown, and given as +Inf.
type Effect struct {
	P, StdErr []float64
	freedom   []float64
}

// Interval returns a 95% interval for a class's probability.
func (e Effect) Interval(class int) (low, high float64) {
	reach := e.StdErr[class] * distuv.StudentsT{Sigma: 1, Nu: e.freedom[class]}.Quantile(0.975)
	return max(e.P[class]-reach, 0), min(e.P[class]+reach, 1)
}

// pairSums summarise, for each class, the table of terms with a row for each draw of r and a column for each of x'.
type pairSums struct {
	ni, nj                 float64
	rows                   [][]float64 // [class][row]
	columnSquares, squares []float64
}

func newPairSums(classes, ni, nj int) *pairSums {
	return &pairSums{float64(ni), float64(nj), slices.Collect(slices.Chunk(make([]float64, classes*ni), ni)), make([]float64, classes), make([]float64, classes)}
}

func (s *pairSums) takeColumns(b *block) {
	for y := range b.columns {
		var even, odd float64 // Two sums, so that neither waits for the other.
		for j, column := 0, &b.columns[y]; j < blockWidth; j += 2 {
			even, odd = even+float64(column[j])*float64(column[j]), odd+float64(column[j+1])*float64(column[j+1])
		}
		s.columnSquares[y] += even + odd
	}
	clear(b.columns)
}

func (s *pairSums) takeRows(b *block) {
	take := func(sums *lanes) (total float64) {
		for _, sum := range sums {
			total += float64(sum)
		}
		*sums = lanes{}
		return total
	}
	for y, rows := range s.rows {
		s.squares[y] += take(&b.squares[y])
		for i := range rows {
			rows[i] += take(&b.rows[i][y])
		}
	}
}

func (s *pairSums) means() []float64 {
	means := make([]float64, len(s.rows))
	for y, rows := range s.rows {
		means[y] = floats.Sum(rows) / (s.ni * s.nj)
	}
	return means
}

// effect is a two-way analysis of variance. The rows share their draws of x', so the terms are not
// independent: the mean's variance is (R + X − E) / (Ni·Nj), from the mean squares between rows, between
// columns, and of what is left. Its degrees of freedom are Satterthwaite's.
func (s *pairSums) effect() Effect {
	effect := Effect{P: s.means()}
	for y, p := range effect.P {
		stdErr, freedom := math.Inf(1), 1.0
		if min(s.ni, s.nj) >= 2 {
			overall := p * p * s.ni * s.nj
			betweenRows, betweenColumns := floats.Dot(s.rows[y], s.rows[y])/s.nj-overall, s.columnSquares[y]/s.ni-overall
			r, x := max(betweenRows, 0)/(s.ni-1), max(betweenColumns, 0)/(s.nj-1)
			e := max(s.squares[y]-overall-betweenRows-betweenColumns, 0) / ((s.ni - 1) * (s.nj - 1))
			total := max(r+x-e, r, x) // No component of the variance is negative, though its estimate can be.
			if stdErr = math.Sqrt(total / (s.ni * s.nj)); total > 0 {
				freedom = max(1, total*total/(r*r/(s.ni-1)+x*x/(s.nj-1)+e*e/((s.ni-1)*(s.nj-1))))
			}
		}
		effect.StdErr, effect.freedom = append(effect.StdErr, stdErr), append(effect.freedom, freedom)
	}
	return effect
}
