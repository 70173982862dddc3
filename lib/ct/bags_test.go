package ct

import (
	"testing"

	"github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/device"
)

func TestGraphsCutThePatchesThatTasksStore(t *testing.T) {
	for _, side := range []int{32, 33, 50} {
		pixels := make([]float32, 3*side*side)
		for i := range pixels {
			pixels[i] = float32(i)
		}
		cut := graph.MustExecOnce(device.Host(), cutPatches, tensors.FromFlatDataAndDimensions(pixels, 1, side, side, 3))
		Close(t, "patches", tensors.MustCopyFlatData[float32](cut), datasets.CutPatches(pixels, side), 0)
	}
}
