package server

import (
	"bufio"
	"net"
	"net/http"
	"sync"
)

// batchingConn is a connection whose writes can be batched, since a system call costs more than handling a move.
type batchingConn struct {
	net.Conn
	mutex   sync.Mutex
	pending *[]byte // nil while writes are unbuffered
}

var bufferPool = sync.Pool{New: func() any { return new([]byte) }}

func (c *batchingConn) Write(data []byte) (int, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.pending == nil {
		return c.Conn.Write(data)
	}
	*c.pending = append(*c.pending, data...)
	return len(data), nil
}

// batchWrites buffers the writes of the function write, and sends them in one call.
func (c *batchingConn) batchWrites(write func()) error {
	pending := bufferPool.Get().(*[]byte)
	defer bufferPool.Put(pending)
	c.mutex.Lock()
	*pending, c.pending = (*pending)[:0], pending
	c.mutex.Unlock()
	write()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.pending = nil
	_, err := c.Conn.Write(*pending)
	return err
}

// batchingResponseWriter wraps its hijacked connection in a batchingConn.
type batchingResponseWriter struct{ http.ResponseWriter }

func (c batchingResponseWriter) Hijack() (net.Conn, *bufio.ReadWriter, error) {
	connection, buffers, err := http.NewResponseController(c.ResponseWriter).Hijack()
	return &batchingConn{Conn: connection}, buffers, err
}
