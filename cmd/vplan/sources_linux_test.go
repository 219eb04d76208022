package main

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestInterruptionLeavesNoCompilerAndNoScratchFolder(t *testing.T) {
	enterProject(t, map[string]string{"k.c": tripleC, "slow": "#!/bin/sh\necho $$ > pid.new\nmv pid.new pid\nexec sleep 600\n"})
	require.NoError(t, os.Chmod("slow", 0o755))
	scratch := t.TempDir()
	t.Setenv("VPLAN_CLANG", "./slow")
	t.Setenv("TMPDIR", scratch)

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	code := make(chan int, 1)
	go func() { code <- run(ctx, []string{"k.c"}, strings.NewReader(""), io.Discard, io.Discard) }()
	var pid []byte
	require.Eventually(t, func() bool {
		pid, _ = os.ReadFile("pid")
		return len(pid) > 0
	}, time.Minute, 5*time.Millisecond)
	process := "/proc/" + strings.TrimSpace(string(pid))
	require.DirExists(t, process)

	interrupt()
	assert.Equal(t, int(exitInterrupted), <-code)
	assert.NoDirExists(t, process)
	left, err := os.ReadDir(scratch)
	require.NoError(t, err)
	assert.Empty(t, left)
}
