package nets

import (
	"fmt"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/compute/shapes"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/device"
)

// Fingerprint identifies what code computes: its operations, all its constants, and the names and first
// values of its weights. It does not depend on the device, or on how the Go source is written.
func Fingerprint(mode Mode, code Code) (string, error) {
	r := &recorder{hash: digest.New(), ids: map[any]int{}}
	p, err := trace(recordingBackend{device.Host(), r}, mode, code)
	if err != nil {
		return "", err
	}
	defer p.Close()
	for _, node := range p.graph.Nodes() {
		r.hash.Add(node.String())
		for _, input := range node.Inputs() {
			r.hash.Add(input.Id())
		}
	}
	for _, f := range p.feeds {
		r.hash.Add(f.input)
		if v := f.variable; v != nil {
			r.hash.Add(v.Name, v.changed(), v.init.offset, v.init.uniform, v.init.normal, v.init.values)
		}
	}
	for _, result := range p.results() {
		r.hash.Add(result.Id())
	}
	return r.hash.Sum(), nil
}

// A recorder hashes what a graph's own description leaves out: large constants, what each closure
// returns, and which closure goes where. It sits between the graph and the backend to see them.
type recorder struct {
	hash digest.Hash
	ids  map[any]int // Values and functions, numbered as they appear.
}

func (r *recorder) id(item any) int {
	if _, ok := r.ids[item]; !ok {
		r.ids[item] = len(r.ids)
	}
	return r.ids[item]
}

func (r *recorder) wrap(f compute.Function, err error) (compute.Function, error) {
	if err != nil {
		return nil, err
	}
	r.id(f)
	return recordingFunction{f, r}, nil
}

// use notes that an operation calls f, and returns the backend's own function.
func (r *recorder) use(f compute.Function) compute.Function {
	inner := f.(recordingFunction).Function
	r.hash.Add(r.id(inner))
	return inner
}

type recordingBackend struct {
	compute.Backend
	*recorder
}

func (b recordingBackend) Builder(name string) compute.Builder {
	return recordingBuilder{b.Backend.Builder(name), b.recorder}
}

type recordingBuilder struct {
	compute.Builder
	*recorder
}

func (b recordingBuilder) Main() compute.Function { return must(b.wrap(b.Builder.Main(), nil)) }

func (b recordingBuilder) NewFunction(name string) (compute.Function, error) {
	return b.wrap(b.Builder.NewFunction(name))
}

// OpShape is asked of every new value, which gives each its number.
func (b recordingBuilder) OpShape(value compute.Value) (shapes.Shape, error) {
	b.id(value)
	return b.Builder.OpShape(value)
}

type recordingFunction struct {
	compute.Function
	*recorder
}

func (f recordingFunction) Closure() (compute.Function, error) { return f.wrap(f.Function.Closure()) }

func (f recordingFunction) Constant(flat any, dims ...int) (compute.Value, error) {
	f.hash.Add(flat)
	return f.Function.Constant(flat, dims...)
}

func (f recordingFunction) ConstantFromBuffer(buffer compute.Buffer, donate bool) (compute.Value, error) {
	shape := must(buffer.Shape())
	flat := dtypes.MakeAnySlice(shape.DType, shape.Size())
	if err := buffer.ToFlatData(flat); err != nil {
		return nil, fmt.Errorf("reading a constant: %w", err)
	}
	f.hash.Add(flat)
	return f.Function.ConstantFromBuffer(buffer, donate)
}

func (f recordingFunction) Return(outputs []compute.Value, shardings []*compute.ShardingSpec) error {
	for _, output := range outputs {
		f.hash.Add(f.id(output))
	}
	return f.Function.Return(outputs, shardings)
}

func (f recordingFunction) Call(callee compute.Function, inputs ...compute.Value) ([]compute.Value, error) {
	return f.Function.Call(f.use(callee), inputs...)
}

func (f recordingFunction) Sort(less compute.Function, axis int, stable bool, inputs ...compute.Value) ([]compute.Value, error) {
	f.hash.Add(axis, stable)
	return f.Function.Sort(f.use(less), axis, stable, inputs...)
}

func (f recordingFunction) While(cond, body compute.Function, state ...compute.Value) ([]compute.Value, error) {
	return f.Function.While(f.use(cond), f.use(body), state...)
}

func (f recordingFunction) If(pred compute.Value, then, otherwise compute.Function) ([]compute.Value, error) {
	return f.Function.If(pred, f.use(then), f.use(otherwise))
}
