package ir

// A Loop is a natural loop. It need not have a preheader, one latch or dedicated exits.
type Loop struct {
	Header   *Block
	Parent   *Loop
	Children []*Loop
	// Blocks is in reverse postorder, header first. For an outer loop it leaves out the blocks of
	// inner loops, and so does Exiting.
	Blocks  []*Block
	Latches []*Block
	Exiting []*Block // inside, with a successor outside
	ID      int      // index in Function.Loops
	Depth   int      // 1 for an outermost loop
	// Irreducible marks a loop whose body holds a cycle that is not a natural loop.
	Irreducible bool

	// A loop contains those whose first lies from its own first to its last.
	first, last int32
}

// Func returns the function that holds the loop.
func (l *Loop) Func() *Function { return l.Header.Func }

// Innermost reports whether the loop contains no other.
func (l *Loop) Innermost() bool { return len(l.Children) == 0 }

// Contains reports, in constant time, whether b is in the loop or one inside it. b may be nil.
func (l *Loop) Contains(b *Block) bool { return b != nil && l.ContainsLoop(b.Loop) }

// ContainsLoop reports whether inner is l or lies inside it. inner may be nil.
func (l *Loop) ContainsLoop(inner *Loop) bool {
	return inner != nil && l.first <= inner.first && inner.first <= l.last
}

// Invariant reports whether v is defined outside the loop.
func (l *Loop) Invariant(v *Value) bool { return !l.Contains(v.Block) }

// Latch returns the one block that branches back to the header, or nil if there are several.
func (l *Loop) Latch() *Block {
	if len(l.Latches) != 1 {
		return nil
	}
	return l.Latches[0]
}

// Entering returns the one block outside the loop that branches to its header, or nil if there are
// several. Unlike a preheader, it may have other successors.
func (l *Loop) Entering() *Block {
	if len(l.Header.Preds) != len(l.Latches)+1 {
		return nil
	}
	for _, pred := range l.Header.Preds {
		if !l.Contains(pred) {
			return pred
		}
	}
	return nil
}
