package client

import (
	"bytes"
	"fmt"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/asset"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/clock"
)

// Update is one frame from the Core (a delta, an asset or another message), or the end of the connection.
type Update struct {
	// Message has the type protocol.TypeDelta for a delta in either encoding.
	Message protocol.Message
	// Delta's commands apply to the previous scene: for a full delta, they are the difference from it.
	Delta protocol.Delta
	// FullCommands builds the scene of a full delta from nothing.
	FullCommands scene.Batch
	ArrivedAtUs  uint64
	// Camera is the scene's camera after Delta.
	Camera scene.Camera
	// Asset, unless nil, is an asset that later deltas refer to.
	Asset asset.Asset
	// Err is ErrDisconnected or an invalid-delta error, and nothing follows it.
	Err error

	buffer *updateBuffer
}

// updateBuffer is the reusable memory of one update.
type updateBuffer struct {
	frame      bytes.Buffer
	difference scene.Batch
}

// Updates delivers what the Core sends, in order. Pass each to Release after use.
func (c *Client) Updates() <-chan Update { return c.updates }

// Release lets the client reuse an update's memory.
func (c *Client) Release(update Update) {
	if update.buffer == nil {
		return
	}
	c.queuedBytes.Add(-int64(update.buffer.frame.Len()))
	if update.Asset == nil { // an asset's buffer is far larger than deltas need
		c.bufferPool.Put(update.buffer)
	}
	select {
	case c.released <- struct{}{}:
	default:
	}
}

func (c *Client) receiveUpdates() {
	defer close(c.disconnected)
	for {
		for c.queuedBytes.Load() > maxQueuedBytes {
			select {
			case <-c.released:
			case <-c.closing:
				return
			}
		}
		update := c.readUpdate()
		select {
		case c.updates <- update:
		case <-c.closing:
			return
		}
		if update.Err != nil {
			return
		}
	}
}

func (c *Client) readUpdate() Update {
	buffer := c.bufferPool.Get().(*updateBuffer)
	buffer.frame.Reset()
	kind, reader, err := c.socket.NextReader()
	if err == nil {
		_, err = buffer.frame.ReadFrom(reader)
	}
	if err != nil {
		return Update{Err: ErrDisconnected}
	}
	c.queuedBytes.Add(int64(buffer.frame.Len()))
	update := Update{ArrivedAtUs: clock.NowUs(), buffer: buffer}
	switch frame := buffer.frame.Bytes(); {
	case kind != websocket.BinaryMessage:
		update.Message, update.Delta, err = protocol.ParseText(frame)
	case protocol.IsAssetFrame(frame):
		update.Asset, err = protocol.ParseAssetFrame(frame)
	default:
		update.Message.Type = protocol.TypeDelta
		update.Delta, err = protocol.ParseFlat(frame)
	}
	if err == nil {
		err = c.applyUpdate(&update)
	}
	if err != nil {
		cause := protocol.WithCode("", err).Message
		return Update{Err: protocol.Errorf(protocol.CodeInvalidDelta, "the Core sent an invalid delta: %s", cause)}
	}
	return update
}

// applyUpdate changes the client's own scene first, so that an adapter never sees any part of an invalid delta.
func (c *Client) applyUpdate(update *Update) error {
	c.sceneMutex.Lock()
	defer c.sceneMutex.Unlock()
	if update.Asset != nil {
		c.assets.Add(update.Asset)
	}
	if update.Message.Type != protocol.TypeDelta {
		return nil
	}
	delta := &update.Delta
	if delta.WorldVersion < c.version {
		return fmt.Errorf("worldVersion went back from %d to %d", c.version, delta.WorldVersion)
	}
	isReplacement := delta.Full && c.hasScene
	c.version, c.hasScene = delta.WorldVersion, true
	if delta.Full {
		update.FullCommands = delta.Commands
	}
	previous := c.scene
	if isReplacement {
		c.scene = scene.NewState()
	}
	if err := c.scene.Apply(delta.Commands); err != nil {
		return err
	}
	if isReplacement {
		update.buffer.difference = update.buffer.difference[:0]
		previous.AppendDifference(&update.buffer.difference, c.scene)
		delta.Commands = update.buffer.difference
	}
	update.Camera = c.scene.Camera()
	return nil
}
