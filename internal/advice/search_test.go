package advice_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/internal/advice"
	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/frontend"
	"github.com/vplan/vplan/internal/frontend/lang"
	"github.com/vplan/vplan/internal/project"
	"github.com/vplan/vplan/internal/toolchain"
	"github.com/vplan/vplan/vplan"
)

// patchesFor returns the advice by the names of the functions.
func patchesFor(t *testing.T, name, code string, flags ...string) map[string]advice.Loop {
	t.Helper()
	testtools.Require(t, toolchain.Tool(lang.OfFile(name).Compiler()))
	t.Chdir(t.TempDir())
	inputs, err := frontend.Resolve(frontend.Request{Paths: []string{filepath.Base(testtools.WriteFile(t, ".", name, code))}, Flags: flags})
	require.NoError(t, err)
	unit := project.NewUnit(inputs[0], vplan.Options{})
	module, err := unit.Module(t.Context())
	require.NoError(t, err)
	plans, err := unit.Plan(t.Context(), unit.Options)
	require.NoError(t, err)
	report, err := advice.For(t.Context(), unit.Input, module, plans.Loops, unit.Options)
	require.NoError(t, err)
	require.Empty(t, report.Warnings)
	loops := map[string]advice.Loop{}
	for _, loop := range report.Loops {
		loops[loop.Name[strings.LastIndex(loop.Name, ":")+1:]] = loop
	}
	return loops
}

// summary spells the best suggestion as its kinds, and then its promises.
func summary(t *testing.T, loop advice.Loop) string {
	t.Helper()
	require.NotEmpty(t, loop.Suggestions, loop.ID)
	best := loop.Suggestions[0]
	assert.True(t, best.Verified, loop.ID)
	assert.True(t, best.Patch != "" || best.Flags != nil, loop.ID)
	var kinds, promises []string
	for _, change := range best.Changes {
		kinds = append(kinds, string(change.Kind))
		for _, promise := range change.Promises {
			promises = append(promises, string(promise.Name))
		}
	}
	assert.Equal(t, len(promises) == 0, best.Proved, loop.ID)
	return strings.Join(kinds, "+") + ": " + strings.Join(promises, ",")
}

var avx2 = []string{"--target=x86_64-linux-gnu", "-march=x86-64-v3"}

func TestEachKindInC(t *testing.T) {
	loops := patchesFor(t, "k.c", `float sqrtf(float);
struct text { char *bytes; long size; };
void upper(struct text *t) { for (long i = 0; i < t->size; i++) t->bytes[i] &= 0x5f; }
void split(int *restrict sums, float *restrict q, int n) {
  int t = 0;
  for (int i = 0; i < n; i++) { t += sums[i]; sums[i] = t; q[i] = 3 / q[i] / (q[i] + 1); }
}
void swap(int *restrict a, int *restrict b, int n) { for (int i = 0; i < n; i++) { a[i] = b[i] + 1; b[i] = a[i + 1] * 3; } }
int highest(const int *v, int n) { int at = 0, top = v[0]; for (int i = 0; i < n; i++) if (v[i] > top) top = v[i], at = i; return at; }
long find(const short *v, long n) { for (long i = 0; i < n; i++) if (v[i] == 7) return i; return -1; }
void signs(int *restrict count, const float *v, int n) { for (int i = 0; i < n; i++) count[v[i] < 0]++; }
void mask(char *restrict to, const char *from, int n) { for (int i = 0; i < n; i++) if (from[i]) to[i] = from[i]; }
void halve(float *v, int n) { for (int i = 0; i < n; i++) v[i] = v[i] / (v[i] + 0.1); }
float dot(const float *a, int n) { float s = 0; for (int i = 0; i < n; i++) s += a[i] * a[i]; return s; }
void root(float *v, int n) { for (int i = 0; i < n; i++) v[i] = sqrtf(v[i]); }
void turn(float _Complex *restrict a, float _Complex *b, int n) { for (int i = 0; i < n; i++) a[i] *= b[i]; }
void ring(int *restrict d, const int *v, int n) { for (int i = 0; i < n; i++) d[i] = v[(i + 1) % n] - v[i]; }
void skip(short *restrict to, const short *from, int n) { for (int i = 0; i < n; i++) { if (!from[i]) continue; to[i] = from[i]; } }
void leap(double *restrict e, double *restrict h, const double *j, int n) { for (int i = 1; i < n; i++) { e[i] = h[i - 1] + j[i]; h[i] = j[i] - j[i + 1]; } }
void pivot(int n, double a[restrict n][n]) { for (int k = 0; k < n; k++) for (int i = k + 1; i < n; i++)
  for (int j = k + 1; j < n; j++) a[i][j] -= a[i][k] * a[k][j]; }
#define EACH(i) for (int i = 0; i < n; i++)
float hidden(const float *a, int n) { float s = 0; EACH(i) s += a[i]; return s; }
`, avx2...)
	for function, want := range map[string]string{
		"upper": "hoist: no-overlap", "split": "distribute: ", "swap": "reorder: ", "highest": "two-pass: ", "find": "block-search: in-bounds",
		"signs": "privatize: ", "mask": "unconditional: unshared", "halve": "convert: precision", "dot": "reassociate: reassociate",
		"root": "no-errno: no-status", "turn": "complex-range: finite", "ring": "peel: ", "skip": "unconditional: unshared",
		"leap": "distribute: ", "pivot": "hoist: ",
	} {
		assert.Equal(t, want, summary(t, loops[function]), function)
	}
	require.Len(t, loops["hidden"].Suggestions, 1)
	words := loops["hidden"].Suggestions[0]
	assert.Equal(t, advice.Reassociate, words.Changes[0].Kind)
	assert.Empty(t, words.Patch)
	assert.False(t, words.Verified)
}

