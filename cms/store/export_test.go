package store

// Cached returns the number of entries in the cache, and their size.
func (s *Store) Cached() (entries, size int) {
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	return len(s.cache.entries), s.cache.size
}

// Queued returns the number of writes that wait for a document.
func (s *Store) Queued(id string) int {
	e := s.cache.acquire(id)
	defer s.cache.release(e)
	s.cache.mu.Lock()
	defer s.cache.mu.Unlock()
	return len(e.writes)
}
