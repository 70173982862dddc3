package store

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"time"

	"github.com/google/renameio/v2"
	"github.com/nlpodyssey/safetensors"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

// Format is the version of the files that this release writes. It reads this and every earlier one.
const Format = 1

// The entries of a file's safetensors metadata.
const (
	formatEntry   = "causalnb.format"
	recordEntry   = "causalnb.record"
	historyEntry  = "causalnb.history"
	checksumEntry = "causalnb.checksum"
)

// ErrDamaged marks a file whose content is not what was written.
var ErrDamaged = errors.New("the file is damaged")

// A Record describes a run.
type Record struct {
	Key  string        `json:"key"`
	Task string        `json:"task"`
	Spec datasets.Spec `json:"spec"`
	// Method and Settings are the method's name and its settings as text.
	Method   string            `json:"method"`
	Settings map[string]string `json:"settings"`
	// Builtin says that Method and Settings are enough to rebuild the method.
	Builtin bool   `json:"builtin"`
	Target  string `json:"target,omitempty"`
	Seed    int    `json:"seed"`

	// Version, Device and Threads are what ran the last step. They are not part of the key.
	Version string `json:"version"`
	Device  string `json:"device"`
	Threads int    `json:"threads"`
	// Step is how many of Steps are done, and ResumedAt the step from which the run last went on.
	Step      int `json:"step"`
	Steps     int `json:"steps"`
	ResumedAt int `json:"resumed_at"`
	// TrainSeconds is the time spent in steps, without loading and compiling.
	TrainSeconds float64   `json:"train_seconds"`
	Saved        time.Time `json:"saved"`
}

// Finished reports whether every step is done.
func (r Record) Finished() bool { return r.Step == r.Steps }

// A Run is the content of one file. An unfinished one also holds the optimiser's variables in Weights.
type Run struct {
	Record
	History []trainer.Point
	Weights nets.Weights
	// Checksum identifies the file's content. Read and Write set it.
	Checksum string
}

// Write saves a run as one safetensors file. Readers see the old file or the new one, never a part.
func Write(path string, run *Run) error {
	record, err := json.Marshal(run.Record)
	history, historyErr := json.Marshal(run.History)
	if err := errors.Join(err, historyErr); err != nil {
		return err
	}
	views := map[string]view{}
	for name, array := range run.Weights {
		views[name] = view{array}
	}
	metadata := map[string]string{formatEntry: strconv.Itoa(Format), recordEntry: string(record), historyEntry: string(history)}
	run.Checksum = checksum(metadata, run.Weights)
	metadata[checksumEntry] = run.Checksum
	content, err := safetensors.Serialize(views, metadata)
	if err != nil {
		return err
	}
	return renameio.WriteFile(path, content, 0o644)
}

// view is a safetensors.View. The package's own refuses scalars, which the format allows.
type view struct{ array nets.Array }

func (view) DType() safetensors.DType { return safetensors.F32 }
func (v view) Data() []byte           { return digest.Bytes(v.array.Data) }
func (v view) DataLen() uint64        { return uint64(len(v.Data())) }

func (v view) Shape() []uint64 {
	shape := make([]uint64, len(v.array.Dims))
	for i, dim := range v.array.Dims {
		shape[i] = uint64(dim)
	}
	return shape
}

// Read loads a file that Write made, and checks all of it.
func Read(path string) (*Run, error) {
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	run, err := decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return run, nil
}

func decode(content []byte) (*Run, error) {
	_, header, err := safetensors.ReadMetadata(content)
	if err != nil {
		return nil, damaged(err)
	}
	metadata := header.Metadata()
	run := &Run{Weights: nets.Weights{}}
	if run.Record, err = decodeRecord(metadata); err != nil {
		return nil, err
	}
	tensors, err := safetensors.Deserialize(content)
	if err := errors.Join(err, json.Unmarshal([]byte(metadata[historyEntry]), &run.History)); err != nil {
		return nil, damaged(err)
	}
	for _, tensor := range tensors.Tensors() {
		array := nets.Array{Data: make([]float32, tensor.TensorView.DataLen()/4)}
		copy(digest.Bytes(array.Data), tensor.TensorView.Data())
		for _, dim := range tensor.TensorView.Shape() {
			array.Dims = append(array.Dims, int(dim))
		}
		run.Weights[tensor.Name] = array
	}
	if run.Checksum = checksum(metadata, run.Weights); run.Checksum != metadata[checksumEntry] {
		return nil, damaged(errors.New("its checksum does not match"))
	}
	return run, nil
}

// readRecord reads a file's header only, so it cannot tell whether the weights are whole.
func readRecord(path string) (Record, error) {
	file, err := os.Open(path)
	if err != nil {
		return Record{}, err
	}
	defer func() { _ = file.Close() }()
	var length int64
	var header struct {
		Metadata map[string]string `json:"__metadata__"`
	}
	if err = binary.Read(file, binary.LittleEndian, &length); err == nil {
		err = json.NewDecoder(io.LimitReader(file, length)).Decode(&header)
	}
	if err != nil {
		return Record{}, damaged(err)
	}
	return decodeRecord(header.Metadata)
}

func decodeRecord(metadata map[string]string) (record Record, err error) {
	format, err := strconv.Atoi(metadata[formatEntry])
	if err != nil || format < 1 {
		return record, damaged(errors.New("it does not say that it is a causalnb run"))
	}
	if format > Format {
		return record, fmt.Errorf("it has format %d, and this release reads up to %d: upgrade causalnb", format, Format)
	}
	if err := json.Unmarshal([]byte(metadata[recordEntry]), &record); err != nil {
		return record, damaged(err)
	}
	return record, nil
}

func checksum(metadata map[string]string, weights nets.Weights) string {
	h := digest.New()
	h.Add(metadata[recordEntry], metadata[historyEntry])
	for _, name := range slices.Sorted(maps.Keys(weights)) {
		h.Add(name, weights[name].Dims, weights[name].Data)
	}
	return h.Sum()
}

func damaged(cause error) error { return fmt.Errorf("%w: %w", ErrDamaged, cause) }
