package ir

import "slices"

// opcodeNamed returns the instruction that a word names, or Invalid.
func opcodeNamed(word string) Op {
	for slot := opcodeHash(word); opcodeSlots[slot] != Invalid; slot++ {
		if op := opcodeSlots[slot]; opNames[op] == word {
			return op
		}
	}
	return Invalid
}

func opcodeHash(word string) uint8 {
	return word[0]*31 + word[len(word)/2]*7 + word[len(word)-1]*3 + uint8(len(word))
}

// opcodeSlots is an open hash table of opNames; unlike a map, it takes no time to build.
var opcodeSlots = func() (slots [256]Op) {
	for op := Add; op < NumOps; op++ {
		slot := opcodeHash(opNames[op])
		for slots[slot] != Invalid {
			slot++
		}
		slots[slot] = op
	}
	return slots
}()

func isCallPrefix(word string) bool { return word == "tail" || word == "musttail" || word == "notail" }

func flagNamed(word string) Flags {
	switch word {
	case "nsw":
		return NSW
	case "nuw":
		return NUW
	case "exact":
		return Exact
	case "disjoint":
		return Disjoint
	case "nneg":
		return NNeg
	case "samesign":
		return SameSign
	case "inbounds":
		return InBounds | NUSW
	case "nusw":
		return NUSW
	case "fast":
		return FastMath
	case "reassoc":
		return Reassoc
	case "nnan":
		return NoNaNs
	case "ninf":
		return NoInfs
	case "nsz":
		return NoSignedZeros
	case "arcp":
		return AllowReciprocal
	case "contract":
		return AllowContract
	case "afn":
		return ApproxFunc
	case "volatile":
		return Volatile
	case "atomic":
		return Atomic
	}
	return 0
}

func (p *parser) readFlags() (flags Flags) {
	for p.tok == tWord {
		flag := flagNamed(p.text())
		if flag == 0 {
			break
		}
		flags |= flag
		p.next()
	}
	return flags
}

func (p *parser) readPredicate(op Op) Predicate {
	first, last := IntEQ, IntSLE
	if op == FCmp {
		first, last = FloatFalse, FloatTrue
	}
	i := slices.Index(predicateNames[first:last+1], p.text())
	if i < 0 {
		p.expected("a condition of " + op.String())
	}
	p.next()
	return first + Predicate(i)
}
