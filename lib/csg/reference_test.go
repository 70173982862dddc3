package csg_test

import (
	"encoding/json"
	"maps"
	"os"
	"slices"
	"testing"

	"github.com/gomlx/compute"
	"github.com/gomlx/gomlx/core/autodiff"
	"github.com/gomlx/gomlx/core/graph"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/csg"
	"github.com/causalnb/causalnb/lib/dist"
)

type priorValues struct {
	MeanS []float64   `json:"mean_s"`
	MeanV []float64   `json:"mean_v"`
	Lss   [][]float64 `json:"L_ss"`
	Mvs   [][]float64 `json:"M_vs"`
	Lvv   [][]float64 `json:"L_vv"`
}

func (p priorValues) prior(g *graph.Graph) (prior *dist.Block, mvs *graph.Node) {
	mvs = graph.Const(g, p.Mvs)
	return dist.NewBlock(graph.Const(g, p.MeanS), graph.Const(g, p.MeanV), graph.Const(g, p.Lss), mvs, graph.Const(g, p.Lvv)), mvs
}

// A referenceCase holds values that the CSG authors' implementation computed in float64.
type referenceCase struct {
	Source     priorValues `json:"source_prior"`
	Target     priorValues `json:"target_prior"`
	MeanS      [][]float64 `json:"q_mean_s"`
	StdS       [][]float64 `json:"q_std_s"`
	MeanV      [][]float64 `json:"q_mean_v"`
	StdV       [][]float64 `json:"q_std_v"`
	Decoded    [][]float64 `json:"decoded_mean"`
	DecoderStd float64     `json:"decoder_std"`
	X, Logits  [][]float64
	Y          []int32
	Expected   map[string]json.RawMessage
}

func (c referenceCase) values(g *graph.Graph) map[string]*graph.Node {
	node := func(value any) *graph.Node { return graph.Const(g, value) }
	source, mvs := c.Source.prior(g)
	target, _ := c.Target.prior(g)
	z := dist.Latent{S: node(c.MeanS), V: node(c.MeanV)}
	terms := func(working dist.Prior) csg.Terms {
		one := func(x *graph.Node) *graph.Node { return graph.ExpandAxes(x, 0) }
		return csg.Terms{
			Likelihood: one(dist.Normal{Mean: node(c.Decoded), Std: node(c.DecoderStd)}.LogProb(node(c.X))),
			Label:      one(dist.Categorical{Logits: node(c.Logits)}.LogProb(node(c.Y))),
			Prior:      one(source.LogProb(z)),
			Working:    one(working.LogProb(z)),
			Posterior:  one(graph.Add(dist.Normal{Mean: z.S, Std: node(c.StdS)}.LogProb(z.S), dist.Normal{Mean: z.V, Std: node(c.StdV)}.LogProb(z.V))),
		}
	}
	plain, independent, adapted := terms(source), terms(dist.Independent(source)), terms(target)
	return map[string]*graph.Node{
		"log_p_s":                     source.S().LogProb(z.S),
		"log_p_v":                     source.V().LogProb(z.V),
		"log_p_v_given_s":             source.VGivenS(z.S).LogProb(z.V),
		"log_p_sv":                    source.LogProb(z),
		"log_target_p_sv":             target.LogProb(z),
		"csg_labelweight_0":           plain.ELBO(0),
		"csg_labelweight_1":           plain.ELBO(1),
		"csg_ind_labelweight_0":       independent.ELBO(0),
		"csg_ind_labelweight_1":       independent.ELBO(1),
		"csg_da_source_labelweight_0": adapted.ELBO(0),
		"csg_da_source_labelweight_1": adapted.ELBO(1),
		"csg_da_target":               adapted.UnlabelledELBO(),

		"grad_M_vs_of_sum_csg_ind_labelweight_0": autodiff.Gradient(graph.ReduceAllSum(independent.ELBO(0)), mvs)[0],
	}
}

func TestObjectivesMatchTheAuthors(t *testing.T) {
	var cases []referenceCase
	NoError(t, json.Unmarshal(Must(os.ReadFile("testdata/csg_objectives.json")), &cases))
	EachBackend(t, func(t *testing.T, backend compute.Backend) {
		for _, c := range cases {
			names := slices.Sorted(maps.Keys(c.Expected))
			got := Compute(backend, func(g *graph.Graph) (results []*graph.Node) {
				values := c.values(g)
				for _, name := range names {
					results = append(results, values[name])
				}
				return results
			})
			for i, name := range names {
				var want []float64
				if json.Unmarshal(c.Expected[name], &want) != nil {
					var rows [][]float64
					NoError(t, json.Unmarshal(c.Expected[name], &rows))
					want = slices.Concat(rows...)
				}
				Close(t, name, got[i], want, 1e-6)
			}
		}
	})
}
