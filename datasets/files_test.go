package datasets_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"fmt"
	"image"
	"image/color"
	"image/gif"
	"image/jpeg"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/bmp"

	"github.com/causalnb/causalnb/datasets"
	. "github.com/causalnb/causalnb/internal/testenv"
)

func TestFolderLayouts(t *testing.T) {
	for name, c := range map[string]struct {
		folders string
		options []datasets.Option
		want    string
	}{
		"classes":           {"cat dog", nil, "[cat dog] train 8 val 2"},
		"wrapped":           {"all/my/cat all/my/dog", nil, "[cat dog] train 8 val 2"},
		"numbers":           {"10 2 1", nil, "[1 2 10] train 12 val 3"},
		"splits":            {"Train/a Train/b valid/a valid/b test/b", nil, "[a b] train 10 val 10 test 5"},
		"unlabelled test":   {"train/a train/b test", nil, "[a b] train 8 val 2 unlabelled test 5"},
		"domains":           {"x/a x/b y/a y/b z/b", []datasets.Option{datasets.Target("Z")}, "[a b] train 16 val 4 target 5"},
		"sources":           {"x/a x/b y/a y/b z/b", []datasets.Option{datasets.Target("z"), datasets.Sources("y"), datasets.PerClass(3)}, "[a b] train 4 val 2 target 3"},
		"unlabelled target": {"x/a x/b z", []datasets.Option{datasets.Target("z")}, "[a b] train 8 val 2 unlabelled target 5"},
	} {
		if got := Sizes(Must(datasets.Folder(PhotoFolder(t, 5, strings.Fields(c.folders)...), c.options...).Data())); got != c.want {
			t.Errorf("%s gave %s, want %s", name, got, c.want)
		}
	}
}

func TestClassesAreMatchedByName(t *testing.T) {
	dir := PhotoFolder(t, 5, "one/ant", "one/Big café", "one/zebra", "two/big_cafe\u0301", "two/ZEBRA")
	data := Must(datasets.Folder(dir, datasets.Target("two")).Data())
	if got := slices.Compact(slices.Sorted(slices.Values(data.Tests[0].Y))); !slices.Equal(got, []int{1, 2}) || data.Classes[1] != "Big café" {
		t.Errorf("the target has labels %v of %q", got, data.Classes)
	}
}

func TestUnclearFoldersAreRefused(t *testing.T) {
	target := datasets.Target("z")
	for want, task := range map[string]*datasets.Task{
		"which domain to leave out":    datasets.Folder(PhotoFolder(t, 2, "x/a", "x/b", "z/a")),
		"has no domains":               datasets.Folder(PhotoFolder(t, 2, "a", "b"), target),
		`unknown class "c"`:            datasets.Folder(PhotoFolder(t, 2, "x/a", "x/b", "z/c"), target),
		"different depths":             datasets.Folder(PhotoFolder(t, 2, "a", "a/more", "b")),
		"it has no label":              datasets.Folder(PhotoFolder(t, 2, "x/a", "x/b", "y", "z/a"), target),
		"both a source and the target": datasets.Folder(PhotoFolder(t, 2, "x/a", "z/a"), target, datasets.Sources("z")),
		"holds no images":              datasets.Folder(t.TempDir()),
	} {
		_, err := task.Data()
		ErrorWith(t, err, want)
	}
}

func encoded(encode func(io.Writer, image.Image) error, picture image.Image) []byte {
	var file bytes.Buffer
	if err := encode(&file, picture); err != nil {
		panic(err)
	}
	return file.Bytes()
}

func toJPEG(w io.Writer, picture image.Image) error { return jpeg.Encode(w, picture, nil) }

