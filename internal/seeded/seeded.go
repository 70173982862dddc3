// Package seeded derives independent random streams from one seed.
package seeded

import (
	"fmt"
	"math/rand/v2"

	"github.com/zeebo/xxh3"
)

// Stream returns the generator for a seed and a purpose, such as (3, "order", epoch).
// No stream depends on how much of another was used, so a run can resume at any step.
func Stream(seed int, purpose ...any) *rand.Rand {
	state := xxh3.Hash128(fmt.Appendln(nil, seed, purpose))
	return rand.New(rand.NewPCG(state.Hi, state.Lo))
}
