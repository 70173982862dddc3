package nets_test

import (
	"fmt"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
)

func ExampleSession_Run() {
	program, _ := nets.Trace(device.Host(), nets.Training, func(s *nets.Scope) []*graph.Node {
		total := s.State("total", nets.Constant(10))
		total.Set(graph.Add(total.Value(), s.Input("more", dtypes.Float32)))
		return []*graph.Node{total.Value()}
	})
	defer program.Close()
	session := nets.NewSession(device.Host(), nil, 0)
	defer session.Close()
	for range 2 {
		outputs, err := session.Run(program, nets.Inputs{"more": []float32{5}}, nil)
		fmt.Println(outputs[0].Data, err)
	}
	// Output:
	// [15] <nil>
	// [20] <nil>
}
