package dist_test

import (
	"fmt"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/dist"
)

func ExampleIndependent() {
	logRatio := func(s, v *graph.Node) *graph.Node {
		prior, z := dist.Correlated(1, 1, 0, 1, 0.6).Prior(s.Graph(), s.DType()), dist.Latent{S: s, V: v}
		return graph.Sub(prior.LogProb(z), dist.Independent(prior).LogProb(z))
	}
	fmt.Printf("%.3f\n", graph.MustExecOnce(device.Host(), logRatio, [][]float64{{1}}, [][]float64{{-0.5}}).Value())
	// Output: [-0.597]
}
