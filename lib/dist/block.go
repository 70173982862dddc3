package dist

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/mat"
)

// Block is the CSG paper's prior: a Gaussian over (s, v) whose covariance is L Lᵀ, with
//
//	L = ⎡ Lss  0   ⎤
//	    ⎣ Mvs  Lvv ⎦
//
// Lss and Lvv are lower triangular with positive diagonals. Mvs links v to s.
type Block struct {
	s         Gaussian
	residual  Gaussian // N(meanV, Lvv Lvvᵀ): v without the part that s explains.
	mvs       *graph.Node
	marginalV func() Gaussian
}

// NewBlock builds the prior from graph nodes, which may be learned weights.
// The means are [ds] and [dv]; lss is [ds, ds], mvs [dv, ds] and lvv [dv, dv].
func NewBlock(meanS, meanV, lss, mvs, lvv *graph.Node) *Block {
	mvs.AssertDims(dim(meanV), dim(meanS))
	return &Block{NewGaussian(meanS, lss), NewGaussian(meanV, lvv), mvs, sync.OnceValue(func() Gaussian {
		return NewGaussian(meanV, Cholesky(graph.Add(mulTransposed(mvs, mvs), mulTransposed(lvv, lvv))))
	})}
}

// S is p(s) = N(meanS, Lss Lssᵀ).
func (p *Block) S() Gaussian { return p.s }

// V is p(v) = N(meanV, Mvs Mvsᵀ + Lvv Lvvᵀ).
func (p *Block) V() Gaussian { return p.marginalV() }

// VGivenS is p(v|s) = N(meanV + Mvs Lss⁻¹(s − meanS), Lvv Lvvᵀ), for each row of s.
func (p *Block) VGivenS(s *graph.Node) Gaussian {
	conditional := p.residual
	conditional.Mean = graph.Add(conditional.Mean, mulTransposed(p.s.Whiten(s), p.mvs))
	return conditional
}

// LogProb is log p(s) + log p(v|s).
func (p *Block) LogProb(z Latent) *graph.Node {
	return graph.Add(p.s.LogProb(z.S), p.VGivenS(z.S).LogProb(z.V))
}

// Sample draws s, and then v given s.
func (p *Block) Sample(noise Noise, n int) Latent {
	s := p.s.Sample(noise, n)
	return Latent{s, p.VGivenS(s).Sample(noise, n)}
}

// Marginals implements Prior.
func (p *Block) Marginals() (s, v Density) { return p.S(), p.V() }

// BlockValues are the numbers of a Block that is not learned.
type BlockValues struct {
	MeanS, MeanV  []float64
	Lss, Mvs, Lvv *mat.Dense
}

// Correlated is the paper's fixed prior. Each coordinate of s is N(mean, std²), and vᵢ follows sᵢ with
// correlation rho. Every vᵢ has conditional deviation std·√(1 − rho²), even where there is no sᵢ.
func Correlated(dimS, dimV int, mean, std, rho float64) BlockValues {
	return BlockValues{
		MeanS: slices.Repeat([]float64{mean}, dimS),
		MeanV: slices.Repeat([]float64{mean}, dimV),
		Lss:   scaledIdentity(dimS, dimS, std),
		Mvs:   scaledIdentity(dimV, dimS, rho*std),
		Lvv:   scaledIdentity(dimV, dimV, std*math.Sqrt(1-rho*rho)),
	}
}

// Prior puts the values in a graph. Their algebra is done here, in float64, so a step pays nothing for it.
func (b BlockValues) Prior(g *graph.Graph, dtype dtypes.DType) *Block {
	s, residual := fixedGaussian(g, dtype, "Lss", b.MeanS, b.Lss), fixedGaussian(g, dtype, "Lvv", b.MeanV, b.Lvv)
	mvs := constant(g, dtype, b.Mvs)
	mvs.AssertDims(len(b.MeanV), len(b.MeanS))
	return &Block{s, residual, mvs, sync.OnceValue(func() Gaussian {
		var covariance mat.SymDense
		covariance.SymOuterK(1, b.Lvv)
		covariance.SymRankK(&covariance, 1, b.Mvs)
		var cholesky mat.Cholesky
		if !cholesky.Factorize(&covariance) {
			panic(fmt.Errorf("the covariance of v is not positive definite"))
		}
		var l mat.TriDense
		cholesky.LTo(&l)
		return fixedGaussian(g, dtype, "the factor of p(v)", b.MeanV, &l)
	})}
}

func fixedGaussian(g *graph.Graph, dtype dtypes.DType, name string, mean []float64, l mat.Matrix) Gaussian {
	d := len(mean)
	if rows, columns := l.Dims(); rows != d || columns != d {
		panic(fmt.Errorf("%s is %d×%d, but its mean has %d values", name, rows, columns, d))
	}
	lower := mat.NewTriDense(d, mat.Lower, nil)
	lower.Copy(l)
	var inverse mat.TriDense
	valid := mat.Equal(lower, l) && inverse.InverseTri(lower) == nil
	for i := range d {
		valid = valid && lower.At(i, i) > 0
	}
	if !valid {
		panic(fmt.Errorf("%s must be lower triangular and invertible, with a positive diagonal", name))
	}
	return Gaussian{constant(g, dtype, mat.NewDense(1, d, mean)), constant(g, dtype, lower), constant(g, dtype, &inverse)}
}

func scaledIdentity(rows, columns int, scale float64) *mat.Dense {
	m := mat.NewDense(rows, columns, nil)
	for i := range min(rows, columns) {
		m.Set(i, i, scale)
	}
	return m
}
