package vplan

import (
	"context"

	"github.com/vplan/vplan/internal/ir"
)

func planModule(ctx context.Context, _ *ir.Module, _ Options) (*Report, error) {
	return &Report{Schema: Schema, Loops: []Loop{}}, ctx.Err()
}
