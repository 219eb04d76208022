package advice

import (
	"slices"

	"github.com/vplan/vplan/internal/advice/syntax"
	"github.com/vplan/vplan/internal/ir"
	"github.com/vplan/vplan/internal/terms"
	"github.com/vplan/vplan/legality"
)

const safetyPragma = "#pragma clang loop vectorize(assume_safety)"

// A pragma stands in for a proof that vplan and LLVM both lack.
var independence = rule{
	kind: Independent, joins: true, inTree: promiseIndependence, opens: lacksProof,
	lead: func(s *site) string {
		return when(lacksProof(s) && s.isC(), "If no iteration touches what another writes, say so with "+safetyPragma+" above the loop")
	},
}

func lacksProof(s *site) bool {
	isLegal := s.plan.Legality.Verdict == legality.Legal
	return !s.isHopeless() && !s.blockedBy(legality.UnsafeDependence) && s.plan.Legality.MaxSafeLanes == nil && !s.storesInPlace() && !s.reloads() &&
		(s.blockedBy(legality.UnknownDependence, legality.DependenceForm, legality.UnboundedAddress) || isLegal && s.isSlow() && s.checks(legality.Overlap))
}

func promiseIndependence(s *site, l *syntax.Loop) []idea {
	// All iterations share the memory of an array that the body, or a function inlined in it, declares.
	written, _ := accessed(s.loop)
	if l.HasPragma() || slices.ContainsFunc(written, func(origin *ir.Value) bool { return origin.Op == ir.Alloca }) {
		return nil
	}
	p := l.Prover()
	var arrays []string
	for _, store := range l.Repeats.Accesses {
		if !store.Writes || !store.InMemory() {
			continue
		}
		// The promise is plainly false of a histogram of a few bins, and where a distance is known.
		if key := store.Subscript(); key != nil && valuesOf(l, key) > 0 && valuesOf(l, key) <= manyBins ||
			slices.ContainsFunc(l.Repeats.Accesses, func(a syntax.Access) bool { return a.InMemory() && p.Meet(store, a).Distance != 0 }) {
			return nil
		}
		arrays = appendNew(arrays, store.Name())
	}
	change := proved(Independent, "Put this above the loop").given(Unrelated, "no iteration reads or writes what another writes%s",
		when(len(arrays) > 0, " in "+terms.List(arrays, "or")))
	// LLVM takes the pragma as leave to reorder sums too.
	if len(carriedFloatUses(s.loop)) > 0 {
		change = change.givenAnyOrder()
	}
	change.Code = safetyPragma
	return rewriting(change, syntax.Rewrite{Above: []string{safetyPragma}})
}
