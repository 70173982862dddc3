// Package archive downloads and unpacks data sets. Whatever it leaves under a final name is whole.
package archive

import (
	"archive/tar"
	"archive/zip"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/home"
)

// An archive may unpack to maxGrowth times its size, and slack bytes more. Photographs barely compress.
const maxGrowth, slack = 100, 1 << 30

var extension = regexp.MustCompile(`(?i)\.(zip|tar|tar\.gz|tgz)$`)

// Is reports whether a path names a zip or tar archive.
func Is(path string) bool { return extension.MatchString(path) }

// Folder returns a folder as it is, and for an archive the folder that it is unpacked in, once.
func Folder(path string) (string, error) {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return "", err
	case info.IsDir():
		return path, nil
	case !Is(path):
		return "", fmt.Errorf("%s is neither a folder nor a .zip, .tar or .tar.gz archive", path)
	}
	absolute, _ := filepath.Abs(path)
	dir := home.Path("data", "unpacked", digest.Of(absolute, info.Size(), info.ModTime().UnixNano()))
	if _, err := os.Stat(dir); err == nil {
		return dir, nil
	}
	if err := unpack(path, info.Size(), dir); err != nil {
		return "", fmt.Errorf("unpacking %s: %w", path, err)
	}
	return dir, nil
}

func unpack(path string, size int64, dir string) error {
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(filepath.Dir(dir), "partial-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(partial) }()
	root, err := os.OpenRoot(partial)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	w := &writer{root, maxGrowth*size + slack}
	read := w.untar
	if strings.EqualFold(filepath.Ext(path), ".zip") {
		read = w.unzip
	}
	if err := read(path); err != nil {
		return err
	}
	if err := os.Rename(partial, dir); !errors.Is(err, fs.ErrExist) { // Another process may have been first.
		return err
	}
	return nil
}

// A writer cannot reach outside its root.
type writer struct {
	root *os.Root
	room int64
}

func (w *writer) write(name string, mode fs.FileMode, content io.Reader) error {
	switch {
	case !filepath.IsLocal(name):
		return fmt.Errorf("the entry %q lies outside the archive's folder", name)
	case mode.IsDir():
		return nil
	case !mode.IsRegular():
		return fmt.Errorf("the entry %q is a link or a device: unpack the archive yourself, and give the folder", name)
	}
	if err := w.root.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return err
	}
	file, err := w.root.Create(name)
	if err != nil {
		return err
	}
	written, err := io.Copy(file, io.LimitReader(content, w.room))
	if w.room -= written; w.room == 0 {
		err = fmt.Errorf("it unpacks to over %d times its size", maxGrowth)
	}
	return errors.Join(err, file.Close())
}

func (w *writer) unzip(path string) error {
	files, err := zip.OpenReader(path)
	if err != nil {
		return err
	}
	defer func() { _ = files.Close() }()
	for _, file := range files.File {
		content, err := file.Open()
		if err == nil {
			err = errors.Join(w.write(strings.ReplaceAll(file.Name, `\`, "/"), file.Mode(), content), content.Close())
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (w *writer) untar(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	var stream io.Reader = file
	if !strings.EqualFold(filepath.Ext(path), ".tar") {
		if stream, err = gzip.NewReader(file); err != nil {
			return err
		}
	}
	for entries := tar.NewReader(stream); ; {
		header, err := entries.Next()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil || header.Typeflag == tar.TypeXGlobalHeader:
		case header.Typeflag == tar.TypeLink:
			err = w.write(header.Name, fs.ModeSymlink, entries)
		default:
			err = w.write(header.Name, header.FileInfo().Mode(), entries)
		}
		if err != nil {
			return err
		}
	}
}
