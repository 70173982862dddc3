package device

import (
	"regexp"

	"github.com/gomlx/gomlx/core/graph"
)

// The thresholds of the rule, in Work's unit. Two cores produce about 2.5e9 values a second.
const (
	// worthCompiling is work that outlasts XLA's compiler, which takes 1 to 3 s in every new process.
	worthCompiling = 1e10
	// From largeStep on, XLA's fused loops gain about a fifth on the Go backend. longRun repays the compiler at that.
	largeStep, longRun = 3.5e7, 4e10
	// slowOnGo is the work in transposed convolutions that costs the Go backend as much as the compiler.
	slowOnGo = 2e7
)

var dilatedInput = regexp.MustCompile(`inputDilations=\[[\d ]*[2-9]`)

// Work estimates a job's size by the number of values that its operations produce.
type Work struct {
	// Total covers all steps, and Step the largest one. Transposed is the part from transposed convolutions.
	Total, Step, Transposed float64
}

// Add counts a graph that runs the given number of times.
func (w *Work) Add(nodes []*graph.Node, times int) {
	var step float64
	for _, node := range nodes {
		if node.NumOutputs() != 1 {
			continue
		}
		size := float64(node.Shape().Size())
		step += size
		if node.Type() == graph.NodeTypeConvGeneral && dilatedInput.MatchString(node.String()) {
			w.Transposed += size * float64(times)
		}
	}
	w.Total, w.Step = w.Total+step*float64(times), max(w.Step, step)
}

// Choose resolves a name to a device, and gives the reason. For Auto it takes the first that applies:
//
//  1. CUDA, if it opens and the work outlasts its compiler.
//  2. PJRT CPU, if it is installed and the Go backend would be slower: in a build without SIMD, on
//     transposed convolutions, or on a long run of large steps.
//  3. The Go backend.
//
// Any other name is returned as it is, or with an error if that device is missing.
func Choose(name string, work Work) (device, reason string, err error) {
	if name != Auto {
		return name, "as asked", Check(name)
	}
	device, reason = rule(work, SIMD, func(name string) bool {
		_, err := Open(name)
		return err == nil
	})
	return device, "auto: " + reason, nil
}

func rule(work Work, simd bool, opens func(string) bool) (device, reason string) {
	switch {
	case work.Total >= worthCompiling && opens(CUDA):
		return CUDA, "a GPU is there"
	case !simd:
		reason = "this build lacks SIMD"
	case work.Transposed >= slowOnGo:
		reason = "transposed convolutions"
	case work.Step >= largeStep && work.Total >= longRun:
		reason = "many large steps"
	default:
		return Go, "fastest for this work"
	}
	if opens(CPU) {
		return CPU, reason
	}
	return Go, CPU + " would be faster, but is missing"
}
