package ir

// A slab hands out zeroed elements from chunks, so that a file takes few allocations.
type slab[T any] struct {
	chunk       []T
	used, kept  int
	full, spare [][]T // chunks filled since the last settle, and cleared ones
}

// Chunks double between these lengths: small files stay small, and large ones waste little.
const minChunk, maxChunk = 32, 512

func (s *slab[T]) take(n int) []T {
	if s.used+n > len(s.chunk) {
		s.grow(n)
	}
	s.used += n
	return s.chunk[s.used-n : s.used : s.used]
}

func (s *slab[T]) grow(n int) {
	if s.kept < len(s.chunk) {
		s.full = append(s.full, s.chunk[s.kept:])
	}
	s.used, s.kept = 0, 0
	if last := len(s.spare) - 1; last >= 0 && len(s.spare[last]) >= n {
		s.chunk, s.spare = s.spare[last], s.spare[:last]
	} else {
		s.chunk = make([]T, max(n, minChunk, min(2*len(s.chunk), maxChunk)))
	}
}

func (s *slab[T]) one() *T { return &s.take(1)[0] }

func (s *slab[T]) copyOf(items []T) []T {
	out := s.take(len(items))
	copy(out, items)
	return out
}

// single and pair spare the commonest lists the call of copy.
func (s *slab[T]) single(item T) []T {
	out := s.take(1)
	out[0] = item
	return out
}

func (s *slab[T]) pair(first, second T) []T {
	out := s.take(2)
	out[0], out[1] = first, second
	return out
}

// settle keeps what was taken since the last call, or takes it back for reuse.
func (s *slab[T]) settle(keep bool) {
	if !keep {
		clear(s.chunk[s.kept:s.used])
		s.used = s.kept
		for _, chunk := range s.full {
			clear(chunk)
			s.spare = append(s.spare, chunk)
		}
	}
	s.kept, s.full = s.used, s.full[:0]
}

// resized returns a zeroed slice of length n, in the old one's memory if it fits.
func resized[T any](old []T, n int) []T {
	if cap(old) < n {
		return make([]T, n, n+n/2)
	}
	clear(old[:n])
	return old[:n]
}
