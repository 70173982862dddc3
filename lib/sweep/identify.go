package sweep

import (
	"os"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/causalnb/causalnb/internal/digest"
	"github.com/causalnb/causalnb/lib/methods"
)

// identities is the stored answer of identify, which holds only for the program that wrote it.
type identities struct {
	Program  string      `json:"program"`
	Families [][2]string `json:"families"`
}

// identify finds every setup's family. That traces each one's graph, so for a sweep of built-in methods,
// whose graphs follow from the program, the settings and the data, the store keeps the answer.
func (p *Plan) identify() {
	program := ""
	if !slices.ContainsFunc(p.sweep.Methods, func(m Method) bool { return m.Custom != nil }) {
		program = programDigest()
	}
	note := p.store.Note("families-" + p.digest())
	var known identities
	if program != "" && note.Read(&known) && known.Program == program && len(known.Families) == len(p.setups) {
		for i, s := range p.setups {
			s.family, s.problem = known.Families[i][0], known.Families[i][1]
		}
		return
	}
	known = identities{program, make([][2]string, len(p.setups))}
	var workers errgroup.Group
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range p.setups {
		workers.Go(func() error {
			var err error
			if s.family, err = s.fit().Family(); err != nil {
				s.problem = err.Error()
			}
			known.Families[i] = [2]string{s.family, s.problem}
			return nil
		})
	}
	if _ = workers.Wait(); program != "" {
		_ = note.Write(known) // A read-only store only loses time.
	}
}

// digest identifies the setups by their settings and data.
func (p *Plan) digest() string {
	h := digest.New()
	described := map[*source]string{}
	for _, s := range p.setups {
		if described[s.source] == "" {
			described[s.source] = digest.Of(s.source.data.Spec, s.source.data.Train.Digest(), s.source.questions)
		}
		h.Add(described[s.source], s.method.Name(), methods.Settings(s.method), s.target)
	}
	return h.Sum()
}

// programDigest is empty if the program cannot be read.
func programDigest() string {
	path, _ := os.Executable()
	if runtime.GOOS == "linux" {
		path = "/proc/self/exe" // Still this program, if a new build has replaced its file.
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return ""
	}
	return digest.Of(content)
}
