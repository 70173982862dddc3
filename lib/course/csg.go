package course

import (
	"cmp"
	"math"
)

// CheckConditional is exercise 4.1.
func CheckConditional(conditional func(s, lss, mvs, lvv float64) (mean, std float64)) {
	grade(func() error {
		return expect("conditional(3, 2, 0.8, 0.5)", list(conditional(3, 2, 0.8, 0.5)),
			gives("Knowing s tells you ε₁. Put it into v = Mvs ε₁ + Lvv ε₂, where only ε₂ is still random.", 1.2, 0.5),
			gives("Mvs multiplies ε₁, not s. Divide s by Lss first.", 2.4, 0.5),
			gives("That is the deviation of v when s is unknown. Knowing s removes the part from ε₁.", 1.2, math.Hypot(0.8, 0.5)),
			gives("That is the variance. Return the deviation.", 1.2, 0.25))
	})
}

// CheckLogRatio is exercise 4.2.
func CheckLogRatio(logRatio func(s, v, rho float64) float64) {
	grade(func() error {
		return expect("logRatio(1, -0.5, 0.6)", list(logRatio(1, -0.5, 0.6)),
			gives("p(s) cancels, which leaves log N(v; ρs, 1 − ρ²) − log N(v; 0, 1).", -0.597169),
			gives("It is upside down: the training prior goes on top.", 0.597169),
			gives("The two Gaussians have different deviations, so their normalising constants do not cancel.", -0.820313))
	})
}

// CheckKL is exercise 5.1.
func CheckKL(kl func(mean, std float64) float64) {
	grade(func() error {
		return expect("kl(1, 0.5)", list(kl(1, 0.5)),
			gives("Under q, E[z²] = mean² + std², and E[log q] = −log std − ½ − ½ log 2π.", 0.818147),
			gives("That is KL(p ‖ q). The expectation must be under q.", 2.806853),
			gives("kl(0, 1) must be 0, so a constant is missing.", 1.318147),
			gives("That is the term as the ELBO has it, with a minus sign.", -0.818147))
	})
}

// CheckLogMeanExp is exercise 5.2.
func CheckLogMeanExp(logMeanExp func(logWeights []float64) float64) {
	grade(func() error {
		return cmp.Or(
			expect("logMeanExp([0 2])", list(logMeanExp(list(0, 2))), gives("Exponentiate, average, and then take the logarithm.", 1.433781),
				gives("That is the mean of the logarithms, which is the ELBO again.", 1),
				gives("That is the logarithm of the sum. Divide by K.", 2.126928)),
			expect("logMeanExp([-2000 -1998])", list(logMeanExp(list(-2000, -1998))),
				gives("e⁻²⁰⁰⁰ is 0 in a float64. Subtract the largest value first, and add it back at the end.", -1998.566219)))
	})
}

// CheckReweighting is exercise 6.1.
func CheckReweighting(sourcePrediction func(pY, logRatio []float64) float64) {
	grade(func() error {
		return expect("sourcePrediction([0.9 0.1], [log 3, 0])", list(sourcePrediction(list(0.9, 0.1), list(math.Log(3), 0))),
			gives("Weigh each draw by exp(logRatio), and divide by the sum of the weights.", 0.7),
			gives("That is the plain mean, which predicts for the test domain.", 0.5),
			gives("You divided by the number of draws. Divide by the sum of the weights, so that the classes add up to 1.", 1.4),
			gives("The weights are upside down.", 0.3))
	})
}

// CheckCorrelation is exercise 6.2.
func CheckCorrelation(correlation func(varianceOfX, noise float64) float64) {
	grade(func() error {
		return expect("correlation(1.25, 0.5)", list(correlation(1.25, 0.5)),
			gives("Var(s + v) = Var s + Var v + 2ρ, and the noise adds its own variance.", -0.5),
			gives("You left out the noise.", -0.375),
			gives("noise is a deviation, so square it.", -0.625),
			gives("The covariance counts twice in the variance of a sum.", -1))
	})
}

// CheckFisher is exercise 7.1.
func CheckFisher(fisher func(std float64) float64) {
	grade(func() error {
		return expect("fisher(2)", list(fisher(2)),
			gives("The scores are −z/std² and −z. Square their difference, and use E[z²] = std².", 2.25),
			gives("You averaged under p. The expectation is under the test prior, where E[z²] = std².", 0.5625),
			gives("The score has the variance below the line, not the deviation.", 1))
	})
}

// CheckLeak is exercise 7.2.
func CheckLeak(leak func(a, b float64) float64) {
	grade(func() error {
		return expect("leak(3, 1)", list(leak(3, 1)),
			gives("With s held fixed, only b·v moves. Divide its variance by that of a·s + b·v.", 0.1),
			gives("Variances go with the squares of the coefficients.", 0.25),
			gives("That is the share that s explains. The leak is the rest.", 0.9),
			gives("Divide by the whole variance, not by the part from s.", 1.0/9))
	})
}
