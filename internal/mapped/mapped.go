// Package mapped maps files into memory, for data that is too large to read in every notebook cell.
package mapped

import (
	"fmt"
	"os"
	"sync"
	"unsafe"

	"golang.org/x/sys/unix"
)

// files holds each mapping, by the file's path, size and time.
var files sync.Map

// File returns a file's content, read-only, for the life of the process.
func File(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil || info.Size() == 0 {
		return nil, err
	}
	key := fmt.Sprint(path, info.Size(), info.ModTime())
	if known, ok := files.Load(key); ok {
		return known.([]byte), nil
	}
	content, err := unix.Mmap(int(file.Fd()), 0, int(info.Size()), unix.PROT_READ, unix.MAP_SHARED)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	files.Store(key, content)
	return content, nil
}

// Floats views little-endian bytes as numbers.
func Floats(content []byte) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(unsafe.SliceData(content))), len(content)/4)
}
