package ir

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// countingLoop is loop number n, entered from the block before, and the label of the block after it.
func countingLoop(n int, before, body string) string {
	return fmt.Sprintf(`  br label %%loop%[1]d
loop%[1]d:
  %%i%[1]d = phi i64 [ 0, %%%[2]s ], [ %%next%[1]d, %%loop%[1]d ]
  %%at%[1]d = getelementptr inbounds i64, ptr %%p, i64 %%i%[1]d
  store i64 %%i%[1]d, ptr %%at%[1]d, align 8
%[3]s  %%next%[1]d = add nuw nsw i64 %%i%[1]d, 1
  %%end%[1]d = icmp eq i64 %%next%[1]d, 100
  br i1 %%end%[1]d, label %%after%[1]d, label %%loop%[1]d
after%[1]d:
`, n, before, body)
}

// repeat joins a format for each i below n, given i and i + 1.
func repeat(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("{i}", fmt.Sprint(i), "{i+1}", fmt.Sprint(i+1)).Replace(format))
	}
	return text.String()
}

// worstCases grow a module in one direction each.
var worstCases = []struct {
	name string
	text func(n int) string
}{
	{"functions", func(n int) string {
		return repeat(n, "define void @f{i}(ptr %p) {\nentry:\n"+countingLoop(0, "entry", "")+"  ret void\n}\n")
	}},
	{"functions on one line", func(n int) string { return repeat(n, "define void @f{i}() { ret void } ") }},
	{"loops", func(n int) string {
		loops := []string{"after0:\n"}
		for i := range n {
			loops = append(loops, countingLoop(i+1, fmt.Sprint("after", i), ""))
		}
		return inFunction(strings.Join(loops, ""))
	}},
	{"nested loops", func(n int) string {
		return inFunction("br label %in0\nout0: ret void\n" +
			repeat(n, "in{i}: br label %in{i+1}\nout{i+1}: br i1 %c, label %in{i}, label %out{i}\n") + fmt.Sprintf("in%d: br label %%out%[1]d", n))
	}},
	{"branches to one phi", func(n int) string {
		return inFunction(repeat(n, "b{i}: br i1 %c, label %b{i+1}, label %join\n") +
			fmt.Sprintf("b%d: br label %%join\njoin: phi i32 %s[ 0, %%b%[1]d ]", n, repeat(n, "[ {i}, %b{i} ], ")))
	}},
	{"switch cases", func(n int) string {
		return inFunction("switch i32 %a, label %b0 [\n" + repeat(n, "i32 {i}, label %b{i}\n") + "]\n" +
			repeat(n, "b{i}: br label %b{i+1}\n") + fmt.Sprintf("b%d:", n))
	}},
	{"instructions", func(n int) string {
		return inFunction("entry:\n%v0 = add i64 0, 0\n" + countingLoop(0, "entry", repeat(n, "%v{i+1} = add i64 %v{i}, %i0\n")))
	}},
	{"types", func(n int) string { return repeat(n, "%t{i} = type { [{i} x i8], { [{i+1} x i8] } }\n") }},
	{"metadata", func(n int) string { return repeat(n, "!{i} = !{!{i+1}}\n") }},
}

func TestMemoryGrowsLinearly(t *testing.T) {
	perByte := func(text string) float64 {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		parse(t, text)
		runtime.ReadMemStats(&after)
		return float64(after.TotalAlloc-before.TotalAlloc) / float64(len(text))
	}
	for _, c := range worstCases {
		assert.Less(t, perByte(c.text(10000)), 1.5*perByte(c.text(1000)), c.name)
	}
}

func benchmarkText(b *testing.B, text string) {
	data := []byte(text)
	b.SetBytes(int64(len(data)))
	b.ReportAllocs()
	for b.Loop() {
		if _, err := Parse("t.ll", data); err != nil {
			b.Fatal(err)
		}
	}
}

// Growth is linear where the two sizes of a case show about the same MB/s.
func BenchmarkGrowth(b *testing.B) {
	for _, c := range worstCases {
		for _, n := range []int{10_000, 100_000} {
			b.Run(fmt.Sprint(c.name, "/", n), func(b *testing.B) { benchmarkText(b, c.text(n)) })
		}
	}
}

func BenchmarkFrontends(b *testing.B) {
	for _, file := range []string{"shapes.ll", "slices.ll", "arrays.ll", "kernels-llvm14.ll"} {
		b.Run(file, func(b *testing.B) { benchmarkText(b, readFile(b, frontends+file)) })
	}
}
