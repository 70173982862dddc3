package nets

// A Finish is Go code that completes what a graph computes for each example, where a graph would be slow.
type Finish struct {
	// Identity must change whenever the code's result would, since no fingerprint can see the code.
	Identity string
	Start    func(Weights) (RowFunc, error)
}

// A RowFunc maps one input and the graph's result for it to the final result. It may run on several goroutines.
type RowFunc func(x, row []float32) ([]float32, error)
