// Package digest computes the 128-bit content hashes behind run keys and checksums.
// They guard against accidents, not against an adversary.
package digest

import (
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"unsafe"

	"github.com/zeebo/xxh3"
)

// A Hash accumulates values. Each is framed by its length, so ("ab", "c") and ("a", "bc") differ.
type Hash struct{ state *xxh3.Hasher }

// New returns an empty Hash.
func New() Hash { return Hash{xxh3.New()} }

// Add adds the values. Large numeric slices go in as bytes, and anything else as its %v text,
// so values must hold no pointers.
func (h Hash) Add(values ...any) {
	for _, value := range values {
		var data []byte
		switch v := value.(type) {
		case []byte:
			data = v
		case []float32:
			data = Bytes(v)
		case []float64:
			data = Bytes(v)
		case []int:
			data = Bytes(v)
		default:
			data = fmt.Append(nil, v)
		}
		_, _ = h.state.Write(binary.LittleEndian.AppendUint64(nil, uint64(len(data))))
		_, _ = h.state.Write(data)
	}
}

// Sum returns the hash as 32 hexadecimal digits.
func (h Hash) Sum() string {
	sum := h.state.Sum128().Bytes()
	return hex.EncodeToString(sum[:])
}

// Of hashes the values in one call.
func Of(values ...any) string {
	h := New()
	h.Add(values...)
	return h.Sum()
}

// Fields hashes the JSON fields of a struct or a map, leaving out those that are zero, or that spell a zero.
// So a field that is added later changes no hash until it is used.
func Fields(value any) string {
	var fields map[string]any
	encoded, _ := json.Marshal(value)
	if json.Unmarshal(encoded, &fields) != nil {
		return Of(value)
	}
	maps.DeleteFunc(fields, func(_ string, field any) bool {
		return slices.Contains([]string{"", "0", "false", "[]", "<nil>"}, fmt.Sprint(field))
	})
	return Of(fields)
}

// Bytes views a numeric slice as its memory, which is little-endian on every supported platform.
func Bytes[T float32 | float64 | int](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}
