package advice

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/vplan/vplan/internal/advice/patch"
	"github.com/vplan/vplan/internal/dev/testtools"
	"github.com/vplan/vplan/internal/frontend"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/internal/toolchain"
	"github.com/vplan/vplan/targets"
)

// A kernel is a generated function with one loop to edit.
type kernel struct {
	text, counter, limit string
	restrict, fromZero   bool
}

type generator struct{ *rand.Rand }

func (g generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) index() string { return g.pick("i", "i", "i", "i + 1", "i - 1") }

func (g generator) float() string {
	return g.pick("a["+g.index()+"]", "b["+g.index()+"]", "s->p["+g.index()+"]", "a["+g.index()+"] * 0.3f", "x", "s->scale", "b[lo]")
}

func (g generator) integer() string {
	return g.pick("c["+g.index()+"]", "d["+g.index()+"]", "s->k", "(s->bits - 5 < 0)", "total", "c[previous]", "d[lo]")
}

func (g generator) statement() string {
	switch g.IntN(10) {
	case 0, 1:
		return fmt.Sprintf("%s[%s] = %s + %s;", g.pick("a", "b"), g.index(), g.float(), g.float())
	case 2, 3:
		return fmt.Sprintf("%s[%s] = %s * 3 + %s;", g.pick("c", "d"), g.index(), g.integer(), g.integer())
	case 4:
		return g.pick("total += "+g.integer()+";", "x = "+g.float()+" * 0.5f;", "previous = i;")
	case 5:
		return g.pick("s->k += "+g.integer()+";", "d[lo] ^= "+g.integer()+";", "s->scale += "+g.float()+";")
	case 6:
		return fmt.Sprintf("if (%s & 1) a[i] = %s;", g.integer(), g.float())
	case 7:
		return fmt.Sprintf("a[i] = (%s ? %s : %s) + %s;", g.pick("i == lo", "i > 0", "i + 1 < hi", "i == hi - 1", "i < 2"), g.float(), g.float(), g.float())
	case 8:
		return fmt.Sprintf("%s[%s & 3] += %s;", g.pick("bins", "s->bins"), g.integer(), g.pick("1", "c[i]"))
	}
	return g.pick("if (c[i] % 16 == 0) break;", "if (d[i] & 2) continue;", "if (c[i] % 32 == 0) goto done;", "total += helper(c[i]);", "*port = c[i];")
}

func (g generator) loop(k *kernel) string {
	start := "lo"
	if k.fromZero = g.IntN(3) == 0; k.fromZero {
		if start = g.pick("0", "0", "1"); k.counter == "unsigned" { // where i - 1 would be far away
			start = "1"
		}
	}
	opening := g.pick(k.counter+" i = ", k.counter+" i = ", "i = ") + start
	head := "for (" + opening + "; i < hi; i++)"
	switch g.IntN(8) {
	case 0:
		value, best := "c[i]", "total"
		if g.IntN(2) == 0 {
			value, best = g.pick("a[i]", "a[i] * b[i] + 1"), "x"
		}
		return fmt.Sprintf("%s\n    if (%s %s %s) %[4]s = %[2]s, previous = i;", head, value, g.pick("<", ">", "<=", ">="), best)
	case 4: // a pivot, which the loop may or may not start beyond
		return fmt.Sprintf("for (%s%s; i < hi; i++)\n    a[%s] -= a[%s] * b[i];", opening, g.pick("", " + 1", " + 1"), g.index(), start)
	case 3:
		return fmt.Sprintf("%s {\n    %s\n    if (%s & 2) continue;\n    %s\n  }", head, g.statement(), g.integer(), g.statement())
	case 2:
		return fmt.Sprintf("%s {\n    a[%s] = %s + 1;\n    b[%s] = a[%s] * 2;\n  }", head, g.index(), g.float(), g.index(), g.index())
	case 1:
		one := g.pick("a[@] = b[@] * 2;", "c[@] += d[@ + 1];", "total += c[@];")
		at := func(index string) string { return strings.ReplaceAll(one, "@", index) }
		return fmt.Sprintf("for (i = %s; i + %s hi; i += 2) {\n    %s\n    %s\n  }%s", start, g.pick("2 <=", "1 <", "2 <"), at("i"), at(g.pick("i + 1", "i + 1", "i")),
			g.pick("", "\n  for (; i < hi; i++) "+at("i")))
	}
	for range 1 + g.IntN(4) {
		head += "\n    " + g.statement()
	}
	return strings.Replace(head, "i++)", "i++) {", 1) + "\n  }"
}

