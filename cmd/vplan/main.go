// Command vplan plans the vectorization of the loops in LLVM IR. Run `vplan --help` for its use.
package main

import (
	"context"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"syscall"
)

func main() {
	delayFirstCollection()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A closed pipe must be an error from Write, not sudden death, so that children are stopped and a
	// failed check still sets the exit code. Ignoring the signal instead would pass that on to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

// delayFirstCollection lets the heap reach 32 MiB before it is first collected, and then returns to Go's
// defaults. Most runs end before that, and save about a fifth of their CPU time.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const percent = 800 // the first collection comes at 4 MiB × percent / 100
	usual := debug.SetGCPercent(percent)
	runtime.AddCleanup(new([32]byte), func(usual int) { debug.SetGCPercent(usual) }, usual)
}
