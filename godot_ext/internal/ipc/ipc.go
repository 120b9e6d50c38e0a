// Package ipc defines the messages between the godot adapter and the extension inside its Godot process.
package ipc

import (
	"encoding/binary"
	"fmt"
	"io"
	"net"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
)

// Version increases with every change to this package. A user's project may hold an older extension.
const Version = 3

// SetupVariable is the environment variable that holds Setup as JSON.
const SetupVariable = "SEQUA_GODOT_SETUP"

// FileDescriptor is Godot's end of the connection.
const FileDescriptor = 3

// maxPartBytes bounds the allocation that a corrupt length can cause.
const maxPartBytes = 1 << 30

// The values of Setup.Quality.
const (
	LowQuality    = "low"
	MediumQuality = "medium"
	HighQuality   = "high"
)

// Setup is read by both the extension and host.gd.
type Setup struct {
	Version       int    `json:"version"`
	ExtensionPath string `json:"extension"`
	Width         int    `json:"width"`
	Height        int    `json:"height"`
	Headless      bool   `json:"headless"`
	Quality       string `json:"quality"`
	Unlit         bool   `json:"unlit"`
	// Background is in sRGB, and nil for a sky.
	Background *[3]float32 `json:"background"`
	// HasProject means that Godot runs the user's project, and Scene overrides its main scene.
	HasProject bool   `json:"project"`
	Scene      string `json:"scene"`
}

// RequestKind says what a Request asks for.
type RequestKind uint8

// The request kinds. Each gets one Reply.
const (
	DrawFrame     RequestKind = iota // the payload is a scene batch; returns the window's events as JSON
	LoadAsset                        // the payload is an asset's encoding
	ReadPixels                       // returns the last frame as RGBA
	DescribeNodes                    // returns a JSON object from each node's description to a hash of its state
)

// Request has three parts: its payload, the overlay and the badges.
type Request struct {
	Kind RequestKind
	Tick uint64
	// Skip and Golden are those of adapter.Frame.
	Skip, Golden bool
	// These say that the part replaces the previous one, even if it is empty.
	HasNewOverlay, HasNewBadges bool
	// CapturesPointer and Title, which is padded with NUL, are those of adapter.Window.
	CapturesPointer bool
	Title           [256]byte
}

// Reply answers a Request. Its one part is the result, or with Failed an error message.
// An initial Reply with Godot's version says that Godot is ready.
type Reply struct {
	Failed, Closed bool
	Pointer        adapter.Pointer
	Width, Height  int32
	// ApplyNs is the time that the batch took on Godot's main thread.
	ApplyNs int64
}

// Send writes a Request or a Reply, and its parts.
func Send(writer io.Writer, header any, parts ...[]byte) error {
	prefix, err := binary.Append(nil, binary.LittleEndian, header)
	if err != nil {
		return err
	}
	for _, part := range parts {
		prefix = binary.LittleEndian.AppendUint32(prefix, uint32(len(part)))
	}
	message := append(net.Buffers{prefix}, parts...)
	_, err = message.WriteTo(writer)
	return err
}

// Receive reads what Send wrote, reusing the memory of parts.
func Receive(reader io.Reader, header any, parts ...*[]byte) error {
	if err := binary.Read(reader, binary.LittleEndian, header); err != nil {
		return err
	}
	sizes := make([]uint32, len(parts))
	if err := binary.Read(reader, binary.LittleEndian, sizes); err != nil {
		return err
	}
	for index, part := range parts {
		size := sizes[index]
		if size > maxPartBytes {
			return fmt.Errorf("message part %d has %d bytes, and the limit is %d", index, size, maxPartBytes)
		}
		*part = slices.Grow((*part)[:0], int(size))[:size]
		if _, err := io.ReadFull(reader, *part); err != nil {
			return err
		}
	}
	return nil
}