func (g generator) kernel(n int) *kernel {
	k, at := &kernel{restrict: g.IntN(2) == 0}, g.IntN(4)
	k.counter, k.limit = []string{"int", "unsigned", "long", "size_t"}[at], []string{"INT_MAX", "UINT_MAX", "LONG_MAX", "LONG_MAX"}[at]
	k.text = fmt.Sprintf(`unsigned long kernel%d(float *%s a, float *%[2]s b, unsigned *%[2]s c, unsigned *%[2]s d, unsigned *%[2]s bins, struct state *%[2]s s, %s lo, %[3]s hi) {
  unsigned total = 40;
  float x = 0;
  %[3]s i = lo, previous = lo;
  %s
  total++;
done:
  return mix(total, x, i, previous);
}
`, n, when(k.restrict, "restrict"), k.counter, g.loop(k))
	return k
}

const kernelsHeader = `#include <limits.h>
#include <stddef.h>
#include <stdint.h>
struct state { unsigned k, bins[4], bits : 3; float scale, *p; };
extern volatile unsigned *port;
unsigned long mix(unsigned, float, unsigned long, unsigned long);
static unsigned helper(unsigned v) { return v * v >> 3; }
`

// kernelsDriver runs two functions on the same memory, and prints a line if they differ: with "apart" if that was
// so even where no arrays overlap. Each array is placed so that its element lo exists, whatever lo is.
const kernelsDriver = `#include <math.h>
#include <stdio.h>
#include <string.h>
static volatile unsigned sink;
volatile unsigned *port = &sink;
static struct world { float f[3][128]; unsigned u[3][128]; struct state s; unsigned after[128]; } w, first;
unsigned long mix(unsigned total, float x, unsigned long i, unsigned long previous) {
  uint32_t bits;
  memcpy(&bits, &x, 4);
  return ((total * 1000003ul + bits) * 1000003 + i) * 1000003 + previous;
}
#define AT(p) (void *)((uintptr_t)(p) - 4 * (uintptr_t)lo)
static void fill(unsigned seed) {
  memset(&w, 0, sizeof w);
  for (int i = 0; i < 384; i++) {
    seed = seed * 1664525 + 1013904223;
    w.u[i / 128][i % 128] = seed >> 26;
    w.f[i / 128][i % 128] = seed >> 28 == 0 ? -0.0f : seed >> 28 == 1 ? 0 : (int)(seed >> 12 & 63) / 7.0f - (seed & 256 ? 0 : 4);
  }
  w.s.k = seed >> 20, w.s.bits = seed >> 9, w.s.scale = 0.7f;
}
static void canonical(void) {
  for (int i = 0; i < 384; i++) if (isnan(w.f[i / 128][i % 128])) w.f[i / 128][i % 128] = 1e9f;
}
#define COMPARE(original, edited, type, limit, overlaps, from_zero) \
  for (int overlap = 0, same = 1; same && overlap <= 6 * overlaps; overlap++) \
    for (int c = 0; same && c < 24; c++) { \
      static const int counts[] = {0, 1, 2, 3, 7, 33, 70, -1}; \
      int count = counts[c % 8], gap = overlap % 3 - 1; \
      type lo = from_zero ? 0 : c < 8 ? 1 : c < 16 ? limit - 72 + (70 - count) - (count < 0) : 5, hi = lo + count; \
      if (from_zero && count < 0 && hi > 0) continue; \
      unsigned long results[2]; \
      for (int side = 0; side < 2; side++) { \
        fill(c * 7 + overlap); \
        w.s.p = AT(overlap ? w.f[0] + 8 - gap : w.f[2] + 8); \
        results[side] = (side ? edited : original)(AT(w.f[0] + 8), AT(overlap ? w.f[0] + 8 + gap : w.f[1] + 8), AT(w.u[0] + 8), \
          AT(overlap ? w.u[0] + 8 + gap : w.u[1] + 8), overlap > 3 ? &w.s.k : overlap ? w.u[0] + 9 : w.u[2], &w.s, lo, hi); \
        canonical(); \
        if (!side) first = w; \
      } \
      if (!(same = results[0] == results[1] && !memcmp(&first, &w, sizeof w))) printf("%s %s\n", #edited, overlap ? "overlapping" : "apart"); \
    }
`

