package process

import (
	"strings"
	"sync"
)

// Tail keeps the end of a child's output, to explain its failure.
type Tail struct {
	mu     sync.Mutex
	buffer []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	const maxBytes = 2000
	t.mu.Lock()
	defer t.mu.Unlock()
	t.buffer = append(t.buffer, data...)
	t.buffer = t.buffer[max(0, len(t.buffer)-maxBytes):]
	return len(data), nil
}

// String returns the output on one line.
func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ReplaceAll(strings.TrimSpace(string(t.buffer)), "\n", "; ")
}
