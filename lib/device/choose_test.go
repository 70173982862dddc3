package device

import (
	"slices"
	"testing"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"
	"github.com/gomlx/gomlx/core/graph"
)

func TestRule(t *testing.T) {
	short, long, large := Work{Total: 1e9, Step: 2e7}, Work{Total: 1e12, Step: 2e7}, Work{Total: 1e12, Step: 1e8}
	for _, c := range []struct {
		work      Work
		simd      bool
		available []string
		want      string
	}{
		{short, true, []string{CPU, CUDA}, Go},
		{long, true, []string{CPU, CUDA}, CUDA},
		{long, true, []string{CPU}, Go},
		{large, true, []string{CPU}, CPU},
		{large, true, nil, Go},
		{short, false, []string{CPU}, CPU},
		{Work{Transposed: 1e9}, true, []string{CPU}, CPU},
	} {
		if got, reason := rule(c.work, c.simd, func(name string) bool { return slices.Contains(c.available, name) }); got != c.want {
			t.Errorf("%+v chose %s (%s)", c, got, reason)
		}
	}
}

func TestWorkCountsOnlyTransposedConvolutionsAsSuch(t *testing.T) {
	g := graph.NewGraph(Host(), "work")
	x, kernel := graph.Parameter(g, "x", shapes.Make(dtypes.Float32, 1, 4, 4, 1)), graph.Parameter(g, "k", shapes.Make(dtypes.Float32, 2, 2, 1, 1))
	graph.Convolve(x, kernel).Strides(2).Done()
	graph.ConvTranspose(x, kernel).Strides(2).Done()
	var work Work
	if work.Add(g.Nodes(), 10); work.Transposed != 10*8*8 {
		t.Errorf("got %+v", work)
	}
}
