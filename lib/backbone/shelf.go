package backbone

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/internal/mapped"
	"github.com/causalnb/causalnb/lib/pretrained"
	"github.com/causalnb/causalnb/lib/store"
)

// version stands for the Go code between a file and its features. Raise it when that changes.
const version = 1

const idBytes = 32

// A shelf holds one backbone's results, in files that are written once and named by their checksum.
// A file has its photographs' IDs, and then a record for each: float32 features and 8-bit patches.
type shelf struct {
	model   *pretrained.Model
	id, dir string
	records map[string][]byte
}

func newShelf(model *pretrained.Model) *shelf {
	id := digest.Of(version, model.ID)
	return &shelf{model, id, filepath.Join(store.Default().Dir, "features", id), map[string][]byte{}}
}

func (s *shelf) recordBytes() int {
	shape := datasets.PatchShape(s.model.View.Side)
	return 4*s.model.Width + shape[0]*shape[1]*shape[2]
}

// read takes in the files that have any of the photographs, and returns those that are still missing, once each.
// A damaged file counts as missing.
func (s *shelf) read(photos []photo.Photo) (missing []photo.Photo) {
	wanted := map[string]bool{}
	for _, p := range photos {
		wanted[p.ID] = s.records[p.ID] == nil
	}
	files, _ := os.ReadDir(s.dir)
	for _, file := range files {
		content, _ := mapped.File(filepath.Join(s.dir, file.Name()))
		count := len(content) / (idBytes + s.recordBytes())
		ids := slices.Collect(slices.Chunk(content[:count*idBytes], idBytes))
		if slices.ContainsFunc(ids, func(id []byte) bool { return wanted[string(id)] }) && digest.Of(content) == file.Name() {
			for i, id := range ids {
				s.records[string(id)], wanted[string(id)] = content[count*idBytes+i*s.recordBytes():][:s.recordBytes()], false
			}
		}
	}
	for _, p := range photos {
		if wanted[p.ID] {
			missing, wanted[p.ID] = append(missing, p), false
		}
	}
	return missing
}

// A parcel is a file in the making.
type parcel struct{ ids, records []byte }

func (p *parcel) add(id string, features, patches []float32) {
	p.ids, p.records = append(p.ids, id...), append(p.records, digest.Bytes(features)...)
	for _, level := range patches {
		p.records = append(p.records, uint8(255*level+0.5))
	}
}

func (s *shelf) write(p *parcel) error {
	content := slices.Concat(p.ids, p.records)
	if *p = (parcel{}); len(content) == 0 {
		return nil
	}
	if err := os.MkdirAll(s.dir, 0o755); err != nil {
		return err
	}
	return renameio.WriteFile(filepath.Join(s.dir, digest.Of(content)), content, 0o644)
}

func (s *shelf) inputs(photos []photo.Photo) (features, patches datasets.Inputs) {
	records, width := make([][]byte, len(photos)), s.model.Width
	for i, p := range photos {
		records[i] = s.records[p.ID]
	}
	features = datasets.FromPhotosBy(photos, []int{width}, s.id, func(dst []float32, i int) { copy(dst, mapped.Floats(records[i][:4*width])) })
	return features, datasets.FromPhotosBy(photos, datasets.PatchShape(s.model.View.Side), s.id, func(dst []float32, i int) {
		for j, level := range records[i][4*width:] {
			dst[j] = float32(level) / 255
		}
	})
}
