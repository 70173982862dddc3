package photo

import (
	"bufio"
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"golang.org/x/sys/unix"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/home"
	"github.com/causalnb/causalnb/internal/parallel"
)

// Files returns a Photo for each path. It checks every header, and names the files that cannot be read.
// Hashes are remembered under the name of the collection, so that a later process reads only files that changed.
func Files(collection string, paths []string, tolerance Tolerance) ([]Photo, error) {
	collection, _ = filepath.Abs(collection)
	memoPath := home.Path("data", "hashes", digest.Of(collection))
	known := map[stamp]string{}
	if content, err := os.ReadFile(memoPath); err == nil && gob.NewDecoder(bytes.NewReader(content)).Decode(&known) != nil {
		clear(known)
	}
	photos, stamps, problems := make([]Photo, len(paths)), make([]stamp, len(paths)), make([]error, len(paths))
	_ = parallel.Each(len(paths), func(i int) error {
		photos[i] = Photo{Name: paths[i], Open: func() (*image.NRGBA, error) { return decodeFile(paths[i], tolerance) }}
		var err error
		if stamps[i], err = stampOf(paths[i]); err == nil {
			if photos[i].ID = known[stamps[i]]; photos[i].ID == "" {
				photos[i].ID, err = identify(paths[i])
			}
		}
		if err != nil {
			problems[i] = fmt.Errorf("%s: %w", paths[i], err)
		}
		return nil
	})
	current := maps.Clone(known)
	for i, p := range photos {
		if problems[i] == nil {
			current[stamps[i]] = p.ID
		}
	}
	var content bytes.Buffer
	if len(current) > len(known) && gob.NewEncoder(&content).Encode(current) == nil && os.MkdirAll(filepath.Dir(memoPath), 0o755) == nil {
		_ = renameio.WriteFile(memoPath, content.Bytes(), 0o644) // A read-only installation only loses time.
	}
	return photos, Unreadable(problems)
}

// Unreadable joins the errors of some images, nil for those that are fine, into one of bounded length.
func Unreadable(problems []error) error {
	const listed = 20
	problems = slices.DeleteFunc(slices.Clone(problems), func(err error) bool { return err == nil })
	if len(problems) == 0 {
		return nil
	}
	heading := fmt.Sprintf("%d of the images cannot be read; mend or remove them", len(problems))
	if len(problems) > listed {
		heading += fmt.Sprintf(". The first %d are", listed)
	}
	return fmt.Errorf("%s:\n%w", heading, errors.Join(problems[:min(len(problems), listed)]...))
}

// A stamp changes whenever a file is written, even if its modification time is put back.
type stamp struct {
	Inode                   uint64
	Size, Modified, Changed int64
}

func stampOf(path string) (stamp, error) {
	var s unix.Stat_t
	err := unix.Stat(path, &s)
	return stamp{s.Ino, s.Size, s.Mtim.Nano(), s.Ctim.Nano()}, err
}

func identify(path string) (string, error) {
	err := withHeader(path)
	if err != nil {
		return "", err
	}
	content, err := os.ReadFile(path)
	return digest.Of(content), err
}

func withHeader(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return errors.Unwrap(err) // The caller adds the path.
	}
	defer func() { _ = file.Close() }()
	if _, _, err = checkHeader(bufio.NewReader(file)); errors.Is(err, image.ErrFormat) || errors.Is(err, io.EOF) {
		return errors.New("it is not a JPEG, PNG, WebP, BMP, GIF or TIFF image")
	}
	return err
}

// IsImage reports whether a file is meant as an image, by its extension or else by its content.
// That includes formats which cannot be read, so that they are reported and not skipped.
func IsImage(path string) bool {
	const extensions = ".jpg .jpeg .jfif .png .webp .bmp .gif .tif .tiff .heic .heif .avif .jxl .jp2 .ppm .pgm .dng .cr2 .nef .arw .svg .dcm "
	if extension := strings.ToLower(filepath.Ext(path)); extension != "" && strings.Contains(extensions, extension+" ") {
		return true
	}
	return withHeader(path) == nil
}
