package trainer_test

import (
	"fmt"
	"os"

	"github.com/gomlx/gomlx/core/graph"

	"github.com/causalnb/causalnb/datasets"
	"github.com/causalnb/causalnb/lib/dist"
	"github.com/causalnb/causalnb/lib/lab"
	"github.com/causalnb/causalnb/lib/nets"
	"github.com/causalnb/causalnb/lib/trainer"
)

func ExampleCustom() {
	dir := lab.Must(os.MkdirTemp("", "example"))
	defer func() { _ = os.RemoveAll(dir) }()
	label := func(s *nets.Scope, x *graph.Node) dist.Categorical {
		return dist.Categorical{Logits: nets.Dense(s, x, 2)}
	}
	linear := trainer.Custom{
		Recipe: trainer.Adam(0.05, trainer.Epochs(3)),
		Loss: func(s *nets.Scope, b trainer.Batch) []trainer.Term {
			return []trainer.Term{{Name: "label loss", Weight: 1, Value: graph.Neg(label(s, b.X).LogProb(b.Y))}}
		},
		Predict: func(s *nets.Scope, x *graph.Node) *graph.Node { return label(s, x).Prediction() },
	}
	fmt.Printf("%.1f\n", lab.Must(lab.Fit(datasets.Synthetic(), linear, lab.StoreIn(dir), lab.Quiet()).Score("val")))
	// Output: 0.9
}
