package backbone

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/gomlx/compute/dtypes"
	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/datasets/photo"
	"github.com/causalnb/causalnb/internal/parallel"
	"github.com/causalnb/causalnb/internal/screen"
	"github.com/causalnb/causalnb/lib/device"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/pretrained"
	"github.com/causalnb/causalnb/lib/store"
)

const saveEvery = 20 * time.Second

// extract returns a shelf that has every photograph. What it finishes is kept, even if it fails or is stopped.
func extract(model *pretrained.Model, photos []photo.Photo, deviceName string) (*shelf, error) {
	s := newShelf(model)
	if len(s.read(photos)) == 0 {
		return s, nil
	}
	ctx, stop := store.UntilInterrupt()
	defer stop()
	shown := screen.New(false)
	unlock, err := store.Default().Lock(ctx, s.id, func() { shown.Say(model.Name + ": waiting for another process that is extracting features") })
	if err != nil {
		return nil, err
	}
	defer unlock()
	if missing := s.read(photos); len(missing) > 0 {
		err = s.fill(ctx, missing, deviceName, shown)
	}
	if err == nil && len(s.read(photos)) > 0 {
		err = fmt.Errorf("the features cannot be read back from %s", s.dir)
	}
	return s, err
}

// A batch is decoded photographs. A row whose photograph cannot be read has a problem.
type batch struct {
	photos   []photo.Photo
	pixels   []float32
	problems []error
}

// decode works ahead of the device, in two buffers that it takes in turn.
func decode(ctx context.Context, photos []photo.Photo, view photo.View, rows int) <-chan batch {
	batches, size := make(chan batch), 3*view.Side*view.Side
	go func() {
		defer close(batches)
		pixels, spare := make([]float32, rows*size), make([]float32, rows*size)
		for chunk := range slices.Chunk(photos, rows) {
			b := batch{chunk, pixels, make([]error, len(chunk))}
			_ = parallel.Each(len(chunk), func(i int) error {
				b.problems[i] = view.Fill(b.pixels[i*size:], chunk[i])
				return nil
			})
			select {
			case batches <- b:
				pixels, spare = spare, pixels
			case <-ctx.Done():
				return
			}
		}
	}()
	return batches
}

func (s *shelf) fill(ctx context.Context, photos []photo.Photo, deviceName string, shown screen.Screen) error {
	const valuesPerPhoto = 3e7
	name, _, err := device.Choose(deviceName, device.Work{Total: valuesPerPhoto * float64(len(photos))})
	if err != nil {
		return err
	}
	backend, err := device.Open(name)
	if err != nil {
		return err
	}
	side, rows := s.model.View.Side, map[string]int{device.Go: 2 * device.Threads(device.Go), device.CPU: 8, device.CUDA: 64}[name]
	program, err := nets.Trace(backend, nets.Training, func(scope *nets.Scope) []*graph.Node {
		return []*graph.Node{nets.FrozenBackbone(scope, s.model, scope.Input("x", dtypes.Float32, rows, side, side, 3))}
	})
	if err != nil {
		return fmt.Errorf("backbone %s: %w", s.model.Name, err)
	}
	defer program.Close()
	session := nets.NewSession(backend, nil, 0)
	defer session.Close()

	var pending parcel
	var problems []error
	done, started := 0, time.Now()
	saved, drawn := started, started
	shown.Say(fmt.Sprintf("%s: extracting the features of %d images on %s", s.model.Name, len(photos), name))
	for b := range decode(ctx, photos, s.model.View, rows) {
		outputs, err := session.Run(program, nets.Inputs{"x": b.pixels}, nil)
		if err != nil {
			return errors.Join(err, s.write(&pending))
		}
		for i, p := range b.photos {
			if b.problems[i] != nil {
				problems = append(problems, b.problems[i])
			} else {
				pending.add(p.ID, outputs[0].Rows()[i], datasets.CutPatches(b.pixels[3*i*side*side:], side))
			}
		}
		if done += len(b.photos); time.Since(saved) > saveEvery {
			if saved, err = time.Now(), s.write(&pending); err != nil {
				return err
			}
		}
		if rate := float64(done) / time.Since(started).Seconds(); time.Since(drawn) > shown.Interval {
			shown.Draw(fmt.Sprintf("%d of %d images, %.0f s left: %s", done, len(photos), float64(len(photos)-done)/rate, s.model.Name), float64(done)/float64(len(photos)), nil)
			drawn = time.Now()
		}
	}
	shown.Say(fmt.Sprintf("%s: the features of %d images in %.1f s on %s", s.model.Name, done-len(problems), time.Since(started).Seconds(), name))
	if done < len(photos) {
		err = fmt.Errorf("%w after %d of %d images; the next use goes on from there", store.ErrInterrupted, done, len(photos))
	}
	return errors.Join(err, s.write(&pending), photo.Unreadable(problems))
}
