package ir

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func errorOf(t *testing.T, text string) *SyntaxError {
	t.Helper()
	_, err := Parse("t.ll", []byte(text))
	var syntax *SyntaxError
	require.ErrorAs(t, err, &syntax, abbreviate(text))
	return syntax
}

func TestErrorShowsTheLineAndACaret(t *testing.T) {
	assert.Equal(t, "t.ll:2:20: expected \",\", found \"1\"\n\t%\"é\" = add i32 %a 1\n\t                  ^",
		errorOf(t, inFunction("\t%\"é\" = add i32 %a 1\r")).Error())
}

func TestIllFormedInstructions(t *testing.T) {
	for body, want := range map[string]string{
		"%r = add i32 %a, %n":                                    "2:18: %n has type i64, but is used as i32",
		"%r = add i32 %a, %later":                                "2:18: %later is used but never defined",
		"%r = add i32 %a, %l\n%l = add i64 %n, 1":                "2:18: %l has type i64, but is used as i32",
		"%r = add i32 %r, 1":                                     "2:1: %r is not defined on every path to this use",
		"%a = add i32 0, 1":                                      "2:1: %a is defined twice",
		"%r = add float %x, %x":                                  "2:1: add cannot take operands of type float, float",
		"%r = fadd float %x, 1":                                  "2:21: the integer 1 cannot have type float",
		"%r = icmp olt i32 %a, 1":                                `2:11: expected a condition of icmp, found "olt"`,
		"%r = zext i64 %n to i32":                                "2:1: zext cannot convert i64 to i32",
		"%r = bitcast i64 %n to float":                           "2:1: bitcast cannot convert i64 to float",
		"%r = select i1 %c, i32 %a":                              "2:1: select cannot take operands of type i1, i32",
		"%r = load i32, i64 %n":                                  "2:16: expected a pointer, found i64",
		"%r = load i32, ptr %p, align 3":                         "2:30: an alignment must be a power of two",
		"%r = store i32 %a, ptr %p":                              "2:1: this store has no result to name",
		"%r = getelementptr {i8}, ptr %p, i32 0, i32 1":          "2:1: 1 is not a field number of { i8 }",
		"%r = getelementptr {i8}, ptr %p, i32 0, i32 %a":         "2:1: %a is not a field number of { i8 }",
		"%r = getelementptr i8, ptr %p, i32 0, i32 0":            "2:1: getelementptr cannot index into i8",
		"%r = extractvalue [2 x i8] undef, 2":                    "2:1: extractvalue cannot take operands of type [2 x i8], i32",
		"%r = freeze <2 x i8> <i8 1>":                            "2:22: the elements do not fit the type <2 x i8>",
		"%r = freeze <1 x i32> <i32 %a>":                         "2:28: a constant cannot use %a",
		"call void (i32) @f(i64 %n)":                             "2:1: the arguments do not fit the type void (i32)",
		"ret i32 %a":                                             "2:5: the function returns void, not i32",
		"br label %a":                                            "2:10: %a is a value, but is used as a block",
		"e: br label %e":                                         "2:4: nothing may branch to the entry block",
		"%r = add i32 %a, 1\nnext:":                              "3:1: the block before this has no terminator, such as br or ret",
		"%r = add i32 %a, 1 junk":                                `2:20: expected an instruction, found "junk"`,
		"%r = phi i32":                                           "2:1: the entry block cannot have a phi",
		"e: br label %b\nb: %r = phi i32 [ 0, %b ]":              "3:4: the phi has a value from %b, which does not branch here",
		"e: br label %b\nb: %r = phi i32 [0, %e], [1, %e]":       "3:4: the phi has two different values from %e",
		"e: br label %b\nb: %r = phi i32 [ 0, %e ]\nbr label %b": "3:4: the phi has no value from %b",
		"e: br label %b\nb: freeze i1 %c\nphi i32 [ 0, %e ]":     "4:1: a phi must come before the other instructions of its block",
		"br i1 %c, label %t, label %j\nt: %v = freeze i1 %c\nbr label %j\nj: freeze i1 %v": "5:4: %v is not defined on every path to this use",
		"br label %j\ndead: %v = freeze i1 %c\nbr label %j\nj: freeze i1 %v":               "5:4: %v is not defined on every path to this use",
	} {
		err := errorOf(t, inFunction(body))
		assert.Equal(t, want, fmt.Sprintf("%d:%d: %s", err.Line, err.Column, err.Message), body)
	}
}

