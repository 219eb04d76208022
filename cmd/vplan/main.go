// Command vplan plans the vectorization of the loops in LLVM IR. Run `vplan --help` for its use.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	context.AfterFunc(ctx, stop) // a second signal ends the process at once
	// A closed pipe must be an error from Write, not sudden death, so that children are stopped and a
	// failed check still sets the exit code. Ignoring the signal instead would pass that on to children.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}