func TestAPatchKeepsTheFilesStyle(t *testing.T) {
	loops := patchesFor(t, "k.c", strings.ReplaceAll("\xef\xbb\xbf"+`void f(int *restrict a, int *restrict b, int n)
{
	for(int i = 0; i < n; i++)
	{
		// first
		a[i] = b[i] + 1;
		b[i] = a[i + 1] * 3; // second
	}
}
`, "\n", "\r\n"), avx2...)
	require.NotEmpty(t, loops["f"].Suggestions)
	best := loops["f"].Suggestions[0]
	edited, _ := best.File.Apply(best.Edits)
	assert.Equal(t, "\xef\xbb\xbfvoid f(int *restrict a, int *restrict b, int n)\r\n{\r\n\tfor(int i = 0; i < n; i++)\r\n\t{\r\n"+
		"\t\tconst int old_a_i = a[i + 1];\r\n\t\t// first\r\n\t\ta[i] = b[i] + 1;\r\n\t\tb[i] = old_a_i * 3; // second\r\n\t}\r\n}\r\n", edited.Text)
}

func TestFastMathLeavesNothingProved(t *testing.T) {
	loops := patchesFor(t, "k.c", `float f(float *restrict a, float *restrict b, int n) {
  float s = 0;
  for (int i = 0; i < n; i++) { a[i] = 1; s += b[i] * a[i + 1]; }
  return s;
}`, append(avx2, "-ffast-math")...)
	assert.Contains(t, summary(t, loops["f"]), ": reassociate")
}

func TestTrappingMathIsNamed(t *testing.T) {
	loop := patchesFor(t, "k.c", "void f(float *a, int n) { for (int i = 0; i < n; i++) a[i] *= 3; }", append(avx2, "-ftrapping-math")...)["f"]
	assert.Equal(t, "no-trapping: no-status", summary(t, loop))
	assert.Contains(t, loop.Now.Reason, "floating-point exceptions")
}

