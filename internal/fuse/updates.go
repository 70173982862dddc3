package fuse

import (
	"slices"
	"sync"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/internal/parallel"
)

// pieceSize is the least work that is worth another core.
const pieceSize = 64 * blockSize

// An Update gives a float32 parameter of a graph its value for the next run.
type Update struct{ Parameter, Value *graph.Node }

// Updates takes the elementwise arithmetic at the end of a graph, such as an optimiser's, out of it.
// It does that block by block and in place, so each weight passes through memory once and not once for each operation.
type Updates struct {
	// Operands are the nodes whose values Apply needs: parameters, and what the graph must still compute.
	Operands []*graph.Node
	pieces   []piece
	work     int
}

// A loop does updates that depend on each other. It works on numbered blocks: one for each load, and then spare ones.
type loop struct {
	loads  []int // Places in Operands.
	steps  []step
	stores []store
	// copies says that a parameter's old value is stored in another, so loads cannot be left in place.
	copies  bool
	scratch sync.Pool
}

type step struct {
	run func(out *block, in *operands)
	out int
	in  []int
}

type store struct{ operand, block int }

// A piece is a range of a loop's elements.
type piece struct {
	*loop
	from, to int
}

// NewUpdates plans the updates.
func NewUpdates(updates []Update) *Updates {
	u := &Updates{}
	for _, group := range connected(updates) {
		l, size := u.newLoop(group), group[0].Parameter.Shape().Size()
		for from := 0; from < size; from += pieceSize {
			u.pieces = append(u.pieces, piece{l, from, min(from+pieceSize, size)})
		}
		u.work += size
	}
	return u
}

// connected groups the updates that share any array. Each group has one shape, and no other group reads what it writes.
func connected(updates []Update) [][]Update {
	groups, groupOf := make([][]Update, len(updates)), map[*graph.Node]int{}
	for i, update := range updates {
		groups[i] = []Update{update}
		for _, node := range involved(update) {
			if other, shared := groupOf[node]; shared && !node.IsScalar() && other != i {
				groups[i], groups[other] = append(groups[i], groups[other]...), nil
			}
		}
		for _, node := range involved(groups[i]...) {
			groupOf[node] = i
		}
	}
	return slices.DeleteFunc(groups, func(group []Update) bool { return group == nil })
}

func (u *Updates) operand(node *graph.Node) int {
	if !slices.Contains(u.Operands, node) {
		u.Operands = append(u.Operands, node)
	}
	return slices.Index(u.Operands, node)
}

func (u *Updates) newLoop(group []Update) *loop {
	l, blockOf, uses := &loop{}, map[*graph.Node]int{}, map[*graph.Node]int{}
	var computed []*graph.Node
	for _, node := range involved(group...) {
		_, inputs := kernelFor(node)
		if inputs == nil {
			blockOf[node], l.loads = len(l.loads), append(l.loads, u.operand(node))
			continue
		}
		computed = append(computed, node)
		for _, input := range inputs {
			uses[input]++
		}
	}
	replaces := map[*graph.Node]*graph.Node{}
	for _, update := range group {
		value := resolved(update.Value)
		replaces[value], l.copies = update.Parameter, l.copies || value.Type() == graph.NodeTypeParameter
		uses[value]++
	}
	blocks := len(l.loads)
	for _, node := range computed {
		k, inputs := kernelFor(node)
		s := step{run: k.run, out: blocks}
		for _, input := range inputs {
			s.in = append(s.in, blockOf[input])
			uses[input]--
		}
		if old := replaces[node]; old != nil && uses[old] == 0 {
			s.out = blockOf[old]
		} else {
			blocks++
		}
		blockOf[node], l.steps = s.out, append(l.steps, s)
	}
	for _, update := range group {
		l.stores = append(l.stores, store{u.operand(update.Parameter), blockOf[resolved(update.Value)]})
	}
	l.scratch.New = func() any { return new(make([]block, blocks)) }
	return l
}

// Apply overwrites the updated parameters. It takes the value of each of Operands.
func (u *Updates) Apply(values [][]float32) {
	scalars := make([]*block, len(values))
	for i, node := range u.Operands {
		if node.IsScalar() {
			scalars[i] = (*block)(slices.Repeat(values[i], blockSize))
		}
	}
	parallel.Share(len(u.pieces), u.work/pieceSize, func(i int) { u.pieces[i].run(values, scalars) })
}

func (p piece) run(values [][]float32, scalars []*block) {
	scratch := p.scratch.Get().(*[]block)
	defer p.scratch.Put(scratch)
	blocks, in := make([]*block, len(*scratch)), new(operands)
	for i := range blocks {
		blocks[i] = &(*scratch)[i]
	}
	for at := p.from; at < p.to; at += blockSize {
		for i, operand := range p.loads {
			switch {
			case scalars[operand] != nil:
				blocks[i] = scalars[operand]
			case p.copies || at+blockSize > p.to:
				blocks[i] = &(*scratch)[i]
				copy(blocks[i][:], values[operand][at:p.to])
			default:
				blocks[i] = (*block)(values[operand][at:])
			}
		}
		for i := range p.steps {
			s := &p.steps[i] // A copy would use SSE registers, which is slow between AVX kernels.
			for i, from := range s.in {
				in[i] = blocks[from]
			}
			s.run(blocks[s.out], in)
		}
		for _, s := range p.stores {
			copy(values[s.operand][at:p.to], blocks[s.block][:]) // It costs nothing if the block is already there.
		}
	}
}
