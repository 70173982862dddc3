package trainer

import (
	"slices"
	"testing"
)

func TestBalancedBatchesTakeEachPartInTurn(t *testing.T) {
	labels := slices.Concat(slices.Repeat([]int{0}, 40), slices.Repeat([]int{2}, 5))
	for subsamples, distinct := range map[int]int{0: 45, 2: 10} {
		order, seen := newBalancedOrder(labels, subsamples, 1, 0), map[int]bool{}
		for step := range 20 {
			indices, parts := order.take(step, 8)
			for row, i := range indices {
				if want := row % 2 * 2; labels[i] != want || int(parts[row]) != want {
					t.Fatalf("step %d has examples %v, of parts %v", step, indices, parts)
				}
			}
			for _, i := range indices[:8/max(subsamples, 1)] {
				seen[i] = true
			}
			if resumed, _ := newBalancedOrder(labels, subsamples, 1, 0).take(step, 8); !slices.Equal(resumed, indices) {
				t.Fatalf("step %d is %v, but %v after a restart", step, indices, resumed)
			}
		}
		if len(seen) != distinct {
			t.Errorf("with %d subsamples the first block saw %d examples, want %d", subsamples, len(seen), distinct)
		}
	}
}
