package extension

import (
	"cmp"
	"context"
	"encoding/json/jsontext"
	"fmt"
	"os"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/studio"
	"github.com/sequa-engine/sequa/godot_ext/internal/gd"
	"github.com/sequa-engine/sequa/internal/discovery"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/viewer"
)

// studioNode is a SequaStudio.
type studioNode struct {
	self          gd.Value
	connection    *studioConnection
	url           string
	transportJSON string // the last response to session/transport
	transport     protocol.Transport
	playback      *viewer.Playback
}

func newStudioNode(self gd.Value) gd.Instance {
	s := &studioNode{self: self}
	s.playback = viewer.NewPlayback(func(requestType string, payload any) {
		_, isScrub := payload.(viewer.ScrubRequest)
		s.enqueueRequest(studioRequest{requestType, payload, isScrub})
	})
	return s
}

func (s *studioNode) Notify(notification int) {
	switch notification {
	case notificationEnterTree:
		s.self.Do("set_process_internal", true)
	case notificationInternalProcess:
		s.processReport()
	}
}

// Free waits briefly, so that a Core that this node started can finish its recording.
func (s *studioNode) Free() {
	if s.connection != nil {
		s.connection.cancel()
		select {
		case <-s.connection.done:
		case <-time.After(time.Second):
		}
	}
}

func (s *studioNode) detachCore(reason string) {
	if s.connection != nil {
		s.connection.cancel()
		*s = studioNode{self: s.self, playback: s.playback}
		s.self.Do("emit_signal", "detached", reason)
	}
}

// formatError returns an error's message without its protocol code.
func formatError(err error) string { return protocol.WithCode("", err).Message }

func (s *studioNode) processReport() {
	connection := s.connection
	if connection == nil {
		return
	}
	report := connection.takeReport()
	hasNewTransport := report.transport != nil && string(report.transport.Payload) != s.transportJSON
	if hasNewTransport {
		s.transportJSON, s.transport = string(report.transport.Payload), protocol.Transport{}
		_ = report.transport.Decode(&s.transport) // a Core of another version shows as an empty status
	}
	if hasNewTransport || len(report.requestErrors) > 0 { // a refused command may have changed the prediction
		s.playback.Transport = s.transport
	}
	if s.url == "" && report.url != "" {
		s.url = report.url
		s.self.Do("emit_signal", "attached")
	}
	if hasNewTransport {
		s.self.Do("emit_signal", "transport_changed")
	}
	for _, err := range report.requestErrors {
		s.self.Do("emit_signal", "request_failed", formatError(err))
	}
	if report.exitErr != nil && s.connection == connection { // a handler may have attached another Core
		s.detachCore(formatError(report.exitErr))
	}
}

func (s *studioNode) startCore(arguments []gd.Value) {
	program := cmp.Or(arguments[0].String(), os.Getenv("SEQUA_CORE"), "sequa-core")
	source := cmp.Or(arguments[1].String(), "demo")
	s.detachCore("")
	s.connection = startStudioConnection(func(ctx context.Context) (string, *studio.CoreProcess, error) {
		core, err := studio.StartCore(ctx, program, "--", source)
		if err != nil {
			return "", nil, err
		}
		return core.URL, core, nil
	})
}

func (s *studioNode) attachCore(arguments []gd.Value) {
	address := arguments[0].String()
	s.detachCore("")
	s.connection = startStudioConnection(func(context.Context) (string, *studio.CoreProcess, error) {
		url, err := discovery.Find(address)
		return url, nil, err
	})
}

func (s *studioNode) sendRequest(arguments []gd.Value) {
	requestType, payload := arguments[0].String(), gd.CallStatic("JSON", "stringify", arguments[1]).String()
	if !jsontext.Value(payload).IsValid() {
		message := fmt.Sprintf("the payload of %s is not valid JSON: %.200s", requestType, payload)
		s.self.Do("emit_signal", "request_failed", message)
		return
	}
	s.enqueueRequest(studioRequest{
		requestType: requestType, payload: jsontext.Value(payload),
		isAbsoluteSeek: requestType == protocol.TypeSessionSeek && arguments[1].Call("has", "tick").Bool(),
	})
}

