package server

import (
	"sync"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/examples/orapa/duel"
)

// maxQueueLength limits a client's unsent messages. Past it the connection is closed, and the client can reconnect.
const maxQueueLength = 256

// sendQueue holds a connection's unsent messages. enqueue never blocks on the network
// or on encoding, so that a player's response does not wait for the opponent's.
type sendQueue struct {
	socket *websocket.Conn

	mutex     sync.Mutex
	messages  []any
	isWriting bool
}

func (q *sendQueue) enqueue(message any) {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	if len(q.messages) >= maxQueueLength {
		go q.socket.Close() // with TLS, closing writes
		return
	}
	q.messages = append(q.messages, message)
}

// tryStartWriting makes the caller the writer, if there are messages and no other goroutine is writing.
func (q *sendQueue) tryStartWriting() bool {
	q.mutex.Lock()
	defer q.mutex.Unlock()
	isAcquired := !q.isWriting && len(q.messages) > 0
	q.isWriting = q.isWriting || isAcquired
	return isAcquired
}

// flush writes synchronously, so only the connection's own goroutine may call it.
func (q *sendQueue) flush() {
	if q.tryStartWriting() {
		q.writeQueued()
	}
}

func (q *sendQueue) flushAsync() {
	if q.tryStartWriting() {
		go q.writeQueued()
	}
}

func (q *sendQueue) writeQueued() {
	for {
		q.mutex.Lock()
		messages := q.messages
		q.messages, q.isWriting = nil, len(messages) > 0
		q.mutex.Unlock()
		if len(messages) == 0 {
			return
		}
		err := q.socket.NetConn().(*batchingConn).batchWrites(func() {
			for _, message := range messages {
				// It fails only once the connection is closing.
				_ = q.socket.WriteMessage(websocket.TextMessage, duel.EncodeMessage(message))
			}
		})
		if err != nil {
			_ = q.socket.Close()
		}
	}
}
