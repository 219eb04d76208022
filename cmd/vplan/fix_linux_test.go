package main

import (
	"bytes"
	"io"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/internal/advice"
	"github.com/vplan/vplan/internal/advice/fix"
	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/toolchain"
)

const fixable = `int printf(const char *, ...);
__attribute__((noinline)) void swap(int *restrict a, int *restrict b, int n) {
  for (int i = 0; i < n; i++) {
    a[i] = b[i] + 1;
    b[i] = a[i + 1] * 3;
  }
}
__attribute__((noinline)) float sum(const float *x, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) s += x[i];
  return s;
}
float x[4000] = {1e8f};
int main(void) {
  for (int i = 1; i < 4000; i++) x[i] = 1;
  float s = 0;
  for (volatile int round = 0; round < 6000; round++) s = sum(x, 4000 - round % 2);
  printf("%f\n", s);
}
`

func kernelText(t *testing.T) string {
	t.Helper()
	text, err := os.ReadFile("k.c")
	require.NoError(t, err)
	return string(text)
}

func TestFixMakesOnlyWhatIsProvedOrPromised(t *testing.T) {
	testtools.Require(t, toolchain.Clang)
	enterProject(t, map[string]string{"k.c": fixable})
	report, _ := decodeRun[fix.Report](t, exitOK, "advise", "k.c", "--fix")
	require.Len(t, report.Edits, 2)
	assert.True(t, report.Edits[0].Applied)
	assert.Equal(t, "it needs --promise reassociate", report.Edits[1].Why)
	assert.Contains(t, kernelText(t), "const int old_a_i = a[i + 1];")
	assert.NotContains(t, kernelText(t), "#pragma")

	report, _ = decodeRun[fix.Report](t, exitOK, "advise", "k.c", "--fix", "--promise", "reassociate")
	require.Len(t, report.Edits, 1, "the first edit has left nothing to do")
	assert.Contains(t, kernelText(t), "#pragma clang fp reassociate(on)")
}

func TestFixTimesAnEditOnceForAllItsLoops(t *testing.T) {
	clang := testtools.Require(t, toolchain.Clang)
	enterProject(t, map[string]string{"k.c": `int x[4000], out[4000], count = 4000;
__attribute__((noinline)) void twice(int *to, const int *from, const int *n) {
  for (int i = 0; i < *n; i++) to[i] += from[i];
  for (int i = 1; i < *n; i++) to[i] ^= from[i - 1];
}
int main(void) { for (volatile int round = 0; round < 4000; round++) twice(out, x, &count); }
`})
	report, _ := decodeRun[fix.Report](t, exitOK, "advise", "k.c", "--fix", "--promise", "no-overlap", "--build", clang.Path+" -O2 k.c -o k", "--run", "./k")
	var timed, repeated int
	for _, e := range report.Edits {
		if e.Measured != nil && e.Kinds[0] == advice.Restrict {
			timed++
		} else if e.Why == "it is the same edit as for k.c:3" {
			repeated++
		}
	}
	assert.Equal(t, []int{1, 1}, []int{timed, repeated})
}

// In order, each 1 is lost beside 1e8. In lanes most are not.
func TestFixDropsAnEditThatChangesTheOutput(t *testing.T) {
	clang := testtools.Require(t, toolchain.Clang)
	enterProject(t, map[string]string{"k.c": fixable})
	report, _ := decodeRun[fix.Report](t, exitOK, "advise", "k.c", "--fix", "--promise", "reassociate", "--build", clang.Path+" -O2 k.c -o k", "--run", "./k")
	require.Len(t, report.Edits, 2)
	assert.Equal(t, "it takes too little of the run's time", report.Edits[0].Why)
	assert.Contains(t, report.Edits[1].Why, "the output differs")
	assert.Equal(t, fixable, kernelText(t))
}

func TestFixRefusesBadFlags(t *testing.T) {
	for want, args := range map[string][]string{
		"go with --fix": {"--promise", "finite"}, `no promise is called "all"`: {"--fix", "--promise", "all"}, "both --build and --run": {"--fix", "--run", "x"},
	} {
		var complaint bytes.Buffer
		assert.NotZero(t, run(t.Context(), append([]string{"advise", "k.c"}, args...), nil, io.Discard, &complaint))
		assert.Contains(t, complaint.String(), want)
	}
}