// Each file is black on the left and white on the right, once it is upright and on white.
func TestOrdinaryImageFiles(t *testing.T) {
	paint := func(picture interface {
		image.Image
		Set(x, y int, c color.Color)
	}, light color.Color, sideways bool) image.Image {
		for i := range 32 * 32 {
			if picture.Set(i%32, i/32, color.Black); sideways && i/32 < 16 || !sideways && i%32 >= 16 {
				picture.Set(i%32, i/32, light)
			}
		}
		return picture
	}
	square := image.Rect(0, 0, 32, 32)
	plain := paint(image.NewRGBA(square), color.White, false)
	const turnClockwise = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	dir := t.TempDir()
	for name, content := range map[string][]byte{
		"a b é.JPG": encoded(toJPEG, plain), "really-png.jpeg": encoded(png.Encode, plain), "no-extension": encoded(png.Encode, plain),
		"a.bmp": encoded(bmp.Encode, plain), "a.gif": encoded(func(w io.Writer, m image.Image) error { return gif.Encode(w, m, nil) }, plain),
		"grey.jpg": encoded(toJPEG, paint(image.NewGray(square), color.White, false)), "deep.png": encoded(png.Encode, paint(image.NewGray16(square), color.White, false)),
		"clear.png":  encoded(png.Encode, paint(image.NewNRGBA(square), color.Transparent, false)),
		"turned.jpg": slices.Insert(encoded(toJPEG, paint(image.NewRGBA(square), color.White, true)), 2, []byte(turnClockwise)...),
		"cmyk.jpg":   Must(os.ReadFile("testdata/cmyk.jpg")), "lossy.webp": Must(os.ReadFile("testdata/lossy.webp")),
		".DS_Store": {1}, "__MACOSX/._a.jpg": {1}, "Thumbs.db": {1}, "notes.txt": {1},
	} {
		WriteFile(t, filepath.Join(dir, name), content)
	}
	NoError(t, os.Symlink("a.bmp", filepath.Join(dir, "link.bmp")))
	photos := Must(datasets.Photos(dir))
	if len(photos) != 12 {
		t.Errorf("found %d images", len(photos))
	}
	for i, pixels := range datasets.FromPhotos(photos, datasets.Thumbnail).Rows() {
		Close(t, photos[i].Name, slices.Concat(pixels[3*(64*8+8):][:3], pixels[3*(64*8+56):][:3], pixels[3*(64*56+56):][:3]), []float32{0, 0, 0, 1, 1, 1, 1, 1, 1}, 0.1)
	}
}

func TestUnreadableImagesAreNamed(t *testing.T) {
	dir := PhotoFolder(t, 3, "a", "b")
	whole := encoded(toJPEG, Must(Must(datasets.Photos(dir))[0].Open()))
	WriteFile(t, dir+"/a/cut.jpg", whole[:len(whole)-20])
	photos := Must(datasets.Photos(dir + "/a/cut.jpg"))
	ErrorWith(t, datasets.FromPhotos(photos, datasets.Thumbnail).Fill(make([]float32, 3*64*64), 0), "cut.jpg")

	huge := slices.Clone(whole)
	binary.BigEndian.PutUint32(huge[bytes.Index(huge, []byte{0xff, 0xc0})+5:], 60000<<16|60000)
	for name, content := range map[string][]byte{"empty.png": nil, "phone.HEIC": []byte("ftypheic"), "huge.jpg": huge} {
		WriteFile(t, filepath.Join(dir, "b", name), content)
	}
	_, err := datasets.Folder(dir).Data()
	ErrorWith(t, err, "3 of the images", "empty.png", "phone.HEIC", "huge.jpg: it is 60000×60000")

	NoError(t, os.Symlink("..", dir+"/a/loop"))
	_, err = datasets.Folder(dir).Data()
	ErrorWith(t, err, "loop")
}

func TestAChangedImageChangesTheDigest(t *testing.T) {
	dir := PhotoFolder(t, 3, "a", "b")
	digest := func(path string) string {
		data := Must(datasets.Folder(path).Data())
		return data.Train.Digest() + data.Val.Digest()
	}
	before := digest(dir)
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	NoError(t, w.AddFS(os.DirFS(dir)))
	NoError(t, w.Close())
	path := filepath.Join(t.TempDir(), "copy.ZIP")
	if WriteFile(t, path, packed.Bytes()); digest(path) != before {
		t.Error("an archive of the folder has another digest")
	}
	if WriteFile(t, dir+"/a/0.png", Must(os.ReadFile(dir+"/b/1.png"))); digest(dir) == before {
		t.Error("the digest did not change")
	}
}

const table = "id,width,height,domain,label\n1,1.5,10,x,a\n2,2.5,20,x,a\n3,3.5,30,x,b\n4,4.5,40,x,b\n5,5.5,50,z,b\n"

