package datasets

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"

	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/seeded"
)

// Pasted makes a task as Waterbirds was made, from foregrounds/CLASS/ and backgrounds/PLACE/ in a folder.
// A foreground should be transparent around its subject. Classes and places pair up in their sorted order.
//
// Correlation, 0.9 unless given, is that of class and place in training: of two places, a class is in its own
// (1 + correlation)/2 of the time. In "val" and "test" it is 0. A group is a class in a place. PerClass sets the number of
// training images of each class, which is 500 unless given. No foreground or background is in two splits.
func Pasted(dir string, options ...Option) *Task {
	c := configure(config{correlation: 0.9}, options)
	return c.task("pasted "+filepath.Base(dir), func() (Data, error) {
		subjects, classes, err := readPiles(filepath.Join(dir, "foregrounds"))
		if err != nil {
			return Data{}, err
		}
		scenes, places, err := readPiles(filepath.Join(dir, "backgrounds"))
		if err != nil {
			return Data{}, err
		}
		perClass, k := cmp.Or(c.perClass, 500), len(classes)
		if len(places) != k || k < 2 || !(c.correlation >= 0 && c.correlation <= 1) || perClass < 2 || perClass > MaxExamples/(2*k) {
			return Data{}, fmt.Errorf("it needs as many places (%d) as classes (%d), a correlation (%v) from 0 to 1, and from 2 to %d images a class", len(places), k, c.correlation, MaxExamples/(2*k))
		}
		var photos []photo.Photo
		var rows []Row
		for part, split := range []string{"train", "val", "test"} {
			count, correlation := max(perClass/2, k), 0.0
			if split == "train" {
				count, correlation = perClass, c.correlation
			}
			for y, class := range classes {
				rng := seeded.Stream(c.seed, "pasted", split, y)
				tied := int(math.Round(correlation * float64(count)))
				for i := range count {
					place := y
					if i >= tied {
						place = (y + 1 + i - tied) % k
					}
					photos = append(photos, photo.Paste(drawFrom(subjects[y], part, rng), drawFrom(scenes[place], part, rng), 0.4+0.3*rng.Float64(), 0.2+0.6*rng.Float64(), 0.2+0.6*rng.Float64()))
					rows = append(rows, Row{Label: class, Group: places[place], Split: split})
				}
			}
		}
		return config{}.divide(catalog{x: FromPhotos(photos, Thumbnail), rows: rows})
	}, "correlation", "per class")
}

// drawFrom takes from the first three fifths of a pile for part 0, and from one of the last two for 1 and 2.
func drawFrom(pile []photo.Photo, part int, rng *rand.Rand) photo.Photo {
	n, fifth := len(pile), max(1, len(pile)/5)
	ends := []int{0, n - 2*fifth, n - fifth, n}
	return pile[ends[part]+rng.IntN(ends[part+1]-ends[part])]
}

// readPiles returns the photographs in each subfolder, in an order that has nothing to do with their names.
func readPiles(dir string) (piles [][]photo.Photo, names []string, err error) {
	all, err := readFolder(dir)
	if err != nil {
		return nil, nil, err
	}
	labels := all.column(func(r Row) string { return r.Label })
	kinds := newVocabulary(labels)
	piles = make([][]photo.Photo, len(kinds.names))
	for i, p := range all.x.Photos() {
		if all.rows[i] != (Row{Label: all.rows[i].Label}) {
			return nil, nil, all.errorAt(i, "it must lie directly in a subfolder of %s", dir)
		}
		piles[kinds.find(labels[i])] = append(piles[kinds.find(labels[i])], p)
	}
	for i, pile := range piles {
		if slices.SortFunc(pile, func(a, b photo.Photo) int { return cmp.Compare(a.ID, b.ID) }); len(pile) < 3 {
			return nil, nil, fmt.Errorf("%s needs at least 3 images, one for each split", filepath.Join(dir, kinds.names[i]))
		}
	}
	return piles, kinds.names, nil
}
