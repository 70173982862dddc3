package trainer

import (
	"slices"

	"github.com/causalnb/causalnb/internal/seeded"
)

// An order is an endless list of example indices: one shuffle after another, so every batch is full.
type order struct {
	seed, examples int
	purpose        []any
	epoch          int
	shuffle        []int
}

func (o *order) take(from, n int) []int {
	indices := make([]int, n)
	for row := range indices {
		indices[row] = o.at(from + row)
	}
	return indices
}

func (o *order) at(place int) int {
	if epoch := place / o.examples; o.shuffle == nil || epoch != o.epoch {
		o.epoch, o.shuffle = epoch, seeded.Stream(o.seed, "order", o.purpose, epoch).Perm(o.examples)
	}
	return o.shuffle[place%o.examples]
}

// A balancedOrder takes examples from each part in turn. Each block of a batch has its own pool for each part.
type balancedOrder struct {
	labels []int
	blocks [][]pool
}

type pool struct {
	members []int
	order   order
}

// newBalancedOrder leaves out parts with no examples. With subsamples, there is a block for each,
// whose pools are cut at random to the smallest part's size.
func newBalancedOrder(labels []int, subsamples, seed, stage int) *balancedOrder {
	parts := slices.DeleteFunc(members(labels), func(part []int) bool { return len(part) == 0 })
	smallest := len(slices.MinFunc(parts, func(a, b []int) int { return len(a) - len(b) }))
	b := &balancedOrder{labels, make([][]pool, max(subsamples, 1))}
	for block := range b.blocks {
		for i, part := range parts {
			purpose := []any{"part", stage, block, i}
			if subsamples > 0 {
				seeded.Stream(seed, "subsample", purpose).Shuffle(len(part), func(i, j int) { part[i], part[j] = part[j], part[i] })
				part = slices.Clone(part[:smallest])
			}
			b.blocks[block] = append(b.blocks[block], pool{part, order{seed: seed, purpose: purpose, examples: len(part)}})
		}
	}
	return b
}

func (b *balancedOrder) take(step, n int) (indices []int, parts []int32) {
	rows := n / len(b.blocks)
	for _, pools := range b.blocks {
		for place := step * rows; place < (step+1)*rows; place++ {
			p := &pools[place%len(pools)]
			i := p.members[p.order.at(place/len(pools))]
			indices, parts = append(indices, i), append(parts, int32(b.labels[i]))
		}
	}
	return indices, parts
}

// members lists the examples that have each label.
func members(labels []int) [][]int {
	lists := make([][]int, slices.Max(labels)+1)
	for i, label := range labels {
		lists[label] = append(lists[label], i)
	}
	return lists
}
