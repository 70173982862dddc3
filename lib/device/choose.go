package device

import "github.com/gomlx/gomlx/core/graph"

// Work estimates a job's size, for Choose.
type Work struct {
	// Values counts the numbers that all the operations of all the steps produce.
	Values float64
}

// Add counts a graph that runs the given number of times.
func (w *Work) Add(nodes []*graph.Node, times int) {
	for _, node := range nodes {
		if node.NumOutputs() == 1 {
			w.Values += float64(node.Shape().Size()) * float64(times)
		}
	}
}

// Choose resolves a name to a device, and gives the reason.
func Choose(name string, work Work) (device, reason string, err error) {
	if name != Auto {
		return name, "as asked", Check(name)
	}
	return Go, "todo", nil
}
