package datasets

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/digest"
)

// Inputs is a list of examples of one shape, without labels. Images are [height, width, channels].
// Examples are produced on demand, so a transformed data set takes no memory of its own.
// The zero value is empty.
type Inputs struct {
	count  int
	shape  []int
	fill   func(dst []float32, i int)
	digest func() string
	// photo, if set, gives the photograph that each example was made from.
	photo func(i int) photo.Photo
}

// generated returns inputs computed by fill. The identity must determine every value that fill writes.
func generated(count int, shape []int, fill func(dst []float32, i int), identity func() string) Inputs {
	return Inputs{count: count, shape: shape, fill: fill, digest: sync.OnceValue(func() string { return digest.Of(count, shape, identity()) })}
}

// FromRows copies rows into Inputs. With no shape, each row is a plain vector.
func FromRows(rows [][]float32, shape ...int) (Inputs, error) {
	if len(rows) == 0 || len(rows[0]) == 0 {
		return Inputs{}, errors.New("there are no examples")
	}
	if len(shape) == 0 {
		shape = []int{len(rows[0])}
	}
	size := product(shape)
	for i, row := range rows {
		if len(row) != size || slices.Min(shape) < 1 {
			return Inputs{}, fmt.Errorf("example %d has %d values, which is not the shape %v", i, len(row), shape)
		}
		if j := slices.IndexFunc(row, notFinite); j >= 0 {
			return Inputs{}, fmt.Errorf("value %d of example %d is %v", j, i, row[j])
		}
	}
	return fromFlat(slices.Concat(rows...), slices.Clone(shape)), nil
}

// FromFunc returns inputs that fill computes on demand, perhaps on several goroutines.
func FromFunc(count int, shape []int, fill func(dst []float32, i int)) Inputs {
	return generated(count, shape, fill, func() string {
		h, example := digest.New(), make([]float32, product(shape))
		for i := range count {
			fill(example, i)
			h.Add(example)
		}
		return h.Sum()
	})
}

func fromFlat(flat []float32, shape []int) Inputs {
	size := product(shape)
	fill := func(dst []float32, i int) { copy(dst, flat[i*size:]) }
	return generated(len(flat)/size, shape, fill, func() string { return digest.Of(flat) })
}

// Len is the number of examples.
func (x Inputs) Len() int { return x.count }

// String gives the number and the shape.
func (x Inputs) String() string { return fmt.Sprintf("%d inputs of shape %v", x.count, x.shape) }

// Shape is the shape of one example.
func (x Inputs) Shape() []int { return slices.Clone(x.shape) }

// Size is the number of values in one example.
func (x Inputs) Size() int { return product(x.shape) }

// Fill writes the chosen examples to dst, one after another. It fails only on an image that cannot be read.
func (x Inputs) Fill(dst []float32, indices ...int) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			failed, ok := cause.(unreadable)
			if !ok {
				panic(cause)
			}
			err = failed.error
		}
	}()
	size := x.Size()
	for row, i := range indices {
		x.fill(dst[row*size:(row+1)*size], i)
	}
	return nil
}

// At returns a copy of example i. It panics where Fill would fail.
func (x Inputs) At(i int) []float32 {
	example := make([]float32, x.Size())
	x.fill(example, i)
	return example
}

// Rows returns a copy of every example.
func (x Inputs) Rows() [][]float32 {
	rows := make([][]float32, x.count)
	for i := range rows {
		rows[i] = x.At(i)
	}
	return rows
}

// Select returns the chosen examples, in the order given.
func (x Inputs) Select(indices ...int) Inputs {
	indices = slices.Clone(indices)
	fill := func(dst []float32, i int) { x.fill(dst, indices[i]) }
	chosen := generated(len(indices), x.shape, fill, func() string { return digest.Of(x.Digest(), indices) })
	if x.photo != nil {
		chosen.photo = func(i int) photo.Photo { return x.photo(indices[i]) }
	}
	return chosen
}

// Head returns the first n examples, or all if there are fewer.
func (x Inputs) Head(n int) Inputs { return x.Select(firstIndices(min(n, x.count))...) }

// Digest identifies the content: it changes when any value does.
func (x Inputs) Digest() string {
	if x.count == 0 {
		return ""
	}
	return x.digest()
}

func firstIndices(n int) []int {
	indices := make([]int, max(n, 0))
	for i := range indices {
		indices[i] = i
	}
	return indices
}

func product(dims []int) int {
	size := 1
	for _, dim := range dims {
		size *= dim
	}
	return size
}

func notFinite(value float32) bool {
	return math.IsNaN(float64(value)) || math.IsInf(float64(value), 0)
}
