package datasets

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"sync"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/home"
)

// maxIDXBytes is the largest MNIST-format file that is read. EMNIST's largest has 547 MB.
const maxIDXBytes = 2 << 30

var errIDXTooLarge = errors.New("it holds more than 2 GiB, the limit for MNIST-format files")

// An idxArray is an array of bytes in the IDX format of MNIST.
type idxArray struct {
	dims   []int
	data   []byte
	digest string
}

// idxArrays holds each array once, by its file's digest, however many tasks use it.
var idxArrays sync.Map

// readIDX reads an IDX file of the given rank, gzipped or not.
func readIDX(path string, rank int) (*idxArray, error) {
	array, err := loadIDX(path)
	if err == nil && len(array.dims) != rank {
		err = fmt.Errorf("it has %d axes, not %d", len(array.dims), rank)
	}
	if err != nil {
		return nil, fmt.Errorf("reading %s: %w", path, err)
	}
	return array, nil
}

func loadIDX(path string) (*idxArray, error) {
	if info, err := os.Stat(path); err == nil && info.Size() > maxIDXBytes {
		return nil, errIDXTooLarge
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	fileDigest := digest.Of(content)
	if known, ok := idxArrays.Load(fileDigest); ok {
		return known.(*idxArray), nil
	}
	if bytes.HasPrefix(content, []byte{0x1f, 0x8b}) {
		if content, err = gunzipOnce(content, fileDigest); err != nil {
			return nil, err
		}
	}
	array, err := parseIDX(content)
	if err == nil {
		idxArrays.Store(fileDigest, array)
	}
	return array, err
}

// gunzipOnce keeps what it unpacks on disk, since every notebook cell is a new process.
func gunzipOnce(packed []byte, name string) ([]byte, error) {
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		return nil, err
	}
	kept := home.Path("data", "unpacked", name)
	checksum := binary.LittleEndian.Uint32(packed[len(packed)-8:]) // A gzip file ends with CRC-32 and size.
	if content, err := os.ReadFile(kept); err == nil && crc32.ChecksumIEEE(content) == checksum {
		return content, nil
	}
	content, err := io.ReadAll(io.LimitReader(reader, maxIDXBytes+1))
	if err != nil {
		return nil, err
	}
	if len(content) > maxIDXBytes {
		return nil, errIDXTooLarge
	}
	if os.MkdirAll(filepath.Dir(kept), 0o755) == nil {
		_ = renameio.WriteFile(kept, content, 0o644) // A read-only installation only loses time.
	}
	return content, nil
}

func parseIDX(content []byte) (*idxArray, error) {
	if len(content) < 4 || !bytes.HasPrefix(content, []byte{0, 0, 8}) || len(content) < 4+4*int(content[3]) {
		return nil, errors.New("it is not an IDX file of unsigned bytes")
	}
	dims, size := make([]int, content[3]), 1.0 // A float cannot overflow.
	for axis := range dims {
		dims[axis] = int(binary.BigEndian.Uint32(content[4+4*axis:]))
		size *= float64(dims[axis])
	}
	data := content[4+4*len(dims):]
	if size == 0 || size != float64(len(data)) {
		return nil, fmt.Errorf("its header promises an array of %v, but %d bytes follow", dims, len(data))
	}
	return &idxArray{dims, data, digest.Of(content)}, nil
}
