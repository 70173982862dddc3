package scm_test

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	. "github.com/causalnb/causalnb/internal/testenv"
	"github.com/causalnb/causalnb/lib/scm"
)

// confounded is the paper's Figure 1: U causes X and Y, and the domain changes how X follows U.
func confounded(u, noiseX, noiseY float64) scm.Model {
	return scm.New().Switch("S").Coin("U", u).Coin("Ux", noiseX).Coin("Uy", noiseY).
		Variable("X", func(v scm.Values) int { return v("U") ^ v("S") ^ v("Ux") }).
		Variable("Y", func(v scm.Values) int { return (v("X") & v("U")) ^ v("Uy") })
}

func Example() {
	m := confounded(0.5, 0.1, 0)
	for domain := range 2 {
		seeing, _ := m.InDomain(domain).Given("X", 1).P("Y")
		doing, _ := m.InDomain(domain).Do("X", 1).P("Y")
		fmt.Printf("domain %d: P(y|x) = %.2f, P(y|do(x)) = %.2f\n", domain, seeing[1], doing[1])
	}
	// Output:
	// domain 0: P(y|x) = 0.90, P(y|do(x)) = 0.50
	// domain 1: P(y|x) = 0.10, P(y|do(x)) = 0.50
}

func TestAgreesWithBayesRuleAndTheBackDoor(t *testing.T) {
	Property(t, func(t *rapid.T) {
		chance := func(name string) float64 { return rapid.Float64Range(0.01, 0.99).Draw(t, name) }
		u, x, y := chance("u"), chance("x"), chance("y")
		m := confounded(u, x, y)
		flipped := func(p float64) float64 { return p*(1-y) + (1-p)*y }
		Near(t, "P(y|x)", Must(m.Given("X", 1).P("Y"))[1], flipped(u*(1-x)/(u*(1-x)+(1-u)*x)), 1e-12)
		for domain := range 2 {
			Near(t, "P(y|do(x))", Must(m.InDomain(domain).Do("X", 1).P("Y"))[1], flipped(u), 1e-12)
		}
	})
}

func TestSamplesFollowTheModelInAnyOrder(t *testing.T) {
	m := confounded(0.3, 0.2, 0.1).Given("X", 1)
	sample := Must(m.Sample(40_000, 1))
	for half := range slices.Chunk(sample["Y"], 20_000) {
		var mean float64
		for _, y := range half {
			mean += float64(y) / 20_000
		}
		Near(t, "the mean of Y", mean, Must(m.P("Y"))[1], 0.012)
	}
	if slices.Min(sample["X"]) != 1 {
		t.Error("a sample contradicts what was given")
	}
}

func TestGraphFollowsWhatMechanismsRead(t *testing.T) {
	m := confounded(0.5, 0.1, 0.1)
	if got := Must(m.Graph())[4].Parents; !slices.Equal(got, []string{"U", "S", "Ux"}) {
		t.Errorf("X has the parents %v", got)
	}
	if got := Must(m.Do("X", 0).Graph())[4]; len(got.Parents) > 0 || !got.Set {
		t.Errorf("after do(X), X is %+v", got)
	}
}

func TestMistakesAreNamed(t *testing.T) {
	m, huge := confounded(0.5, 0, 0), scm.New()
	for i := range 30 {
		huge = huge.Coin(fmt.Sprint("U", i), 0.5)
	}
	for want, model := range map[string]scm.Model{
		"must sum to 1":                  m.Exogenous("V", 0.5, 0.6),
		"X is defined twice":             m.Coin("X", 0.5),
		`unknown variable "Q"`:           m.Do("Q", 1),
		`Z: unknown variable "x"`:        m.Variable("Z", func(v scm.Values) int { return v("x") }),
		"reads Y, which is not defined":  m.Replace("X", func(v scm.Values) int { return v("Y") }),
		"Z: values must be from 0":       m.Variable("Z", func(scm.Values) int { return -1 }),
		"no domain switch":               scm.New().Coin("Y", 0.5).InDomain(1),
		"joint values, and the limit is": huge.Coin("Y", 0.5),
	} {
		_, err := model.P("Y")
		ErrorWith(t, err, want)
	}
	if _, err := m.Given("X", 1).Given("U", 0).P("Y"); !errors.Is(err, scm.ErrImpossible) {
		t.Errorf("got %v", err)
	}
}