func TestIllFormedFiles(t *testing.T) {
	aliasChain := "%t0 = type [1 x i8]\n"
	for i := range 25 {
		aliasChain += fmt.Sprintf("%%t%d = type [1 x { %%t%d, %%t%[2]d }]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"%a = type { %b }\n%b = type { [1 x %a] }\n":                               "the type %a contains itself",
		"declare void @f()\ndeclare void @f()\n":                                   "@f is defined twice",
		"!0 = !{}\n!0 = !{}\n":                                                     "!0 is defined twice",
		"target datalayout = \"p:64:3\"\n":                                         `the data layout has a malformed part "p:64:3"`,
		"define void @f() {\n  ret void\n" + "define void @g() {\n  ret void\n}\n": "@f has no closing brace",
		"define void @f() {\n  %r = ad":                                            "the file ends inside @f; is it cut off?",
		"!0 = !{}\n!1 = !{!0, ":                                                    `"{" is never closed; is the file cut off?`,
		"!0 = !{}\ndeclare void @f(i32":                                            `expected ")", but the file ends; is the file cut off?`,
		"@g = global " + strings.Repeat("[1 x ", 2000):                             "types and constants may nest at most 1000 deep",
		aliasChain: "a type may have at most 1048576 parts",
		inFunction("freeze i8 " + strings.Repeat("9", 30000)): "an integer may have at most 20000 digits",
	} {
		assert.Equal(t, want, errorOf(t, text).Message)
	}
}

func TestFilesOfAnotherKind(t *testing.T) {
	for text, want := range map[string]string{
		"":                        "t.ll: the file is empty",
		"\xef\xbb\xbf \r\n":       "t.ll: the file is empty",
		"; nothing\n":             "t.ll: the file has only comments and no IR",
		"BC\xc0\xde5\x14":         "t.ll: the file is LLVM bitcode; turn it into text with llvm-dis",
		"\x7fELF\x02\x01":         "t.ll: the file is compiled machine code",
		"\x1f\x8b\x08":            "t.ll: the file is compressed",
		"\x89PNG\r\n\x1a\n\x00":   "t.ll: the file is binary",
		"\xff\xfed\x00e":          "t.ll: the file ends in the middle of a UTF-16 character",
		"\xff\xfe\x00\xd8e\x00":   "t.ll: the file starts as UTF-16 but is not valid UTF-16",
		"// sum\nint f(int *a);":  "t.ll: the file looks like C or C++ source",
		"\t.text\nf:\n\tret\n":    "t.ll: the file is assembly",
		"pub fn f() {}\n":         "t.ll: the file looks like Rust source",
		"SUBROUTINE F(X)\nEND\n":  "t.ll: the file looks like Fortran source",
		"{\n  \"schema\": 1\n}\n": "t.ll: the file looks like JSON",
		"\x1b[1mdeclare":          "t.ll:1:1: the text holds a terminal's colour codes",
		"Dear reader,\n":          `t.ll:1:1: expected a function, global, type or metadata, found "Dear"`,
	} {
		got := errorOf(t, text).Error()
		assert.True(t, strings.HasPrefix(got, want), "%q gives %s", text, got)
	}
}

// Wherever a compiler's output is cut, the reader says so, unless all that is lost is unused.
func TestEveryCutIsNoticed(t *testing.T) {
	text := readFile(t, frontends+"shapes.ll")
	for end := strings.Index(text, "define") + 1; end < strings.Index(text, "\nattributes"); end += 7 {
		m, err := Parse("t.ll", []byte(text[:end]))
		if err == nil {
			require.Contains(t, fmt.Sprint(m.Warnings), "cut off", "after %q", text[end-40:end])
		} else {
			require.ErrorContains(t, err, "cut off")
		}
	}
}