func readTable(t *testing.T, content string, options ...datasets.Option) (*datasets.Data, error) {
	path := filepath.Join(t.TempDir(), "table.csv")
	WriteFile(t, path, []byte(content))
	return datasets.CSV(path, append(options, datasets.Target("z"))...).Data()
}

func TestCSVAsPeopleSaveIt(t *testing.T) {
	want := Must(readTable(t, table))
	Close(t, "target", want.Tests[0].X.At(0), []float32{50, 5.5}, 0)
	for _, content := range []string{
		"\ufeff" + strings.ReplaceAll(table, "\n", "\r\n,,,,\r\n"), "My table\n\n" + strings.ReplaceAll(table, ",", "\t"),
		strings.NewReplacer(",", "; ", ".", ",").Replace(table), strings.Replace(table, "width,height,domain,label", `Width,HEIGHT ,Domain,"Class"`, 1),
	} {
		if got := Must(readTable(t, content)); got.Train.Digest() != want.Train.Digest() || got.Tests[0].Digest() != want.Tests[0].Digest() {
			t.Errorf("%q was read otherwise", content)
		}
	}
	for content, parts := range map[string][]string{
		strings.Replace(table, "2.5", "", 1):                       {"line 3", "width"},
		strings.Replace(table, "2.5", `"1,234"`, 1):                {"line 3", "1,234"},
		strings.Replace(table, "2.5", "2,5", 1):                    {"line 3", "6 values"},
		strings.Replace(table, ",a\n", ",aa\n", 1):                 {"line 2", "only training example"},
		strings.NewReplacer(",", ";", ".5", ".500").Replace(table): {"line 2", "1.500"},
		strings.Replace(table, "label", "kind", 1):                 {"--label"},
		strings.Replace(table, "height", "Width", 1):               {"two columns"},
		strings.Replace(table, ",a\n", ",\xe9\n", 2):               {"UTF-8"},
	} {
		_, err := readTable(t, content)
		ErrorWith(t, err, parts...)
	}
}

func TestCSVOfPhotographsWithGroups(t *testing.T) {
	dir, content := PhotoFolder(t, 8, "all"), "path,label,group,split\n"
	for i := range 8 {
		content += fmt.Sprintf("all\\%d.png,%d.0,g%d,%s\n", i, i%2, i/2%2, []string{"train", "train", "val", "test"}[i/2])
	}
	WriteFile(t, dir+"/list.csv", []byte(content))
	data := Must(datasets.CSV(dir + "/list.csv").Data())
	Contains(t, fmt.Sprint(Sizes(data), data.GroupSizes, data.Groups[data.Tests[0].Group[0]]), "train 4 val 2 test 2[1 1 1 1]0.0, g1")
}

func TestNumPyAndSlicesAgree(t *testing.T) {
	dir := t.TempDir()
	WriteFile(t, dir+"/x/x.npy", NpyFile("<f8", "4, 2", true, []float64{1, 2, 3, 4, 10, 20, 30, 40}))
	WriteFile(t, dir+"/x/y.npy", NpyFile("<i8", "4,", false, []int64{7, 7, 3, 3}))
	WriteFile(t, dir+"/z/x.npy", NpyFile("<f4", "1, 2", false, []float32{5, 50}))
	got := Must(datasets.NumPy(dir, datasets.Target("z")).Data())
	rows := []datasets.Row{{Label: "7", Domain: "x"}, {Label: "7", Domain: "x"}, {Label: "3", Domain: "x"}, {Label: "3", Domain: "x"}, {Domain: "z"}}
	want := Must(datasets.FromSlices("slices", [][]float32{{1, 10}, {2, 20}, {3, 30}, {4, 40}, {5, 50}}, rows, datasets.Target("z")).Data())
	if got.Train.Digest() != want.Train.Digest() || Sizes(got) != "[3 7] train 2 val 2 unlabelled target 1" {
		t.Errorf("got %s with %v", Sizes(got), got.Train.X.Rows())
	}
	Near(t, "the ratio of the columns' deviations", float64(got.InputStd[1]/got.InputStd[0]), 10, 1e-5)
	WriteFile(t, dir+"/z/x.npy", NpyFile("<f4", "9000000000, 2", false, []float32{5, 50}))
	_, err := datasets.NumPy(dir, datasets.Target("z")).Data()
	ErrorWith(t, err, "too short")
}
