// Package protocol holds the messages that the Core and its clients exchange, and their encodings.
package protocol

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// Limits on what the Core reads.
const (
	MaxHelloBytes   = 64 << 10
	MaxMessageBytes = 64 << 20

	MaxMessagesPerSecond       = 50_000
	MaxViewerMessagesPerSecond = 100
)

// MaxDeltaBytes is the largest message that a renderer reads: enough for a full scene at the limit of objects.
const MaxDeltaBytes = 1 << 30

// The codes of an error message.
const (
	CodeInvalidMessage      = "invalid-message"
	CodeUnknownType         = "unknown-type"
	CodeInvalidPayload      = "invalid-payload"
	CodeInvalidState        = "invalid-state"
	CodeHelloRequired       = "hello-required"
	CodeIncompatibleVersion = "incompatible-version"
	CodeForbidden           = "forbidden"
	CodeRenderExists        = "render-exists"
)

// The codes of render/failed.
const (
	CodeInvalidDelta  = "invalid-delta"
	CodeAdapterFailed = "adapter-failed"
	CodeCaptureFailed = "capture-failed"
)

// Error is the payload of error and of render/failed.
type Error struct {
	Code    string `json:"code"`
	Message string `json:"message"`
}

func (e *Error) Error() string { return e.Code + ": " + e.Message }

// Errorf returns an error with a code.
func Errorf(code, format string, args ...any) *Error {
	return &Error{code, fmt.Sprintf(format, args...)}
}

// WithCode returns err's own *Error, or else err under that code.
func WithCode(code string, err error) *Error {
	if coded, ok := errors.AsType[*Error](err); ok {
		return coded
	}
	return &Error{code, err.Error()}
}

// Hex is an unsigned 64-bit integer that is encoded as a string.
type Hex uint64

// MarshalText writes 16 lower-case digits.
func (h Hex) MarshalText() ([]byte, error) { return h.AppendText(nil) }

// AppendText appends what MarshalText writes.
func (h Hex) AppendText(out []byte) ([]byte, error) {
	for shift := 60; shift >= 0; shift -= 4 {
		out = append(out, "0123456789abcdef"[h>>shift&0xf])
	}
	return out, nil
}

// UnmarshalText reads 1 to 16 digits in either case.
func (h *Hex) UnmarshalText(text []byte) error {
	value, err := strconv.ParseUint(string(text), 16, 64)
	if err != nil || len(text) > 16 {
		return fmt.Errorf("%.24q is not 1 to 16 hexadecimal digits", text)
	}
	*h = Hex(value)
	return nil
}

// Message is one text frame.
type Message struct {
	Type    string         `json:"type"`
	ID      *string        `json:"id,omitzero"`
	Payload jsontext.Value `json:"payload"`
}

// Parse reads a text frame. With an error, it still returns the id if there was one.
func Parse(frame []byte) (Message, error) {
	var message Message
	if err := jsonfile.Value("", frame).DecodeKnown(&message); err != nil {
		return message, Errorf(CodeInvalidMessage, "%v", err)
	}
	if message.Type == "" {
		return message, Errorf(CodeInvalidMessage, "the message has no type")
	}
	return message, nil
}

// Decode fills target from the payload, which counts as {} when it is left out.
// If target has a Check method, the payload must pass it.
func (m Message) Decode(target any) error {
	if len(m.Payload) > 0 {
		if err := jsonfile.Value("", m.Payload).DecodeKnown(target); err != nil {
			return Errorf(CodeInvalidPayload, "%s: %v", m.Type, err)
		}
	}
	if checker, ok := target.(interface{ Check() error }); ok {
		if err := checker.Check(); err != nil {
			return Errorf(CodeInvalidPayload, "%s: %v", m.Type, err)
		}
	}
	return nil
}

// Encode returns a text frame. A nil payload is written as {}.
func Encode(kind string, payload any) []byte { return EncodeWithID(kind, nil, payload) }

// EncodeWithID returns the text frame of a Studio request or of its answer.
func EncodeWithID(kind string, id *string, payload any) []byte {
	if payload == nil {
		payload = struct{}{}
	}
	frame, err := json.Marshal(struct {
		Type    string  `json:"type"`
		ID      *string `json:"id,omitzero"`
		Payload any     `json:"payload"`
	}{kind, id, payload}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // every payload is one of this package's types, with checked numbers
	}
	return frame
}

// requireFields returns an error that names the first field that is not present.
func requireFields(names string, present ...bool) error {
	for i, ok := range present {
		if !ok {
			return fmt.Errorf("%s is required", strings.Fields(names)[i])
		}
	}
	return nil
}