func TestPatchesForRust(t *testing.T) {
	loops := patchesFor(t, "k.rs", `
pub fn squares(n: u32) -> u32 { let mut s = 0u32; for k in 1..=n { s ^= k.wrapping_mul(k) } s }
pub fn mono(out: &mut [i32], v: &[i32], n: usize) { for i in (0..=n).step_by(2) { out[i] = v[i + 1]; out[i + 1] = v[i]; } }
`, "-Ctarget-cpu=x86-64-v3")
	assert.Equal(t, "range: ", summary(t, loops["squares"]))
	assert.Equal(t, "bounds-check+range: in-bounds", summary(t, loops["mono"]))
	assert.Contains(t, loops["mono"].Suggestions[0].Patch, "out_part[1] = v_part[0];")
}

func TestPatchesForFortran(t *testing.T) {
	loops := patchesFor(t, "k.f90", "subroutine f(a, b, c)\n  real, dimension(:) :: a, &\n    c ! unused\n  real b(:)\n  a = a * b\nend\n", avx2...)
	require.Len(t, loops, 1)
	for _, loop := range loops {
		assert.Equal(t, "contiguous: contiguous", summary(t, loop))
		assert.Contains(t, loop.Suggestions[0].Patch, "     c ! unused\n+  contiguous :: a\n   real b(:)\n+  contiguous :: b\n")
	}
}

func TestANestThatMayBeFusedAnewRestsOnAPromise(t *testing.T) {
	const nest = "subroutine f(n, a, b)\n  integer :: n, i, j\n  real(8) :: a(n, n), b(n, n)\n" +
		"  do i = 1, n\n    do j = 1, n\n      a(i, j) = a(i, j) + %s\n    end do\n  end do\nend subroutine\n"
	const inC = "void f(int n, float a[restrict n][n], float b[restrict n][n]) {\n" +
		"  for (int j = 0; j < n; j++)\n    for (int i = 0; i < n; i++)\n      a[i][j] += b[i][j] * 3;\n}\n"
	fused := fmt.Sprintf(nest, "b(i, j) * b(i, 1)")
	for _, test := range []struct{ file, code, flag, promise string }{
		{"k.f90", fmt.Sprintf(nest, "b(i, j)"), "-O2", ""},
		{"k.f90", fused, "-O2", "reassociate"},
		{"k.f90", fused, "-ffp-contract=off", ""},
		{"k.c", inC, "-O2", ""},
		{"k.c", inC, "-ffp-contract=fast", "reassociate"},
		{"k.c", inC, "-ffast-math", "reassociate"},
	} {
		loops := patchesFor(t, test.file, test.code, append([]string{test.flag}, avx2...)...)
		require.Len(t, loops, 1)
		for _, loop := range loops {
			assert.Regexp(t, "^interchange.*: "+test.promise+"$", summary(t, loop), test)
		}
	}
}

func TestEveryBlockerIsInTheSourcesNames(t *testing.T) {
	const code = "unsigned f(int *restrict counts, const int *key, int n) { unsigned state = 1;\n" +
		"for (int i = 0; i < n; i++) {\nstate = state * 31 + key[i];\ncounts[key[i]]++; } return state; }"
	blockers := adviseOn(t, testtools.CompileC(t, code, "-g", "-fdiscard-value-names")).Loops[0].Now.Blockers
	require.Len(t, blockers, 2)
	assert.Equal(t, "state depends on its own previous value in a way that is no induction or reduction", blockers[0].Message)
	assert.Equal(t, "vplan cannot prove that the load from counts (line 4) and the store to counts (line 4) never touch the same element in different iterations",
		blockers[1].Message)
}

func TestNoFlagIsAdvisedThatMiscompilesWithoutItsPatch(t *testing.T) {
	const wave = "double sin(double);\nvoid wave(float *restrict o, const float *a, long n) { for (long i = 0; i < n; i++) o[i] = sin(a[i]); }\n"
	flagsFor := func(cpu string) (flags []string) {
		for _, s := range patchesFor(t, "k.c", wave, "--target=x86_64-linux-gnu", "-march="+cpu)["wave"].Suggestions {
			flags = append(flags, s.Flags...)
		}
		return flags
	}
	assert.NotContains(t, flagsFor("x86-64"), "-fveclib=libmvec", "LLVM would pass four doubles in SSE registers")
	assert.Contains(t, flagsFor("x86-64-v3"), "-fveclib=libmvec")
}
