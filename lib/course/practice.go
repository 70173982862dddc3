package course

import "math"

// CheckCombine is exercise 8.1.
func CheckCombine(combine func(logits []float64) float64) {
	grade(func() error {
		return expect("combine([6 -1 -1 -1])", list(combine(list(6, -1, -1, -1))),
			gives("Turn each logit into a probability with 1/(1 + e⁻ˡ), and average those.", 0.451088),
			gives("You averaged the logits, which lets one confident x′ outvote three others. Average the probabilities.", 0.679179),
			gives("Each x′ has weight 1/Nj, so divide by their number.", 1.804352))
	})
}

// CheckMultiplications is exercise 8.2.
func CheckMultiplications(multiplications func(ni, nj, dimR, dimBag, hidden int) int) {
	grade(func() error {
		return expect("multiplications(10, 256, 32, 48, 100)", list(float64(multiplications(10, 256, 32, 48, 100))),
			gives("A r costs dimR × hidden for each r, and B f(x′) costs dimBag × hidden for each x′.", 1260800),
			gives("That is the cost of the whole layer for every pair. A r does not depend on x′, nor B f(x′) on r.", 20480000))
	})
}

// CheckCosine is exercise 9.1.
func CheckCosine(cosine func(a, b []float64) float64) {
	grade(func() error {
		return expect("cosine([3 4], [2 0])", list(cosine(list(3, 4), list(2, 0))),
			gives("Divide the dot product by both lengths. floats.Dot and floats.Norm(a, 2) give them.", 0.6),
			gives("That is the dot product, which grows with the lengths.", 6),
			gives("You divided by the squared lengths.", 0.06))
	})
}

// CheckGradCAM is exercise 9.2.
func CheckGradCAM(gradCAM func(maps, gradients [][]float64) []float64) {
	grade(func() error {
		return expect("gradCAM([[1 2 0] [0 1 3]], [[3 0 3] [-1 -2 0]])", gradCAM([][]float64{{1, 2, 0}, {0, 1, 3}}, [][]float64{{3, 0, 3}, {-1, -2, 0}}),
			gives("Each channel has one weight: the mean of its gradient over the positions.", 2, 3, 0),
			gives("Nearly. Keep only the evidence for the class, with max(0, ·).", 2, 3, -3),
			gives("You multiplied position by position. Average each channel's gradient first.", 3, 0, 0),
			gives("You summed each channel's gradient. Take its mean.", 6, 9, 0))
	})
}

// CheckSelection is exercise 10.1.
func CheckSelection(reported func(validation, test []float64) float64) {
	grade(func() error {
		return expect("reported([90 97 93], [80 60 70])", list(reported(list(90, 97, 93), list(80, 60, 70))),
			gives("Find the candidate that is best on validation, and return that candidate's test score.", 60),
			gives("That is the best test score. Choosing by it lets the test labels in.", 80),
			gives("That is the validation score. Report the test score of the same candidate.", 97),
			gives("That is the mean over candidates, with no choice made.", 70))
	})
}

// CheckPairedT is exercise 10.2.
func CheckPairedT(pairedT func(a, b []float64) float64) {
	grade(func() error {
		return expect("pairedT([71 82 93], [70 80 90])", list(pairedT(list(71, 82, 93), list(70, 80, 90))),
			gives("Take the differences seed by seed. Divide their mean by their deviation over √n.", 2*math.Sqrt(3)),
			gives("Use the sample deviation, which divides by n − 1.", 3*math.Sqrt2),
			gives("Divide by the standard error, which is the deviation over √n.", 2),
			gives("That is the unpaired statistic. Subtract seed by seed first, so that what the seeds share cancels.", 0.233021))
	})
}