func (s *studioNode) enqueueRequest(request studioRequest) {
	if s.connection == nil {
		s.self.Do("emit_signal", "request_failed", "no Core is attached to receive "+request.requestType)
		return
	}
	s.connection.enqueueRequest(request)
}

func newPlaybackAction(name, doc string, command adapter.Command) gd.Method {
	return newAction(name, doc, func(s *studioNode, _ []gd.Value) { s.playback.Execute(command) })
}

func (s *studioNode) describeTransport() map[string]any {
	transport, marks := s.transport, []any{}
	for _, mark := range transport.Marks {
		marks = append(marks, uint64(mark))
	}
	description := map[string]any{
		"state": transport.State, "tick": uint64(transport.Tick), "speed": transport.Speed, "marks": marks,
		"notice": transport.Notice, "last_tick": -1, "diverged_at": -1,
	}
	if replay := transport.Replay; replay != nil {
		description["last_tick"] = uint64(replay.LastTick)
		if replay.DivergedAt != nil {
			description["diverged_at"] = uint64(*replay.DivergedAt)
		}
	}
	return description
}

func listStudioMethods() []gd.Method {
	return []gd.Method{
		newAction("start_core", "Runs a game's program on a scene file or a recording, and attaches. "+
			"Empty strings mean SEQUA_CORE or sequa-core, and its demo. That Core ends with this node.",
			(*studioNode).startCore, newField("program", gd.String), newField("source", gd.String)),
		newAction("attach",
			"Attaches to a running Core by its URL, address or port, or with an empty string to the only one.",
			(*studioNode).attachCore, newField("core", gd.String)),
		newAction("detach", "Disconnects from the Core, and stops it if it was started here.",
			func(s *studioNode, _ []gd.Value) { s.detachCore("") }),
		newAction("request",
			"Sends a Studio request, such as session/pause. A seek to a tick replaces one that is still queued.",
			(*studioNode).sendRequest, newField("type", gd.String), newField("payload", gd.Dictionary)),
		newPlaybackAction("toggle_pause", "Pauses or resumes the session.", adapter.TogglePause),
		newPlaybackAction("step", "Pauses the session and advances it by one tick.", adapter.Step),
		newPlaybackAction("restart", "Restarts the session.", adapter.Restart),
		newPlaybackAction("seek_previous_mark", "Seeks to a recording's previous mark.", adapter.PreviousMark),
		newPlaybackAction("seek_next_mark", "Seeks to a recording's next mark.", adapter.NextMark),
		newAction("scrub_to", "Pauses a recording at that tick. It replaces an earlier call that is still queued.",
			func(s *studioNode, arguments []gd.Value) { s.playback.ScrubTo(uint64(max(arguments[0].Int(), 0))) },
			newField("tick", gd.Int)),
		newGetter("is_attached", "Returns whether a Core is attached.", gd.Bool,
			func(s *studioNode) bool { return s.url != "" }),
		newGetter("get_url",
			"Returns the Core's URL, for [method SequaView.connect_to]. It holds the token, so do not show or save it.",
			gd.String, func(s *studioNode) string { return s.url }),
		newGetter("get_address", "Returns the Core's host and port.", gd.String,
			func(s *studioNode) string { return extractAddress(s.url) }),
		newGetter("get_transport", "Returns state, which is watching if the URL grants no more, tick, speed, marks "+
			"and notice, and last_tick and diverged_at, which are -1 where they do not apply.",
			gd.Dictionary, (*studioNode).describeTransport),
	}
}

func newStudioClass() *gd.Class {
	return &gd.Class{
		Name: "SequaStudio", Parent: "Node", New: newStudioNode,
		Brief:   "Starts and controls a SEQUA Core.",
		Doc:     "The SEQUA dock is built on this. It must be in the tree, and none of its methods waits.",
		Methods: listStudioMethods(),
		Signals: []gd.Signal{
			{Name: "attached", Doc: "The Core has answered."},
			{Name: "detached", Arguments: []gd.Field{newField("reason", gd.String)},
				Doc: "The Core has gone, or could not be reached. The reason is empty if you asked."},
			{Name: "request_failed", Arguments: []gd.Field{newField("message", gd.String)},
				Doc: "A request was refused."},
			{Name: "transport_changed", Doc: "[method get_transport] has a new result."},
		},
	}
}