// Every rule is asked about every loop, whether or not its edit would pay.
func TestPatchedLoopsGiveTheSameBits(t *testing.T) {
	testtools.Require(t, toolchain.Clang)
	if runtime.GOOS != "linux" {
		t.Skip("the driver takes long to have 64 bits")
	}
	const batch = 40
	count, _ := strconv.Atoi(os.Getenv("VPLAN_PATCHED_FUNCTIONS"))
	proved, exposed := map[Kind]int{}, 0
	for seed := range max(3, count/batch) {
		g := generator{rand.New(rand.NewPCG(uint64(seed), 16))}
		kernels := make([]*kernel, batch)
		for n := range kernels {
			kernels[n] = g.kernel(n)
		}
		exposed += comparePatched(t, kernels, proved)
	}
	t.Logf("proved edits: %v; edits that differ where their promise is broken: %d", proved, exposed)
	for _, kind := range []Kind{Hoist, Privatize, Peel, Distribute, Reorder, TwoPass, Reroll} {
		assert.Positive(t, proved[kind], kind)
	}
	assert.Positive(t, exposed, "the driver's overlaps must be able to show a wrong proof")
}

func comparePatched(t *testing.T, kernels []*kernel, proved map[Kind]int) (exposed int) {
	t.Helper()
	text, starts := kernelsHeader, []int{}
	for _, k := range kernels {
		starts, text = append(starts, len(text)), text+k.text
	}
	dir := t.TempDir()
	path := testtools.WriteFile(t, dir, "k.c", text)
	inputs, err := frontend.Resolve(frontend.Request{Paths: []string{path}})
	require.NoError(t, err)
	module, err := ir.Parse("k.ll", []byte(`target triple = "x86_64-linux-gnu"`))
	require.NoError(t, err)
	file := newSources(t.Context(), inputs[0], module).open(ir.Location{File: path, Line: 1})
	target, err := targets.Load("x86-64")
	require.NoError(t, err)

	program, calls, edits, isProved := text, "", map[string]string{}, map[string]bool{}
	for n, k := range kernels {
		at := starts[n] + strings.Index(k.text, "for (")
		sub := &subject{source: file, at: at, trees: file.tree.LoopsAt("kernel", at), searched: true}
		require.Len(t, sub.trees, 1, k.text)
		for i, a := range allAttempts(sub, &site{target: target}) {
			name := fmt.Sprintf("kernel%d_%d", n, i)
			edited, _ := file.Apply(a.edits)
			own := edited.Text[starts[n] : starts[n]+len(k.text)+len(edited.Text)-len(text)]
			program += strings.Replace(own, fmt.Sprint("kernel", n), name, 1)
			calls += fmt.Sprintf("  COMPARE(kernel%d, %s, %s, %s, %s, %s)\n", n, name, k.counter, k.limit, strconv.Itoa(len(when(!k.restrict, "1"))), strconv.Itoa(len(when(k.fromZero, "1"))))
			edits[name], isProved[name] = k.text+own, suggest(a.changes(), Outcome{}, 1).Proved
			for _, change := range a.changes() {
				if isProved[name] {
					proved[change.Kind]++
				}
			}
		}
	}
	binary := filepath.Join(dir, "k")
	testtools.Run(t, toolchain.Clang, program+kernelsDriver+"int main(void) {\n"+calls+"}\n", "-O0", "-march=native", "-w", "-x", "c", "-", "-o", binary)
	output, err := exec.CommandContext(t.Context(), binary).Output()
	require.NoError(t, err)
	for line := range strings.Lines(string(output)) {
		name, where, _ := strings.Cut(strings.TrimSpace(line), " ")
		if exposed++; isProved[name] || where == "apart" {
			t.Errorf("results differ with arrays %s:\n%s", where, edits[name])
		}
	}
	return exposed
}

// allAttempts are the rewrites, alone and in pairs, that promise nothing but that arrays are apart.
func allAttempts(sub *subject, at *site) (all []*attempt) {
	var found []*finding
	for _, r := range []*rule{
		&hoisting, &privatizingTotals, &privatizingFewBins, &dropConditions, &peeling, &reordering, &distributing, &twoPasses, &rerolling,
	} {
		found = append(found, slices.DeleteFunc(sub.find(slices.Index(rules, r), at), func(f *finding) bool {
			return slices.ContainsFunc(f.Promises, func(p Promise) bool { return p.Name != NoOverlap })
		})...)
	}
	for i, f := range found {
		all = append(all, sub.extend(nil, []*finding{f})...)
		all = append(all, sub.extend([]*finding{f}, slices.DeleteFunc(slices.Clone(found[:i]), func(g *finding) bool { return g.rule == f.rule }))...)
	}
	return all
}

