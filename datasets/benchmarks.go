package datasets

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/causalnb/causalnb/datasets/archive"
	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/datasets/sheet"
)

var (
	pacsDownload = archive.Download{
		Name: "pacs.zip", URL: "https://github.com/MachineLearning2020/Homework3-PACS/archive/d586a6cf3db84896fb6cc465c7bf51bdaf6d65d8.zip",
	}
	waterbirdsDownload = archive.Download{
		Name: "waterbirds.tar.gz", URL: "https://nlp.stanford.edu/data/dro/waterbird_complete95_forest2water2.tar.gz",
	}
	vlcsClasses      = strings.Fields("bird car chair dog person")
	imageCLEFClasses = strings.Fields("aeroplane bike bird boat bottle bus car dog horse monitor motorbike people")
)

func benchmark(name string, options []Option, download archive.Download, read func(root string) (catalog, error)) *Task {
	return configure(config{}, options).catalogTask(name, func(c config) (catalog, error) {
		root, err := obtain(c.dir, download)
		if err != nil {
			return catalog{}, err
		}
		return read(root)
	}, "data folder")
}

// obtain returns the folder of the user's copy, or else of the download.
func obtain(own string, download archive.Download) (dir string, err error) {
	switch {
	case own == "" && download.URL == "":
		return "", errors.New("it has no download: name your copy with --data or datasets.Dir")
	case own == "":
		if own, err = download.Path(); err != nil {
			return "", err
		}
	}
	return archive.Folder(own)
}

// lookFor returns the matches of a pattern in root, or else in the nearest folders below it that have any.
func lookFor(root, pattern string) (paths []string) {
	for depth := 0; depth < 4 && paths == nil; depth++ {
		matches, _ := fs.Glob(os.DirFS(root), strings.Repeat("[^._]*/", depth)+pattern)
		for _, match := range matches {
			paths = append(paths, filepath.Join(root, match))
		}
	}
	return paths
}

// PACS (Li et al., 2017) has 7 classes in the domains art_painting, cartoon, photo and sketch. Where the folder
// has the official lists, they give the validation split. Otherwise it is a random fifth, as in DomainBed.
func PACS(options ...Option) *Task {
	return benchmark("pacs", options, pacsDownload, func(root string) (catalog, error) {
		lists := lookFor(root, "*_crossval_kfold.txt")
		if found := lookFor(root, "art_painting"); found != nil {
			root = filepath.Dir(found[0])
		}
		all, err := readFolder(root)
		if err != nil {
			return all, err
		}
		official := map[string]bool{}
		for _, list := range lists {
			entries, err := readList(list)
			if err != nil {
				return all, err
			}
			for _, entry := range entries {
				official[filepath.Join(root, entry.path)] = true
			}
		}
		for i := range all.rows {
			if official[all.place(i)] {
				all.rows[i].Split = "val"
			}
		}
		return all, nil
	})
}

// VLCS (Fang et al., 2013) has 5 classes in 4 domains, as DOMAIN/CLASS/, or as DOMAIN/{train,crossval,test}/{0..4}/.
func VLCS(options ...Option) *Task {
	return benchmark("vlcs", options, archive.Download{}, func(path string) (catalog, error) {
		root, places, err := findImages(path)
		if err != nil {
			return catalog{}, err
		}
		places = slices.DeleteFunc(places, func(p []string) bool { return len(p) == 4 && p[1] == "full" }) // It repeats the others.
		if len(places) == 0 {
			return catalog{}, fmt.Errorf("%s has no train folders beside its full ones", root)
		}
		rows, err := layout(root, places)
		if err != nil {
			return catalog{}, err
		}
		for i, row := range rows {
			rows[i].Label = numbered(vlcsClasses, row.Label)
		}
		return photoCatalog(root, joinAll(root, places), rows, photo.Truncated)
	})
}

// numbered is the class that a label numbers, or else the label.
func numbered(classes []string, label string) string {
	if i, err := strconv.Atoi(label); err == nil && i >= 0 && i < len(classes) {
		return classes[i]
	}
	return label
}

// ImageCLEF is ImageCLEF-DA: 12 classes in the domains b, c, i and p, as DOMAIN/CLASS/, or with
// a list such as b_list.txt or list/bList.txt for each domain's folder.
func ImageCLEF(options ...Option) *Task {
	return benchmark("imageclef", options, archive.Download{}, func(root string) (catalog, error) {
		lists := lookFor(root, "[bcip]_list.txt")
		if lists == nil {
			lists = lookFor(root, "[bcip]List.txt")
		}
		if lists == nil {
			return readFolder(root)
		}
		var paths []string
		var rows []Row
		for _, list := range lists {
			domain := filepath.Base(list)[:1]
			files, err := imagesByName(root, domain)
			entries, listErr := readList(list)
			if err := errors.Join(err, listErr); err != nil {
				return catalog{}, err
			}
			for _, entry := range entries { // The lists' own folders are those of someone else's machine.
				paths = append(paths, cmp.Or(files[strings.ToLower(path.Base(entry.path))], filepath.Join(root, domain, path.Base(entry.path))))
				rows = append(rows, Row{Label: numbered(imageCLEFClasses, entry.label), Domain: domain})
			}
		}
		return photoCatalog(root, paths, rows, photo.Strict)
	})
}

func imagesByName(root, folder string) (map[string]string, error) {
	found := lookFor(root, folder)
	if found == nil {
		return nil, fmt.Errorf("%s has no folder %s", root, folder)
	}
	dir, places, err := findImages(found[0])
	files := map[string]string{}
	for _, path := range joinAll(dir, places) {
		files[strings.ToLower(filepath.Base(path))] = path
	}
	return files, err
}

type listEntry struct{ path, label string }

var listLine = regexp.MustCompile(`^(.+?)\s+(\d+)$`)

// readList reads lines of a path and a number.
func readList(path string) (entries []listEntry, err error) {
	content, err := os.ReadFile(path)
	for i, line := range strings.Split(string(content), "\n") {
		if match := listLine.FindStringSubmatch(strings.TrimSpace(line)); match != nil {
			entries = append(entries, listEntry{match[1], match[2]})
		} else if strings.TrimSpace(line) != "" {
			return nil, fmt.Errorf("%s, line %d: %q is not a path and a label", path, i+1, line)
		}
	}
	return entries, err
}

// Waterbirds (Sagawa et al., 2020) has land and water birds on land and water, with its official splits.
// A group is a kind of bird on a kind of background. It is for non-commercial research and education only.
func Waterbirds(options ...Option) *Task {
	return benchmark("waterbirds", options, waterbirdsDownload, func(root string) (catalog, error) {
		found := lookFor(root, "metadata*.csv")
		if found == nil {
			return catalog{}, fmt.Errorf("%s has no metadata.csv", root)
		}
		s, err := sheet.Read(found[0], "y")
		if err != nil {
			return catalog{}, err
		}
		if min(s.Column("place", "a"), s.Column("split"), s.Column(pathNames...)) < 0 {
			return catalog{}, fmt.Errorf("%s needs the columns img_filename, y, split and place", s.Path)
		}
		all, err := config{}.readSheet(s, s.Column("y"), s.Column("place", "a"))
		for i, row := range all.rows {
			all.rows[i].Label = numbered([]string{"land bird", "water bird"}, row.Label)
			all.rows[i].Group = numbered([]string{"on land", "on water"}, row.Group)
			all.rows[i].Split = numbered([]string{"train", "val", "test"}, row.Split)
		}
		return all, err
	})
}
