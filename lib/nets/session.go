package nets

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/gomlx/compute"

	"github.com/causalnb/causalnb/internal/seeded"
)

// An Array is a float32 tensor in host memory, in row-major order.
type Array struct {
	Dims []int
	Data []float32
}

// Rows views the array by its first axis.
func (a Array) Rows() [][]float32 {
	if len(a.Dims) == 0 || len(a.Data) == 0 {
		return nil
	}
	return slices.Collect(slices.Chunk(a.Data, len(a.Data)/a.Dims[0]))
}

// Weights are a model's variables by name.
type Weights map[string]Array

// Inputs gives each Scope.Input its flat data: a []float32 or []int32.
type Inputs map[string]any

// A Session runs programs on one device and keeps their variables there.
type Session struct {
	backend compute.Backend
	seed    int
	start   Weights
	buffers map[string]compute.Buffer
}

// NewSession starts from the given weights, which it does not change. In training, a weight that
// is not among them is drawn from the seed and its own name.
func NewSession(backend compute.Backend, start Weights, seed int) *Session {
	return &Session{backend, seed, start, map[string]compute.Buffer{}}
}

// Run runs a program once, with its noise drawn from rng, and returns its outputs as float32.
func (s *Session) Run(p *Program, inputs Inputs, rng *rand.Rand) (outputs []Array, err error) {
	if err := p.Compile(); err != nil {
		return nil, err
	}
	err = catch(func() {
		buffers, donate := make([]compute.Buffer, len(p.feeds)), make([]bool, len(p.feeds))
		for i, f := range p.feeds {
			if f.variable != nil {
				buffers[i], donate[i] = s.variable(f, p.mode), f.variable.changed() && p.inPlace == nil
				continue
			}
			buffers[i] = must(s.backend.BufferFromFlatData(0, f.data(inputs, rng), f.shape))
			defer func() { _ = buffers[i].Finalize() }()
		}
		var results []compute.Buffer
		for _, result := range p.graph.RunWithBuffers(buffers, donate, 0) {
			results = append(results, must(result.DonateBuffer(s.backend, 0)))
		}
		for _, result := range results[:len(p.outputs)] {
			outputs = append(outputs, download(result))
			check(result.Finalize())
		}
		if results = results[len(p.outputs):]; p.inPlace != nil {
			p.inPlace.apply(buffers, results)
			return
		}
		for i, v := range p.updated {
			_ = s.buffers[v.Name].Finalize() // It was donated, so only its handle is left.
			s.buffers[v.Name] = results[i]
		}
	})
	return outputs, err
}

// Weights copies the current weights to the host.
func (s *Session) Weights() (Weights, error) {
	weights := Weights{}
	maps.Copy(weights, s.start)
	return weights, catch(func() {
		for name, buffer := range s.buffers {
			weights[name] = download(buffer)
		}
	})
}

// Close frees the device's memory.
func (s *Session) Close() {
	for _, buffer := range s.buffers {
		_ = buffer.Finalize()
	}
	clear(s.buffers)
}

func (s *Session) variable(f feed, mode Mode) compute.Buffer {
	name := f.variable.Name
	if buffer, ok := s.buffers[name]; ok {
		return buffer
	}
	array, ok := s.start[name]
	switch {
	case ok && !slices.Equal(array.Dims, f.shape.Dimensions):
		panic(fmt.Errorf("weight %q was trained with shape %v, but is asked for as %v", name, array.Dims, f.shape.Dimensions))
	case !ok && mode != Training:
		panic(fmt.Errorf("weight %q was never trained: the model has %q", name, slices.Sorted(maps.Keys(s.start))))
	case !ok:
		var err error
		if array.Data, err = f.variable.init.draw(seeded.Stream(s.seed, "init", name), f.shape.Size()); err != nil {
			panic(fmt.Errorf("weight %q: %w", name, err))
		}
	}
	s.buffers[name] = must(s.backend.BufferFromFlatData(0, array.Data, f.shape))
	return s.buffers[name]
}

func (f feed) data(inputs Inputs, rng *rand.Rand) any {
	if f.draw == nil {
		flat, ok := inputs[f.input]
		if !ok {
			panic(fmt.Errorf("input %q was not supplied", f.input))
		}
		return flat
	}
	noise := make([]float32, f.shape.Size())
	for i := range noise {
		noise[i] = f.draw(rng)
	}
	return noise
}

func download(buffer compute.Buffer) Array {
	shape := must(buffer.Shape())
	array := Array{slices.Clone(shape.Dimensions), make([]float32, shape.Size())}
	check(buffer.ToFlatData(array.Data))
	return array
}
