package ir

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzParse wants an error, or a module that keeps the package's promises and answers every question.
func FuzzParse(f *testing.F) {
	const define = "\ndefine "
	forms := strings.Split(readFile(f, "testdata/forms.ll"), define)
	for _, function := range forms[1:] {
		f.Add([]byte(forms[0] + define + function))
	}
	for _, c := range worstCases {
		f.Add([]byte(c.text(2)))
	}
	f.Add([]byte(annotatedLoop))
	f.Add([]byte("\xff\xfe!\x000\x00=\x00!\x00{\x00}\x00"))
	f.Add([]byte(`define range(i8 0, 2) i8 @f(ptr byval(i8) align 4 %p) #0 !dbg !1 {
  #dbg_value(i8 0, !1, !DIExpression(), !0)
  %r = call i8 @llvm.abs.i8(i8 u0x1, i1 false) #0 [ "b"(half 0xH3C00, metadata !0) ], !dbg !0
  ret i8 %r
}
attributes #0 = { memory(read, argmem: none) vscale_range(1,2) "k"="v" }
!0 = !DILocation(line: 1, scope: !1, inlinedAt: !0)
!1 = distinct !DISubprogram(name: "f", file: !DIFile(filename: "a\5C.c"), flags: A | B)
`))
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := Parse("t.ll", data)
		if err != nil {
			var syntax *SyntaxError
			require.ErrorAs(t, err, &syntax)
			return
		}
		require.Equal(t, data, m.Encode(m.Text))
		for _, fn := range m.Functions {
			fn.Location()
			for _, b := range fn.Blocks {
				for _, v := range b.Insts {
					checkPromises(t, v)
				}
			}
			for _, l := range fn.Loops {
				_, _, _ = l.Hints(), l.Location(), l.Frames()
			}
		}
	})
}

func checkPromises(t *testing.T, v *Value) {
	fn := v.Block.Func
	require.Less(t, int(v.ID), fn.NumValues)
	require.Equal(t, v.Op.IsTerminator(), v == v.Block.Terminator())
	if v.Op == Phi {
		require.Len(t, v.Args, len(v.Block.Preds))
	}
	for _, arg := range v.Args {
		require.NotEqual(t, Invalid, arg.Op)
		require.True(t, arg.IsConst() || slices.Contains(arg.Users, v))
		require.True(t, v.Op == Phi || arg.Dominates(v))
		_, _, _ = arg.String(), fn.Module.ArgNode(arg), fn.Module.Layout.AllocSize(arg.Type)
	}
	_, _, _, _ = v.Text(), v.Location(), v.Frames(), v.Memory()
	_, _, _ = v.Ranges(), v.BranchWeights(), v.AccessGroups()
}
