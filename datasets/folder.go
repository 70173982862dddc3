package datasets

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/causalnb/causalnb/datasets/archive"
	"github.com/causalnb/causalnb/datasets/photo"
)

// maxDepth stops a loop of symbolic links.
const maxDepth = 12

// Folder is a task of the photographs in a folder or an archive, laid out in one of these ways:
//
//	CLASS/image    train/CLASS/image    DOMAIN/CLASS/image    DOMAIN/train/CLASS/image
//
// val and test may stand beside train. The target domain and test may hold images with no class folders.
// Its inputs are thumbnails until package backbone gives it a network.
func Folder(path string, options ...Option) *Task {
	return configure(config{}, options).catalogTask(filepath.Base(path), func(config) (catalog, error) { return readFolder(path) })
}

// Photos lists the images in files, folders and archives, at any depth.
func Photos(paths ...string) (all []photo.Photo, err error) {
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && (info.IsDir() || archive.Is(path)) {
			root, places, err := findImages(path)
			if err != nil {
				return nil, err
			}
			files = joinAll(root, places)
		}
		photos, err := photo.Files(path, files, photo.Strict)
		if all = append(all, photos...); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func readFolder(path string) (catalog, error) {
	root, places, err := findImages(path)
	if err != nil {
		return catalog{}, err
	}
	rows, err := layout(root, places)
	if err != nil {
		return catalog{}, err
	}
	return photoCatalog(root, joinAll(root, places), rows, photo.Strict)
}

func photoCatalog(root string, paths []string, rows []Row, tolerance photo.Tolerance) (catalog, error) {
	photos, err := photo.Files(root, paths, tolerance)
	return catalog{x: FromPhotos(photos, Thumbnail), rows: rows, place: func(i int) string { return paths[i] }}, err
}

// layout reads each image's folders as its domain, split and class. It refuses what fits no one layout.
func layout(root string, places [][]string) ([]Row, error) {
	isSplit := func(name string) bool { return splitKinds[nameKey(name)] != "" }
	deepest := slices.MaxFunc(places, func(a, b []string) int { return len(a) - len(b) })
	depth, splitAt := len(deepest)-1, -1
	if depth >= 2 && !slices.ContainsFunc(places, func(p []string) bool { return len(p) < depth || !isSplit(p[depth-2]) }) {
		splitAt = depth - 2
	}
	if depth == 0 || depth > 3 || depth == 3 && splitAt < 0 {
		return nil, fmt.Errorf("%s is not at CLASS/image, DOMAIN/CLASS/image or DOMAIN/train/CLASS/image in %s", filepath.Join(deepest...), root)
	}
	rows, labelled := make([]Row, len(places)), map[string][]string{}
	for i, place := range places {
		if len(place) < max(depth, 2) {
			return nil, fmt.Errorf("in %s, %s is in no class or domain folder, as %s is", root, filepath.Join(place...), filepath.Join(deepest...))
		}
		if len(place) > depth {
			rows[i].Label = place[depth-1]
		}
		if splitAt >= 0 {
			rows[i].Split = place[splitAt]
		}
		if depth > 1 && splitAt != 0 {
			rows[i].Domain = place[0]
		}
		parent := filepath.Join(place[:depth-1]...)
		if other, seen := labelled[parent]; seen && len(other) != len(place) {
			return nil, fmt.Errorf("in %s, %s and %s lie at different depths, so their classes are unclear", root, filepath.Join(other...), filepath.Join(place...))
		}
		labelled[parent] = place
	}
	return rows, nil
}

// findImages returns each image's path below root, in parts. root is the folder, or where an archive was unpacked,
// less any folders around that hold nothing else.
func findImages(path string) (root string, places [][]string, err error) {
	if root, err = archive.Folder(path); err == nil {
		err = walk(root, nil, &places)
	}
	if err == nil && len(places) == 0 {
		err = fmt.Errorf("%s holds no images", path)
	}
	for err == nil && !slices.ContainsFunc(places, func(p []string) bool { return len(p) < 3 || p[0] != places[0][0] }) {
		root = filepath.Join(root, places[0][0])
		for i := range places {
			places[i] = places[i][1:]
		}
	}
	return root, places, err
}

// walk follows symbolic links, and passes over hidden files and what operating systems leave behind.
func walk(dir string, place []string, places *[][]string) error {
	if len(place) > maxDepth || len(*places) > MaxExamples {
		return fmt.Errorf("%s is over %d folders deep or past %d images: do symbolic links make a loop?", dir, maxDepth, MaxExamples)
	}
	entries, err := os.ReadDir(dir)
	slices.SortStableFunc(entries, func(a, b os.DirEntry) int { return cmp.Compare(norm.NFC.String(a.Name()), norm.NFC.String(b.Name())) })
	for _, entry := range entries {
		name := entry.Name()
		if err != nil || strings.HasPrefix(name, ".") || name == "__MACOSX" || name == "@eaDir" {
			continue
		}
		path, inner, kind := filepath.Join(dir, name), append(slices.Clip(place), name), entry.Type()
		if kind == os.ModeSymlink {
			info, err := os.Stat(path)
			if err != nil {
				return fmt.Errorf("a symbolic link leads nowhere: %w", err)
			}
			kind = info.Mode().Type()
		}
		if kind.IsDir() {
			err = walk(path, inner, places)
		} else if kind.IsRegular() && photo.IsImage(path) {
			*places = append(*places, inner)
		}
	}
	return err
}

func joinAll(root string, places [][]string) []string {
	paths := make([]string, len(places))
	for i, place := range places {
		paths[i] = filepath.Join(root, filepath.Join(place...))
	}
	return paths
}
