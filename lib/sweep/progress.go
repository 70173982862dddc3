package sweep

import (
	"fmt"
	"sync"
	"time"

	"github.com/causalnb/causalnb/internal/screen"
	"github.com/causalnb/causalnb/lib/device"
)

type progress struct {
	sync.Mutex
	screen               screen.Screen
	where                string
	total, ended, failed int
	started, drawn       time.Time
}

func startProgress(jobs int, lanes []device.Lane, quiet bool) *progress {
	p := &progress{screen: screen.New(quiet), total: jobs, where: fmt.Sprintf("on %s, %d at a time", lanes[0].Device, len(lanes)), started: time.Now()}
	p.screen.Say(fmt.Sprintf("Training %s %s", plural(jobs, "job"), p.where))
	return p
}

func (p *progress) done(j job, failed error) {
	p.Lock()
	defer p.Unlock()
	if p.ended++; failed != nil {
		p.failed++
		p.screen.Say(fmt.Sprintf("%s failed: %v", j, failed))
	}
	if time.Since(p.drawn) >= p.screen.Interval {
		left := time.Since(p.started).Seconds() / float64(p.ended) * float64(p.total-p.ended)
		p.screen.Draw(fmt.Sprintf("%d of %d jobs, about %.0f s left: %s", p.ended, p.total, left, j), float64(p.ended)/float64(p.total), nil)
		p.drawn = time.Now()
	}
}

func (p *progress) finish() {
	p.screen.Say(fmt.Sprintf("%d of %s finished in %.1f s %s", p.ended-p.failed, plural(p.total, "job"), time.Since(p.started).Seconds(), p.where))
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
