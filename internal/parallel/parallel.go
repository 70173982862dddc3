// Package parallel spreads a loop over the cores.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Each calls do for 0 to n − 1, with one run of the numbers on each core. A run stops at its first error.
func Each(n int, do func(i int) error) error {
	var workers errgroup.Group
	share := (n + runtime.GOMAXPROCS(0) - 1) / runtime.GOMAXPROCS(0)
	for first := 0; first < n; first += share {
		workers.Go(func() (err error) {
			for i := first; i < min(first+share, n) && err == nil; i++ {
				err = do(i)
			}
			return err
		})
	}
	return workers.Wait()
}
