package toolchain

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// patience bounds a wait that normally takes milliseconds.
const patience = 30 * time.Second

func awaitStart(t *testing.T, pidFile string) (pid string) {
	t.Helper()
	require.Eventually(t, func() bool {
		text, _ := os.ReadFile(pidFile)
		var whole bool
		pid, whole = strings.CutSuffix(string(text), "\n")
		return whole
	}, patience, 5*time.Millisecond)
	require.True(t, running(pid))
	return pid
}

// running is false for a zombie too, since a container may have nothing that reaps orphans.
func running(pid string) bool {
	status, err := os.ReadFile("/proc/" + pid + "/stat")
	return err == nil && !strings.Contains(string(status), ") Z ")
}

func TestCancellationKillsDescendants(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	done := make(chan error, 1)
	go func() {
		_, err := act(ctx, "driver", Command{Args: []string{pidFile}})
		done <- err
	}()
	grandchild := awaitStart(t, pidFile)
	cancel()
	require.ErrorIs(t, <-done, context.Canceled)
	require.Eventually(t, func() bool { return !running(grandchild) }, patience, 5*time.Millisecond)
}

func TestOurOwnDeathKillsTheProgram(t *testing.T) {
	pidFile := filepath.Join(t.TempDir(), "pid")
	parent := exec.Command(os.Args[0], pidFile)
	parent.Env = append(os.Environ(), roleVariable+"=vplan")
	require.NoError(t, parent.Start())
	child := awaitStart(t, pidFile)
	require.NoError(t, parent.Process.Kill())
	require.Error(t, parent.Wait())
	require.Eventually(t, func() bool { return !running(child) }, patience, 5*time.Millisecond)
}
