package ir

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A SyntaxError says why a file cannot be read.
type SyntaxError struct {
	Path string
	Diagnostic
	Excerpt string // the line, and a caret under it; empty when the error concerns the whole file
}

// Error prints file:line:col: message, the line and a caret.
func (e *SyntaxError) Error() string {
	if e.Line == 0 {
		return e.Path + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d:%d: %s\n%s", e.Path, e.Line, e.Column, e.Message, e.Excerpt)
}

// Position returns the line and the column in characters, both from 1, of an offset in Text.
func (m *Module) Position(offset int32) (line, column int) {
	m.linesOnce.Do(func() {
		for start := 0; start <= len(m.Text); start = lineEnd(m.Text, start) + 1 {
			m.lineStarts = append(m.lineStarts, int32(start))
		}
	})
	line, _ = slices.BinarySearch(m.lineStarts, offset+1)
	return line, utf8.RuneCountInString(m.Text[m.lineStarts[line-1]:offset]) + 1
}

func (f *file) explain(failed *failure) *SyntaxError {
	err := &SyntaxError{Path: f.Path}
	if len(f.Functions) == 0 && f.Layout == nil && f.SourceFile == "" {
		if err.Message = describeForeign(f.Text); err.Message != "" {
			return err
		}
	}
	err.Message = failed.message
	if lineEnd(f.Text, failed.offset) == len(f.Text) && !f.outlined && f.entities > 0 && !strings.Contains(err.Message, "cut off") {
		err.Message += "; is the file cut off?"
	}
	err.Line, err.Column = f.Position(int32(failed.offset))
	err.Excerpt = excerpt(f.Text[f.lineStarts[err.Line-1]:failed.offset], f.Text[failed.offset:lineEnd(f.Text, failed.offset)])
	return err
}

// excerpt shows a line with a caret between its two parts, cut to fit a terminal.
func excerpt(before, after string) string {
	const context = 100 // bytes on each side
	if len(before) > context {
		before = "…" + strings.ToValidUTF8(before[len(before)-context:], "")
	}
	if after = strings.TrimRight(after, "\r"); len(after) > context {
		after = strings.ToValidUTF8(after[:context], "") + "…"
	}
	shown := strings.Map(func(r rune) rune {
		if r != '\t' && !unicode.IsGraphic(r) {
			return utf8.RuneError
		}
		return r
	}, before+after)
	indent := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return shown + "\n" + indent + "^"
}

// describeForeign names the kind of a text that is plainly not IR, by how its first lines start.
func describeForeign(text string) string {
	head := text[:min(len(text), 16<<10)]
	if !utf8.ValidString(head[:max(0, len(head)-utf8.UTFMax)]) && strings.ContainsAny(head, "\x01\x02\x03\x04\x05\x06") {
		return "the file is binary, not textual LLVM IR"
	}
	const emit = "; make IR from it with "
	kinds := [...]struct {
		problem string
		starts  string
	}{
		{"", "define |declare |target triple|target datalayout|source_filename"},
		{"the file is assembly, not LLVM IR; add -emit-llvm to the compiler's -S",
			".text|.file|.globl|.section|.intel_syntax|.p2align|.att_syntax|.arch|.attribute|.cfi_"},
		{"the file looks like Rust source, not LLVM IR" + emit + "rustc -O --emit=llvm-ir -C linker-plugin-lto",
			"fn |pub fn |use std|use core|#![|#["},
		{"the file looks like C or C++ source, not LLVM IR" + emit + "clang -O2 -flto=thin -S -emit-llvm",
			"#include|#define|#pragma|#if|typedef |static |extern |template|namespace |struct |void |int |float |double |long |unsigned "},
		{"the file looks like Fortran source, not LLVM IR" + emit + "flang -O2 -fno-vectorize -S -emit-llvm",
			"subroutine |program |implicit none|end function"},
		{"the file looks like JSON, not LLVM IR", `{"|"schema":|"version":`},
	}
	for line := range strings.Lines(strings.ToLower(head)) {
		line = strings.TrimSpace(line)
		for _, kind := range kinds {
			for start := range strings.SplitSeq(kind.starts, "|") {
				if strings.HasPrefix(line, start) {
					return kind.problem
				}
			}
		}
	}
	return ""
}
