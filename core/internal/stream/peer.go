package stream

import (
	"slices"
	"sync"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
)

// MaxBacklogBytes is how much may wait for one peer, counted in the flat
// encoding. Past it, one full delta replaces the queued ones.
const MaxBacklogBytes = 32 << 20

// deltaOverheadBytes makes a queue of tiny deltas reach the limit too.
const deltaOverheadBytes = 1024

// maxQueuedMessages bounds what a peer that never reads keeps in memory.
const maxQueuedMessages = 4096

// PeerOptions says what a peer receives.
type PeerOptions struct {
	Encoding Encoding
	// Assets selects the whole scene and its assets, in place of the scene as primitives.
	Assets bool
	// Lossless removes the bound on the backlog: in lockstep the sender waits instead.
	Lossless bool
}

// Peer is the queue of frames for one receiver.
type Peer struct {
	stream     *Stream
	options    PeerOptions
	sentAssets map[asset.Hash]bool // used only by Drain

	mutex          sync.Mutex
	notEmpty       sync.Cond
	queue          []item
	backlogBytes   int
	needsFullDelta bool              // a full delta is queued and not yet made, so deltas can be dropped
	messageCount   int               // messages in queue
	latest         map[string][]byte // by kind, the messages that a newer one replaces
	closed         bool
}

// item is a delta, a message, a placeholder for the latest message of a kind or, with
// none of them, a placeholder for a full delta that is made when it is dequeued.
type item struct {
	delta   *sharedDelta
	message []byte
	latest  string
}

// NewPeer returns a queue that takes messages now, and deltas after Follow.
func (s *Stream) NewPeer(options PeerOptions) *Peer {
	peer := &Peer{stream: s, options: options, sentAssets: map[asset.Hash]bool{}, latest: map[string][]byte{}}
	peer.notEmpty.L = &peer.mutex
	return peer
}

// Follow queues a full delta, and from then on every delta.
func (p *Peer) Follow() {
	p.stream.lock.Lock()
	defer p.stream.lock.Unlock()
	p.stream.getPeers(p.options.Assets)[p] = struct{}{}
	full := p.stream.newFullDelta(p.options.Assets)
	p.pushDelta(full)
	full.release()
}

// Close ends the queue, and makes Drain return once what is in it is written.
func (p *Peer) Close() {
	p.stream.lock.Lock()
	delete(p.stream.getPeers(p.options.Assets), p)
	p.stream.lock.Unlock()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.closed = true
	p.notEmpty.Signal()
}

// Send queues a text frame behind the deltas published so far.
func (p *Peer) Send(message []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.messageCount < maxQueuedMessages {
		p.messageCount++
		p.queue = append(p.queue, item{message: message})
		p.notEmpty.Signal()
	}
}

// SendLatest sends a text frame that reports a state, replacing the previous one of its kind if that is still queued.
func (p *Peer) SendLatest(kind string, message []byte) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.latest[kind] == nil {
		p.queue = append(p.queue, item{latest: kind})
		p.notEmpty.Signal()
	}
	p.latest[kind] = message
}

func (p *Peer) pushDelta(delta *sharedDelta) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	switch {
	case p.needsFullDelta:
	case p.options.Lossless || p.backlogBytes <= MaxBacklogBytes:
		delta.referenceCount.Add(1)
		p.backlogBytes += delta.backlogBytes()
		p.queue = append(p.queue, item{delta: delta})
	default:
		p.queue = slices.DeleteFunc(p.queue, func(queued item) bool {
			if queued.delta != nil {
				queued.delta.release()
			}
			return queued.delta != nil
		})
		p.queue = slices.Insert(p.queue, 0, item{})
		p.backlogBytes, p.needsFullDelta = 0, true
	}
	p.notEmpty.Signal()
}

func (p *Peer) popItem() (item, bool) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	for len(p.queue) == 0 {
		if p.closed {
			return item{}, false
		}
		p.notEmpty.Wait()
	}
	first := p.queue[0]
	p.queue[0] = item{}
	if len(p.queue) == 1 {
		p.queue = p.queue[:0] // so that a peer that keeps up reuses its memory
	} else {
		p.queue = p.queue[1:]
	}
	if first.delta != nil {
		p.backlogBytes -= first.delta.backlogBytes()
	} else if first.message != nil {
		p.messageCount--
	} else if first.latest != "" {
		first.message, p.latest[first.latest] = p.latest[first.latest], nil
	}
	return first, true
}

// resynchronize makes the full delta under the stream's lock, so that the next delta follows on from it.
func (p *Peer) resynchronize() *sharedDelta {
	p.stream.lock.Lock()
	defer p.stream.lock.Unlock()
	p.mutex.Lock()
	p.needsFullDelta = false
	p.mutex.Unlock()
	return p.stream.newFullDelta(p.options.Assets)
}

// WriteFunc writes one WebSocket frame.
type WriteFunc func(frame []byte, isBinary bool) error

// Drain passes each frame to write, in order, until Close or an error.
func (p *Peer) Drain(write WriteFunc) error {
	for {
		next, ok := p.popItem()
		var err error
		switch {
		case !ok:
			return nil
		case next.message != nil:
			err = write(next.message, false)
		case next.delta != nil:
			err = p.writeDelta(next.delta, write)
		default:
			err = p.writeDelta(p.resynchronize(), write)
		}
		if err != nil {
			return err
		}
	}
}

// writeDelta writes the assets that the peer lacks, then the delta, and releases it.
func (p *Peer) writeDelta(delta *sharedDelta, write WriteFunc) error {
	defer delta.release()
	var frame []byte
	for _, required := range delta.assets.All() {
		if p.sentAssets[required.Hash()] {
			continue
		}
		p.sentAssets[required.Hash()] = true
		frame = protocol.AppendAssetFrame(frame[:0], required)
		if err := write(frame, true); err != nil {
			return err
		}
	}
	encoding := p.options.Encoding
	if encoding == JSON && delta.hasOnlyLabels() {
		return nil
	}
	return write(p.stream.encodeFrame(delta, encoding), encoding == Flat)
}
