package ir

// A flowGraph is scratch space for one function at a time. Nothing here recurses, since a function may
// be a chain of a million blocks.
type flowGraph struct {
	marks     []blockMark // by position in the text
	preorder  []vertex    // by depth-first number - 1
	path      []int32
	useCounts []int32
	stamp     int
}

type blockMark struct {
	number, finished int32 // in depth-first preorder and postorder, from 1; 0 if unreachable
	preds            int32
	entry            int32 // the phi entry that names the block
	stamp            int
}

// A vertex is a reachable block in Lengauer and Tarjan's algorithm. Its fields index flowGraph.preorder.
type vertex struct {
	block                *Block
	parent, semi, idom   int32
	ancestor, best       int32 // in the forest of vertices done so far
	bucket, nextInBucket int32 // those that it semidominates, linked; 0, the entry, ends a list
	nextSucc             int32
}

const noVertex = -1

// search numbers the blocks that the entry reaches, depth first.
func (g *flowGraph) search(blocks []*Block) {
	g.preorder = g.preorder[:0]
	visit := func(b *Block, parent int32) int32 {
		n := int32(len(g.preorder))
		g.preorder = append(g.preorder, vertex{block: b, parent: parent, semi: n, best: n, ancestor: noVertex})
		g.marks[b.ID].number = n + 1
		return n
	}
	finished := int32(0)
	for at := visit(blocks[0], noVertex); at != noVertex; {
		v := &g.preorder[at]
		if int(v.nextSucc) == len(v.block.Succs) {
			finished++
			g.marks[v.block.ID].finished, at = finished, v.parent
			continue
		}
		succ := v.block.Succs[v.nextSucc]
		if v.nextSucc++; g.marks[succ.ID].number == 0 {
			at = visit(succ, at)
		}
	}
}

func (g *flowGraph) findDominators(fn *Function) {
	all := g.preorder
	for n := int32(len(all)) - 1; n > 0; n-- {
		w := &all[n]
		for _, pred := range w.block.Preds {
			w.semi = min(w.semi, all[g.lowestOnPath(g.marks[pred.ID].number-1)].semi)
		}
		w.nextInBucket, all[w.semi].bucket = all[w.semi].bucket, n
		w.ancestor = w.parent
		for v := all[w.parent].bucket; v != 0; v = all[v].nextInBucket {
			if all[v].idom = g.lowestOnPath(v); all[all[v].idom].semi >= all[v].semi {
				all[v].idom = w.parent
			}
		}
		all[w.parent].bucket = 0
	}
	for n := 1; n < len(all); n++ {
		w := &all[n]
		if w.idom != w.semi {
			w.idom = all[w.idom].idom
		}
		w.block.Idom = all[w.idom].block
	}
	numberDominatorTree(fn.ReversePostorder)
}

// lowestOnPath returns the vertex with the lowest semidominator between v and its root, and shortens
// that path.
func (g *flowGraph) lowestOnPath(v int32) int32 {
	all, path := g.preorder, g.path[:0]
	for u := v; all[u].ancestor != noVertex && all[all[u].ancestor].ancestor != noVertex; u = all[u].ancestor {
		path = append(path, u)
	}
	for i := len(path) - 1; i >= 0; i-- {
		u := &all[path[i]]
		above := &all[u.ancestor]
		if all[above.best].semi < all[u.best].semi {
			u.best = above.best
		}
		u.ancestor = above.ancestor
	}
	g.path = path
	return all[v].best
}

// numberDominatorTree gives each subtree a run of numbers. domLast first counts a block's descendants,
// then grows from domFirst as its children take their runs.
func numberDominatorTree(order []*Block) {
	for i := len(order) - 1; i > 0; i-- {
		order[i].Idom.domLast += order[i].domLast + 1
	}
	order[0].domLast = 0
	for _, b := range order[1:] {
		b.domFirst = b.Idom.domLast + 1
		b.Idom.domLast = b.domFirst + b.domLast
		b.domLast = b.domFirst
	}
}
