package fuse

import (
	"maps"
	"slices"

	"github.com/gomlx/gomlx/core/graph"
)

// blockSize keeps an optimiser's intermediate values in the first-level cache.
const blockSize = 512

type (
	block    [blockSize]float32
	operands [5]*block
)

// A kernel computes one form of expression over a block. out may be one of the operands.
type kernel struct {
	form form
	run  func(out *block, in *operands)
}

// A form is a tree of elementwise operations. One with no arguments is a leaf, which any node fits.
type form struct {
	operation graph.NodeType
	arguments []form
}

// match returns the nodes at the form's leaves, or nil if the node does not have that form.
func (f form) match(node *graph.Node) (leaves []*graph.Node) {
	if node = resolved(node); f.arguments == nil {
		return []*graph.Node{node}
	}
	if node.Type() != f.operation || node.IsScalar() {
		return nil
	}
	for i, input := range node.Inputs() {
		below := f.arguments[i].match(input)
		if below == nil || !input.IsScalar() && !input.Shape().Equal(node.Shape()) {
			return nil
		}
		leaves = append(leaves, below...)
	}
	return leaves
}

// resolved looks through the nodes that only stop or change gradients.
func resolved(node *graph.Node) *graph.Node {
	for node.Type() == graph.NodeTypeIdentity {
		node = node.Inputs()[0]
	}
	return node
}

// kernelFor returns the kernel that computes a node, and what from. There are no inputs if the graph must compute it.
func kernelFor(node *graph.Node) (k kernel, inputs []*graph.Node) {
	for _, k := range kernels {
		if inputs := k.form.match(node); inputs != nil {
			return k, inputs
		}
	}
	return k, nil
}

// involved returns the nodes that updates read, compute and write, each before its uses.
func involved(updates ...Update) []*graph.Node {
	found := map[*graph.Node]bool{}
	var visit func(*graph.Node)
	visit = func(node *graph.Node) {
		if !found[node] {
			found[node] = true
			_, inputs := kernelFor(node)
			for _, input := range inputs {
				visit(input)
			}
		}
	}
	for _, update := range updates {
		visit(update.Parameter)
		visit(resolved(update.Value))
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b *graph.Node) int { return int(a.Id() - b.Id()) })
}
