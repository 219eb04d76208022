package ir

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"gonum.org/v1/gonum/graph/flow"
	"gonum.org/v1/gonum/graph/simple"
)

// functionOf builds a function whose block i branches to the blocks edges[i].
func functionOf(t *testing.T, edges ...[]int) *Function {
	var text strings.Builder
	text.WriteString("define void @f(ptr %p) {\n")
	for from, targets := range edges {
		labels := make([]string, len(targets))
		for i, to := range targets {
			labels[i] = fmt.Sprintf("label %%b%d", to)
		}
		fmt.Fprintf(&text, "b%d:\n  indirectbr ptr %%p, [%s]\n", from, strings.Join(labels, ", "))
	}
	return parse(t, text.String()+"}").Functions[0]
}

func randomFunction(t *testing.T, random *rand.Rand) *Function {
	edges := make([][]int, 2+random.IntN(24))
	for from := range edges {
		for range 1 + random.IntN(3) {
			to := 1 + random.IntN(len(edges)-1)
			if random.IntN(3) > 0 {
				to = min(from+1+random.IntN(2), len(edges)-1)
			}
			edges[from] = append(edges[from], to)
		}
	}
	return functionOf(t, edges...)
}

func TestDominatorsMatchGonum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 1000 {
		fn, g := randomFunction(t, random), simple.NewDirectedGraph()
		for _, b := range fn.Blocks {
			for _, succ := range b.Succs {
				if succ != b {
					g.SetEdge(simple.Edge{F: simple.Node(b.ID), T: simple.Node(succ.ID)})
				}
			}
		}
		tree := flow.Dominators(simple.Node(0), g)
		for _, b := range fn.Blocks[1:] {
			require.EqualValues(t, tree.DominatorOf(int64(b.ID)).ID(), b.Idom.ID, fn.Module.Text)
			want := map[*Block]bool{}
			for above := b; above != nil; above = above.Idom {
				want[above] = true
			}
			for _, other := range fn.Blocks {
				require.True(t, want[other] == other.Dominates(b) && (!want[other] || other.Order <= b.Order), fn.Module.Text)
			}
		}
	}
}

// naturalLoop follows the definition: the blocks that reach a latch without passing the header.
func naturalLoop(header *Block) map[*Block]bool {
	members := map[*Block]bool{}
	var add func(b *Block)
	add = func(b *Block) {
		if members[header] = true; !members[b] {
			members[b] = true
			for _, pred := range b.Preds {
				add(pred)
			}
		}
	}
	for _, pred := range header.Preds {
		if header.Dominates(pred) {
			add(pred)
		}
	}
	return members
}

func TestLoopsMatchTheirDefinition(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 1000 {
		fn := randomFunction(t, random)
		loops, depths := fn.Loops, make([]int, len(fn.Blocks))
		for _, header := range fn.Blocks {
			members := naturalLoop(header)
			if len(members) == 0 {
				continue
			}
			require.Same(t, header, loops[0].Header)
			for _, b := range fn.Blocks {
				require.True(t, members[b] == loops[0].Contains(b), fn.Module.Text)
				if members[b] {
					depths[b.ID]++
				}
			}
			loops = loops[1:]
		}
		require.Empty(t, loops)
		for _, b := range fn.Blocks {
			require.True(t, b.Loop == nil && depths[b.ID] == 0 || b.Loop.Depth == depths[b.ID] && slices.Contains(b.Loop.Blocks, b))
		}
	}
}

func TestShapeOfALoop(t *testing.T) {
	// Two ways in, two latches and two exits, with the blocks out of order.
	fn := functionOf(t, []int{1, 3}, []int{3}, []int{3, 5}, []int{4, 5}, []int{2, 3}, nil)
	l := fn.Loops[0]
	assert.Equal(t, "[%b3 %b4 %b2] [%b2 %b4] [%b3 %b2]", fmt.Sprint(l.Blocks, l.Latches, l.Exiting))
	assert.Nil(t, l.Latch())
	assert.Nil(t, l.Entering())
	assert.False(t, l.Irreducible)
	assert.True(t, l.Invariant(fn.Params[0]) && l.Invariant(fn.Blocks[1].Terminator()) && !l.Invariant(l.Header.Terminator()))
}

func TestIrreducibleCycles(t *testing.T) {
	assert.Empty(t, functionOf(t, []int{1, 2}, []int{2}, []int{1}).Loops)
	around := functionOf(t, []int{1}, []int{2, 3}, []int{3}, []int{2, 4}, []int{1}).InnermostLoops()
	require.Len(t, around, 1)
	assert.True(t, around[0].Irreducible)
	assert.Equal(t, "%b0 %b4", fmt.Sprint(around[0].Entering(), around[0].Latch()))
}
