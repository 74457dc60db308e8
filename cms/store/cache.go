package store

import (
	"container/list"
	"sync"
	"sync/atomic"

	"github.com/descant-text/descant/text"
)

// An entry is one document's place in the cache.
type entry struct {
	id string

	// Guarded by the cache's mutex.
	users  int
	size   int           // as last counted
	idle   *list.Element // set while there are no users
	writes []*write      // waiting for the semaphore

	// asked counts the times that the database was asked about the document.
	asked atomic.Int64

	// The semaphore guards the rest. While it is free, doc is nil or holds
	// exactly the committed rows up to log.head.
	semaphore
	doc        *text.Doc
	version    text.Version
	log        logState
	confirmed  int64 // the latest value of asked for which doc proved current
	wary       int   // how many more writes should expect another process
	renderings map[string][]byte
}

// forget drops the document, which the next call reads afresh.
func (e *entry) forget() {
	e.doc, e.version, e.log, e.confirmed, e.renderings = nil, text.Version{}, logState{}, 0, nil
}

// advance notes that the document now stands at a committed state of its log.
func (e *entry) advance(log logState) {
	e.log, e.version, e.renderings = log, e.doc.Version(), nil
}

func (e *entry) measure() int {
	if e.doc == nil {
		return 0
	}
	// Size counts what is in use of slices that grow by doubling.
	const overhead = 4 << 10
	size := overhead + 2*e.doc.Size()
	for _, rendering := range e.renderings {
		size += cap(rendering)
	}
	return size
}

// A cache holds entries, and drops the longest idle when they pass its limit.
type cache struct {
	mu          sync.Mutex
	entries     map[string]*entry
	idle        list.List // of *entry, the most recently used first
	size, limit int
}

func newCache(limit int) *cache { return &cache{entries: map[string]*entry{}, limit: limit} }

// acquire returns the one entry for an id, which stays until it is released.
func (c *cache) acquire(id string) *entry {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.entries[id]
	if e == nil {
		e = &entry{id: id, semaphore: newSemaphore()}
		c.entries[id] = e
	}
	if e.idle != nil {
		c.idle.Remove(e.idle)
		e.idle = nil
	}
	e.users++
	return e
}

func (c *cache) release(e *entry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if e.users--; e.users > 0 {
		return
	}
	if e.size == 0 || e.size > c.limit {
		c.remove(e)
	} else {
		e.idle = c.idle.PushFront(e)
	}
	for c.size > c.limit && c.idle.Len() > 0 {
		c.remove(c.idle.Remove(c.idle.Back()).(*entry))
	}
}

func (c *cache) remove(e *entry) {
	delete(c.entries, e.id)
	c.size -= e.size
}

// unlock frees an entry's semaphore, and counts what its holder added or dropped.
func (c *cache) unlock(e *entry) {
	size := e.measure()
	c.mu.Lock()
	c.size += size - e.size
	e.size = size
	c.mu.Unlock()
	e.unlock()
}