// ideasFor runs a rule on the first loop of a function called fn, with no regard for gain.
func ideasFor(t *testing.T, r *rule, name, code string) (found []*attempt, file *patch.File) {
	t.Helper()
	testtools.Require(t, toolchain.Clang)
	path := testtools.WriteFile(t, t.TempDir(), name, code)
	inputs, err := frontend.Resolve(frontend.Request{Paths: []string{path}})
	require.NoError(t, err)
	module, err := ir.Parse("k.ll", []byte(`target triple = "x86_64-linux-gnu"`))
	require.NoError(t, err)
	source, at := newSources(t.Context(), inputs[0], module).open(ir.Location{File: path, Line: 1}), strings.Index(code, "for (")
	trees := source.tree.LoopsAt("fn", at)
	sub := &subject{source: source, at: at, trees: trees, searched: true}
	require.NotEmpty(t, trees, code)
	return sub.extend(nil, sub.find(slices.Index(rules, r), nil)), source.File
}

func TestWhatMustNotBeProved(t *testing.T) {
	const split = "void fn(int *restrict a, float *restrict b, int n) { int t = 0; %s for (int i = 0; i < n; i++) { t += a[i]; a[i] = t; %s b[i] /= 3; } }"
	splitting := func(before, inside string) string { return fmt.Sprintf(split, before, inside) }
	for why, c := range map[string]struct {
		rule       *rule
		name, code string
	}{
		"a call":       {&distributing, "k.c", "void g(void);" + splitting("", "g();")},
		"volatile":     {&distributing, "k.c", "volatile int v;" + splitting("", "v = 1;")},
		"atomic":       {&distributing, "k.c", "_Atomic int v;" + splitting("", "v++;")},
		"continue":     {&distributing, "k.c", splitting("", "if (t) continue;")},
		"a throw":      {&distributing, "k.cpp", strings.ReplaceAll(splitting("", "if (t < 0) throw 1;"), "restrict", "__restrict")},
		"a static":     {&distributing, "k.c", splitting("", "static int calls; calls++;")},
		"a macro":      {&distributing, "k.c", "#define TWO t++; b[i]++;\n" + splitting("", "TWO")},
		"a directive":  {&distributing, "k.c", splitting("", "\n#ifdef X\nt++;\n#endif\n")},
		"OpenMP":       {&distributing, "k.c", splitting("\n#ifdef _OPENMP\n#pragma omp simd\n#endif\n", "")},
		"a moved end":  {&distributing, "k.c", splitting("", "n -= t;")},
		"a jump in":    {&hoisting, "k.c", "int g; void fn(float *a, int n) { int i = 0; if (n) goto in; for (; i < n; i++) { in: a[i] = g; } }"},
		"a byte store": {&hoisting, "k.c", "struct s { int n; }; void fn(char *a, struct s *s) { for (int i = 0; i < s->n; i++) a[i] = 0; }"},
		"a bit-field":  {&hoisting, "k.c", "struct s { unsigned b : 3; }; void fn(float *a, struct s *s) { for (int i = 0; i < 9; i++) a[i] = s->b - 5; }"},
		"a union":      {&hoisting, "k.c", "union u { int n; float f[8]; }; void fn(union u *u, union u *v) { for (int i = 0; i < u->n; i++) v->f[i] = 0; }"},
		"a capture": {&hoisting, "k.cpp",
			"int fn() { int n = 3; auto g = [&](int *a) { for (int i = 0; i < n; i++) a[0] = 0; }; g(&n); return n; }"},
		"its own pivot":   {&hoisting, "k.c", "void fn(float *a, int k, int n) { for (int i = k; i < n; i++) a[i] -= a[k]; }"},
		"a pivot ahead":   {&hoisting, "k.c", "void fn(float *a, int k, int n) { for (int i = k - 1; i < n; i++) a[i] -= a[k]; }"},
		"a wrapped start": {&hoisting, "k.c", "void fn(float *a, unsigned k, long n) { for (long i = k + 1; i < n; i++) a[i] -= a[k]; }"},
		"a rare store":    {&privatizingTotals, "k.c", "void fn(int *restrict t, float *a, int n) { for (int i = 0; i < n; i++) if (a[i] > 0) *t += 1; }"},
	} {
		found, _ := ideasFor(t, c.rule, c.name, c.code)
		for _, a := range found {
			assert.False(t, suggest(a.changes(), Outcome{}, 1).Proved, why)
		}
	}
	control, _ := ideasFor(t, &distributing, "k.c", splitting("", ""))
	require.Len(t, control, 1)
	assert.Empty(t, control[0].changes()[0].Promises)
}

func TestNewNamesCaptureNothing(t *testing.T) {
	found, file := ideasFor(t, &hoisting, "k.c", "struct s { int n; }; float s_n;\n#define OTHER s_n\nvoid fn(float *a, struct s *s) { for (int i = 0; i < s->n; i++) a[i] = i; a[0] = OTHER; }")
	require.Len(t, found, 1)
	edited, _ := file.Apply(found[0].edits)
	assert.Contains(t, edited.Text, "const int s_n2 = s->n;")
}
