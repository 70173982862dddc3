package datasets

import (
	"slices"
	"sync"

	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/digest"
)

// Thumbnail is how a task of photographs gives them until it has a backbone.
var Thumbnail = photo.View{Resize: 64, Side: 64}

// keptValues bounds the pixels that one Inputs keeps in memory, to save decoding them again.
const keptValues = 128 << 20

// unreadable carries an image's error out of a fill function.
type unreadable struct{ error }

// FromPhotos gives photographs as pixels from 0 to 1, which are decoded on demand.
func FromPhotos(photos []photo.Photo, view photo.View) Inputs {
	var kept sync.Map
	return FromPhotosBy(photos, view.Shape(), digest.Of(view), func(dst []float32, i int) {
		if pixels, ok := kept.Load(i); ok {
			copy(dst, pixels.([]float32))
			return
		}
		if err := view.Fill(dst, photos[i]); err != nil {
			panic(unreadable{err})
		}
		if len(photos)*len(dst) <= keptValues {
			kept.Store(i, slices.Clone(dst))
		}
	})
}

// FromPhotosBy gives something computed of each photograph, such as its features. identity must change whenever fill does.
func FromPhotosBy(photos []photo.Photo, shape []int, identity string, fill func(dst []float32, i int)) Inputs {
	x := generated(len(photos), shape, fill, func() string {
		h := digest.New()
		h.Add(identity)
		for _, p := range photos {
			h.Add([]byte(p.ID))
		}
		return h.Sum()
	})
	x.photo = func(i int) photo.Photo { return photos[i] }
	return x
}

// Photos returns the photograph behind each example, or nil if there are none.
func (x Inputs) Photos() (photos []photo.Photo) {
	for i := 0; x.photo != nil && i < x.count; i++ {
		photos = append(photos, x.photo(i))
	}
	return photos
}

// CutPatches takes PatchValues values, 2×2 pixels of 3 channels, every PatchSpacing pixels.
const (
	PatchValues  = 12
	PatchSpacing = 16
)

// PatchShape is the shape of what CutPatches returns.
func PatchShape(side int) []int {
	grid := (side-2)/PatchSpacing + 1
	return []int{grid, grid, PatchValues}
}

// CutPatches takes a patch at every 16th row and column of a square colour image.
// Those are all the pixels that the transportability paper's patch branch reads.
func CutPatches(pixels []float32, side int) (patches []float32) {
	for y := 0; y < side-1; y += PatchSpacing {
		for x := 0; x < side-1; x += PatchSpacing {
			patches = append(append(patches, pixels[3*(y*side+x):][:6]...), pixels[3*((y+1)*side+x):][:6]...)
		}
	}
	return patches
}
