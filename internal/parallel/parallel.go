// Package parallel spreads a loop over the cores.
package parallel

import (
	"runtime"
	"sync"
	"sync/atomic"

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

// Share calls do for 0 to n − 1, on this goroutine and on up to so many others, each taking the next number when it is free.
// It suits work of well under a millisecond, which is not held up if the other cores are busy.
func Share(n, helpers int, do func(i int)) {
	var next atomic.Int64
	var pending sync.WaitGroup
	pending.Add(n)
	work := func() {
		for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
			do(i)
			pending.Done()
		}
	}
	for range min(helpers, runtime.GOMAXPROCS(0)-1) {
		go work()
	}
	work()
	pending.Wait()
}
