// Package vplan plans the innermost loops of LLVM IR for vectorization.
//
// For each loop it reports whether lanes may run it, what each vectorization factor (VF) and interleave
// count (UF) costs on a target, what LLVM 22 will choose, and what is fastest. It generates no code and
// starts no program. Its functions are safe for concurrent use, and a report is plain data.
package vplan

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"

	llir "github.com/llir/llvm/ir"

	"github.com/vplan/vplan/internal/ir"
)

// PlanReader plans the textual LLVM IR in r. The name stands for the input in the report and in errors.
//
// It fails on input that is not valid IR and when ctx ends. A loop that cannot be vectorized is no error.
func PlanReader(ctx context.Context, name string, r io.Reader, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	text, err := readAll(r)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return planText(ctx, name, text, options)
}

// PlanModule plans a module that was built or parsed with github.com/llir/llvm. As printing one does,
// it numbers the module's unnamed values.
func PlanModule(ctx context.Context, name string, module *llir.Module, options Options) (*Report, error) {
	if err := options.validate(); err != nil {
		return nil, err
	}
	text, err := printModule(module)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return planText(ctx, name, text, options)
}

func planText(ctx context.Context, name string, text []byte, options Options) (*Report, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	outline, err := ir.ParseOutline(name, text)
	if err != nil {
		return nil, err
	}
	return planModule(ctx, outline.Module, outline.StreamLoops, options)
}

// readAll reads one byte past the reader's limit, so that the parser can name it.
func readAll(r io.Reader) ([]byte, error) {
	if r == nil {
		return nil, errors.New("there is no reader")
	}
	var size int64
	switch sized := r.(type) {
	case interface{ Len() int }:
		size = int64(sized.Len())
	case fs.File:
		if info, err := sized.Stat(); err == nil {
			size = info.Size()
		}
	}
	text := bytes.NewBuffer(make([]byte, 0, min(size, ir.MaxFileBytes)+bytes.MinRead))
	_, err := text.ReadFrom(io.LimitReader(r, ir.MaxFileBytes+1))
	return text.Bytes(), err
}

// printModule turns llir's panics over a half-built module into an error.
func printModule(module *llir.Module) (text []byte, err error) {
	if module == nil {
		return nil, errors.New("there is no module")
	}
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the module is incomplete: %v", cause)
		}
	}()
	return []byte(module.String()), nil
}
