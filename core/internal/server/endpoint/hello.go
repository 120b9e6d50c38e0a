package endpoint

import (
	"slices"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/build"
)

// Hello is a client's accepted hello message.
type Hello struct {
	protocol.Hello
	// ID is the message's id, for the response.
	ID         *string
	instanceID string
}

// ReadHello waits for a hello that the connection's role allows. Otherwise it rejects the client and returns false.
func (c *Connection) ReadHello() (Hello, bool) {
	c.SetLimits(protocol.MaxHelloBytes, protocol.MaxViewerMessagesPerSecond)
	_ = c.socket.SetReadDeadline(time.Now().Add(protocol.HelloTimeout))
	hello, err := c.waitForHello()
	_ = c.socket.SetReadDeadline(time.Time{})
	if err != nil {
		c.Reject(hello.ID, err)
	}
	return hello, err == nil
}

func (c *Connection) waitForHello() (Hello, *protocol.Error) {
	for {
		frame, err := c.Read()
		hello := Hello{ID: frame.ID, instanceID: c.instanceID}
		switch {
		case err != nil:
			return hello, protocol.Errorf(protocol.CodeHelloRequired, "no hello came within %v", protocol.HelloTimeout)
		case frame.Err != nil || frame.Type != protocol.TypeHello:
			return hello, protocol.Errorf(protocol.CodeHelloRequired,
				"the first message must be hello, not %.80q", frame.Type)
		}
		err = frame.Decode(&hello.Hello)
		if err == nil {
			return hello, hello.checkPermission(c.role)
		}
		_ = c.Write(EncodeError(frame.ID, err), false)
	}
}

// IsStudio reports whether the client requests the Studio channel.
func (h Hello) IsStudio() bool {
	return h.Client != protocol.ClientRender && h.Client != protocol.ClientViewer
}

func (h Hello) getChannelVersion() string {
	if h.IsStudio() {
		return protocol.StudioVersion
	}
	return protocol.RenderVersion
}

func (h Hello) checkPermission(role Role) *protocol.Error {
	switch {
	case role == RoleRender && h.Client != protocol.ClientRender:
		return protocol.Errorf(protocol.CodeForbidden, "this token grants only the render channel")
	case role == RoleViewer && h.Client != protocol.ClientViewer:
		return protocol.Errorf(protocol.CodeForbidden, "this token grants only watching")
	case !protocol.IsCompatible(h.getChannelVersion(), h.ProtocolVersion):
		return protocol.Errorf(protocol.CodeIncompatibleVersion, "the channel of %.40q speaks version %s, not %.40q",
			h.Client, h.getChannelVersion(), h.ProtocolVersion)
	}
	return nil
}

// NewWelcome returns the response that grants those of offeredFeatures that the client requested. It has no feature
// list if the hello has none.
func (h Hello) NewWelcome(offeredFeatures ...string) protocol.Welcome {
	welcome := protocol.Welcome{
		ProtocolVersion: h.getChannelVersion(), CoreVersion: build.Version, InstanceID: h.instanceID,
	}
	if !h.IsStudio() {
		welcome.RenderID = GenerateID()
	}
	if h.Features != nil {
		welcome.Features = slices.DeleteFunc(append([]string{}, offeredFeatures...), func(feature string) bool {
			return !slices.Contains(h.Features, feature)
		})
	}
	return welcome
}
