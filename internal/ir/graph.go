package ir

// buildGraph turns the blocks just read into a function with edges, dominators and loops, and checks
// the uses of its values.
func (p *parser) buildGraph() {
	fn, g := p.fn, &p.graph
	g.marks = resized(g.marks, len(p.inOrder))
	p.linkSuccessors()
	g.search(p.inOrder)
	fn.Blocks = p.blockRefs.take(len(g.preorder))[:0]
	fn.ReversePostorder = p.blockRefs.take(len(g.preorder))
	for _, b := range p.inOrder {
		if g.marks[b.ID].number == 0 {
			b.Order = unreachable
			continue
		}
		b.Order = int32(len(g.preorder)) - g.marks[b.ID].finished
		fn.Blocks, fn.ReversePostorder[b.Order] = append(fn.Blocks, b), b
	}
	p.linkPredecessors()
	g.findDominators(fn)
	p.numberValues()
	for _, b := range fn.Blocks {
		p.matchPhis(b)
		checkUses(b)
	}
	for i, b := range fn.Blocks {
		b.ID = int32(i)
	}
	findLoops(fn)
}

// unreachable is the Order of a block that is dropped.
const unreachable = -1

func (p *parser) linkSuccessors() {
	g := &p.graph
	for _, b := range p.inOrder {
		targets := b.Terminator().Targets
		if len(targets) < 2 || len(targets) == 2 && targets[0] != targets[1] {
			b.Succs = targets
			continue
		}
		g.stamp++
		b.Succs = p.blockRefs.take(len(targets))[:0]
		for _, target := range targets {
			if mark := &g.marks[target.ID]; mark.stamp != g.stamp {
				mark.stamp, b.Succs = g.stamp, append(b.Succs, target)
			}
		}
	}
}

func (p *parser) linkPredecessors() {
	blocks, marks := p.fn.Blocks, p.graph.marks
	for _, b := range blocks {
		for _, succ := range b.Succs {
			if succ == blocks[0] {
				failAt(int(b.Terminator().Span.Start), "nothing may branch to the entry block")
			}
			marks[succ.ID].preds++
		}
	}
	for _, b := range blocks {
		b.Preds = p.blockRefs.take(int(marks[b.ID].preds))[:0]
	}
	for _, b := range blocks {
		for _, succ := range b.Succs {
			succ.Preds = append(succ.Preds, b)
		}
	}
}

func (p *parser) numberValues() {
	id := int32(len(p.fn.Params))
	for _, b := range p.fn.Blocks {
		for _, v := range b.Insts {
			v.ID = id
			id++
		}
	}
	p.fn.NumValues = int(id)
}

// matchPhis leaves each phi of b with exactly one entry per predecessor.
func (p *parser) matchPhis(b *Block) {
	g := &p.graph
	for _, phi := range b.Phis() {
		at, kept := int(phi.Span.Start), int32(0)
		g.stamp++
		for _, pred := range b.Preds {
			g.marks[pred.ID].stamp, g.marks[pred.ID].entry = g.stamp, -1
		}
		for i, from := range phi.Targets {
			switch mark := &g.marks[from.ID]; {
			case from.Order == unreachable:
			case mark.stamp != g.stamp:
				failAt(at, "the phi has a value from %s, which does not branch here", abbreviate(from.String()))
			case mark.entry < 0:
				mark.entry, phi.Args[kept], phi.Targets[kept] = kept, phi.Args[i], from
				kept++
			case !Same(phi.Args[mark.entry], phi.Args[i]):
				failAt(at, "the phi has two different values from %s", abbreviate(from.String()))
			}
		}
		for _, pred := range b.Preds {
			if g.marks[pred.ID].entry < 0 {
				failAt(at, "the phi has no value from %s", abbreviate(pred.String()))
			}
		}
		if phi.Args, phi.Targets = phi.Args[:kept:kept], phi.Targets[:kept:kept]; kept == 0 {
			failAt(at, "the entry block cannot have a phi")
		}
	}
}

// operands yields every value that an instruction uses.
func (v *Value) operands(yield func(*Value)) {
	for _, arg := range v.Args {
		yield(arg)
	}
	if v.Callee != nil {
		yield(v.Callee)
		for _, bundle := range v.Bundles() {
			for _, arg := range bundle.Args {
				yield(arg)
			}
		}
	}
}

func checkUses(b *Block) {
	reject := func(def, user *Value) {
		failAt(int(user.Span.Start), "%s is not defined on every path to this use", abbreviate(def.String()))
	}
	for _, v := range b.Insts {
		if v.Op == Phi {
			for i, def := range v.Args {
				if def.Block != nil && (def.Block.Order == unreachable || !def.Block.Dominates(v.Targets[i])) {
					reject(def, v)
				}
			}
			continue
		}
		v.operands(func(def *Value) {
			if def.Block != nil && (def.Block.Order == unreachable || !def.Dominates(v)) {
				reject(def, v)
			}
		})
	}
}

func (p *parser) linkUsers() {
	fn := p.fn
	counts := resized(p.graph.useCounts, fn.NumValues)
	p.graph.useCounts = counts
	for _, b := range fn.Blocks {
		for _, v := range b.Insts {
			v.operands(func(def *Value) {
				if def.ID >= 0 {
					counts[def.ID]++
				}
			})
		}
	}
	for _, b := range fn.Blocks {
		for _, v := range b.Insts {
			v.operands(func(def *Value) {
				if def.ID < 0 {
					return
				}
				if def.Users == nil {
					def.Users = p.valueRefs.take(int(counts[def.ID]))[:0]
				}
				def.Users = append(def.Users, v)
			})
		}
	}
}
