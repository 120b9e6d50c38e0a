// Package testkit holds the helpers of SEQUA's own tests.
package testkit

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/protocol/studio"
)

// DefaultTimeout is how long a test waits for an event that should be immediate.
const DefaultTimeout = time.Minute

// WaitUntil fails the test unless condition becomes true within DefaultTimeout.
func WaitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(DefaultTimeout); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out waiting until %s", description)
		}
	}
}

// Must returns value, and panics on an error.
func Must[T any](value T, err error) T {
	Check(err)
	return value
}

// Check panics on an error.
func Check(err error) {
	if err != nil {
		panic(err)
	}
}

// JSON is a decoded object.
type JSON = map[string]any

// Message is a decoded frame.
type Message struct {
	Type    string
	ID      *string
	Payload JSON
}

// ParseHex returns a field that holds a hexadecimal integer.
func ParseHex(field any) uint64 { return Must(strconv.ParseUint(field.(string), 16, 64)) }

// Client speaks the protocol as docs/protocol.md describes it. It decodes payloads with none of the product's code.
type Client struct {
	T       testing.TB
	Socket  *websocket.Conn
	Welcome JSON
	Scene   Scene
	studio  *studio.Client
}

// Dial connects without a handshake.
func Dial(t testing.TB, url string) *Client {
	t.Helper()
	socket, _, err := new(websocket.Dialer).Dial(url, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = socket.Close() })
	return &Client{T: t, Socket: socket, Scene: Scene{}}
}

// DialWithHandshake connects, sends hello and reads welcome.
func DialWithHandshake(t testing.TB, url, client, version string) *Client {
	t.Helper()
	c := Dial(t, url)
	c.Send("hello", JSON{"protocolVersion": version, "client": client})
	c.Welcome = c.Expect("welcome")
	return c
}

// DialStudio connects as Studio.
func DialStudio(t testing.TB, url string) *Client {
	t.Helper()
	return DialWithHandshake(t, url, "test", "0.3.0")
}

// DialReceiver connects as "sequa-render" or "sequa-viewer", and applies the first delta.
func DialReceiver(t testing.TB, url, client string) *Client {
	t.Helper()
	c := DialWithHandshake(t, url, client, "0.2.0")
	c.SendReady()
	if c.ApplyNextDelta()["full"] != true {
		t.Fatal("the first delta is incremental, expected a full one")
	}
	return c
}

// SendReady sends render/ready.
func (c *Client) SendReady() {
	c.Send("render/ready", JSON{"width": 64, "height": 48, "capabilities": JSON{
		"engineName": "paper", "engineVersion": "1",
		"buffers": []string{"color"}, "windowed": false, "headless": true,
	}})
}

// SendText sends one text frame.
func (c *Client) SendText(text string) {
	Check(c.Socket.WriteMessage(websocket.TextMessage, []byte(text)))
}

// Send sends a message.
func (c *Client) Send(messageType string, payload any) {
	Check(c.Socket.WriteJSON(JSON{"type": messageType, "payload": payload}))
}

// Next returns the next message.
func (c *Client) Next() (message Message) {
	c.T.Helper()
	_ = c.Socket.SetReadDeadline(time.Now().Add(DefaultTimeout))
	if err := c.Socket.ReadJSON(&message); err != nil {
		c.T.Fatal(err)
	}
	return message
}

// Expect returns the payload of the next message, which must be of that type.
func (c *Client) Expect(messageType string) JSON {
	c.T.Helper()
	message := c.Next()
	if message.Type != messageType {
		c.T.Fatalf("message = %s %.300v, expected %s", message.Type, fmt.Sprint(message.Payload), messageType)
	}
	return message.Payload
}

// ExpectError returns the message of the next error, which must have that code.
func (c *Client) ExpectError(code string) string {
	c.T.Helper()
	payload := c.Expect("error")
	if payload["code"] != code || payload["message"] == "" {
		c.T.Fatalf("error = %v, expected the code %s and a message", payload, code)
	}
	return payload["message"].(string)
}

// ExpectClosed fails unless the other side closes the connection.
func (c *Client) ExpectClosed() {
	c.T.Helper()
	_ = c.Socket.SetReadDeadline(time.Now().Add(DefaultTimeout))
	_, frame, err := c.Socket.ReadMessage()
	if timeout, ok := err.(interface{ Timeout() bool }); err == nil || ok && timeout.Timeout() {
		c.T.Fatalf("read %s with error %v, expected the connection to be closed", frame, err)
	}
}

// TryRequest sends a Studio request, whose payload is JSON text, and returns its response.
func (c *Client) TryRequest(messageType, payload string) Message {
	c.T.Helper()
	if c.studio == nil {
		c.studio = studio.NewClient(c.Socket)
	}
	_ = c.Socket.SetReadDeadline(time.Now().Add(DefaultTimeout))
	raw, err := c.studio.Request(context.Background(), messageType, json.RawMessage(payload))
	if err != nil && (raw.Type != "error" || raw.ID == nil) {
		c.T.Fatalf("%s: %v, expected a response with the request's id", messageType, err)
	}
	response := Message{Type: raw.Type, ID: raw.ID}
	Check(json.Unmarshal(raw.Payload, &response.Payload))
	return response
}

// Request returns the result of a Studio request. Its payload is {} unless a format and arguments give one.
func (c *Client) Request(messageType string, payload ...any) JSON {
	c.T.Helper()
	text := "{}"
	if len(payload) > 0 {
		text = fmt.Sprintf(payload[0].(string), payload[1:]...)
	}
	response := c.TryRequest(messageType, text)
	if response.Type != "result" {
		c.T.Fatalf("%s = %v, expected a result", messageType, response.Payload)
	}
	return response.Payload
}

// ApplyNextDelta applies the next message, which must be a delta, to Scene.
func (c *Client) ApplyNextDelta() JSON {
	c.T.Helper()
	delta := c.Expect("scene/delta")
	if delta["full"] == true {
		clear(c.Scene)
	}
	c.Scene.Apply(delta["commands"])
	return delta
}

// FetchScene returns the result of scene/get.
func (c *Client) FetchScene() Scene {
	c.T.Helper()
	scene := Scene{}
	scene.Apply(c.Request("scene/get")["commands"])
	return scene
}

// Scene holds each object's transform and visual by id, and the camera under "camera".
type Scene map[string]JSON

// Apply executes commands, and panics at one that the protocol forbids.
func (s Scene) Apply(commands any) {
	for _, item := range commands.([]any) {
		command := item.(JSON)
		id, _ := command["id"].(string)
		switch op := command["op"].(string); {
		case op == "camera":
			s[op] = command[op].(JSON)
		case op == "create" && s[id] == nil:
			s[id] = JSON{"transform": command["transform"], "visual": command["visual"]}
		case op == "destroy" && s[id] != nil:
			delete(s, id)
		case op == "transform" || op == "visual":
			s[id][op] = command[op]
		default:
			panic(fmt.Sprint("invalid command: ", command))
		}
	}
}

// Position returns where the object with that id is.
func (s Scene) Position(id uint64) (x, y, z float64) {
	position := s[fmt.Sprintf("%016x", id)]["transform"].(JSON)["position"].([]any)
	return position[0].(float64), position[1].(float64), position[2].(float64)
}

// CreateBox returns the JSON of a command that creates a red box.
func CreateBox(id string, x float64) string {
	return fmt.Sprintf(`{"op": "create", "id": %q,
		"transform": {"position": [%g, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1]},
		"visual": {"primitive": "box", "size": [1, 1, 1], "color": [1, 0, 0, 1], "semanticClass": 3}}`, id, x)
}
