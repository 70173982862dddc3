package archive_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/causalnb/causalnb/datasets/archive"
	. "github.com/causalnb/causalnb/internal/testenv"
)

func TestDownloadsResumeAndAreChecked(t *testing.T) {
	t.Setenv("CAUSALNB_HOME", t.TempDir())
	content := bytes.Repeat([]byte{0, 1, 2, 3, 4, 5, 6}, 30000)
	ranges := make(chan string, 9)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch ranges <- r.Header.Get("Range"); {
		case r.URL.Path == "/gone":
			http.NotFound(w, r)
		case r.URL.Path == "/login":
			_, _ = w.Write([]byte("<html>Sign in</html>"))
		case len(ranges) == 1:
			w.Header().Set("Content-Length", fmt.Sprint(len(content)))
			_, _ = w.Write(content[:100000])
		default:
			http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(content))
		}
	}))
	defer server.Close()

	good := archive.Download{Name: "a.tar", URL: server.URL, SHA256: fmt.Sprintf("%x", sha256.Sum256(content))}
	_, err := good.Path()
	ErrorWith(t, err, "unexpected EOF", "put the file at")
	if got := Must(os.ReadFile(Must(good.Path()))); !bytes.Equal(got, content) || Must(good.Path()) == "" || len(ranges) != 2 {
		t.Errorf("got %d bytes in %d requests", len(got), len(ranges))
	}
	for want, bad := range map[string]archive.Download{
		"SHA-256": {Name: "b.tar", URL: server.URL, SHA256: "00"}, "404": {Name: "b.tar", URL: server.URL + "/gone"}, "a web page": {Name: "b.tar", URL: server.URL + "/login"},
	} {
		_, err := bad.Path()
		ErrorWith(t, err, want)
	}
	Contains(t, <-ranges+" "+<-ranges, "bytes=0- bytes=100000-")
}

func TestArchivesStayInTheirFolder(t *testing.T) {
	home := t.TempDir()
	t.Setenv("CAUSALNB_HOME", home)
	unpack := func(headers ...tar.Header) (string, error) {
		var file bytes.Buffer
		packed := gzip.NewWriter(&file)
		entries := tar.NewWriter(packed)
		for _, header := range headers {
			NoError(t, entries.WriteHeader(&header))
		}
		NoError(t, entries.Close())
		NoError(t, packed.Close())
		path := filepath.Join(t.TempDir(), "data.tar.gz")
		WriteFile(t, path, file.Bytes())
		return archive.Folder(path)
	}
	for _, bad := range []tar.Header{{Name: "../escaped"}, {Name: home + "/escaped"}, {Name: "link", Linkname: home, Typeflag: tar.TypeSymlink}} {
		_, err := unpack(tar.Header{Name: "fine"}, bad)
		ErrorWith(t, err, bad.Name)
	}
	dir := Must(unpack(tar.Header{Name: "./a/b"}))
	if left := slices.Concat(Must(filepath.Glob(home+"/escaped")), Must(filepath.Glob(home+"/data/unpacked/*/*/*")), Must(filepath.Glob(home+"/data/unpacked/[ep][sa]*"))); !slices.Equal(left, []string{dir + "/a/b"}) {
		t.Errorf("the installation holds %q", left)
	}
}
