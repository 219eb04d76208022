package main

import (
	"fmt"
	"io"
	"sync"
)

// A progress counts finished steps on one line of a terminal, and is silent anywhere else.
// It is safe for concurrent use.
type progress struct {
	mutex       sync.Mutex
	terminal    io.Writer
	what        string
	done, total int
}

func (a *app) startProgress(what string, total int) *progress {
	p := &progress{terminal: io.Discard, what: what, total: total}
	if total > 1 && takesControlCodes(a.stderr) {
		p.terminal = a.stderr
	}
	p.advance(0)
	return p
}

func (p *progress) advance(steps int) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.done += steps
	fmt.Fprintf(p.terminal, "\r%s: %d of %d\x1b[K", p.what, p.done, p.total)
}

// finish erases the line.
func (p *progress) finish() { fmt.Fprint(p.terminal, "\r\x1b[K") }
