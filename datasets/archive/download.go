package archive

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/causalnb/causalnb/internal/home"
)

// stall is how long a server may send nothing.
const stall = 2 * time.Minute

// A Download is a file on the web. SHA256 is empty where no sum is known.
type Download struct{ Name, URL, SHA256 string }

// Path returns the file, after downloading it if need be. A download that was cut short goes on from there.
func (d Download) Path() (string, error) {
	path := home.Path("data", "downloads", d.Name)
	if err := d.ensure(path); err != nil {
		return "", fmt.Errorf("downloading %s: %w\nTry again, or put the file at %s, or name your own copy with --data or datasets.Dir", d.URL, err, path)
	}
	return path, nil
}

func (d Download) ensure(path string) error {
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	lock := flock.New(path + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), lock.Lock()); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	fmt.Fprintln(os.Stderr, "Downloading", d.URL)
	file, err := os.OpenFile(path+".part", os.O_RDWR|os.O_CREATE|os.O_APPEND, 0o644)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	if err := d.complete(file); err != nil {
		return err
	}
	sum := sha256.New()
	if _, err := io.Copy(sum, io.NewSectionReader(file, 0, 1<<62)); err != nil {
		return err
	}
	if got := hex.EncodeToString(sum.Sum(nil)); d.SHA256 != "" && got != d.SHA256 {
		return errors.Join(fmt.Errorf("its SHA-256 is %s, not %s", got, d.SHA256), os.Remove(file.Name()))
	}
	if err := file.Sync(); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}

// complete appends what the file lacks, or starts again if the server cannot send a part.
func (d Download) complete(file *os.File) error {
	have, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancelCause(context.Background())
	defer cancel(nil)
	idle := time.AfterFunc(stall, func() { cancel(fmt.Errorf("the server sent nothing for %v", stall)) })
	defer idle.Stop()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, d.URL, nil)
	if err != nil {
		return err
	}
	request.Header.Set("Range", fmt.Sprintf("bytes=%d-", have))
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer func() { _ = response.Body.Close() }()
	switch span := response.Header.Get("Content-Range"); {
	case strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") && response.StatusCode == http.StatusOK:
		return errors.New("the server sent a web page")
	case response.StatusCode == http.StatusOK:
		err = file.Truncate(0)
	case span == fmt.Sprintf("bytes */%d", have):
		return nil
	case response.StatusCode == http.StatusRequestedRangeNotSatisfiable:
		return errors.Join(errors.New("the file has changed on the server"), file.Truncate(0))
	case !strings.HasPrefix(span, fmt.Sprintf("bytes %d-", have)):
		return fmt.Errorf("the server answered %s", response.Status)
	}
	for err == nil {
		_, err = io.CopyN(file, response.Body, 1<<16)
		idle.Reset(stall)
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
