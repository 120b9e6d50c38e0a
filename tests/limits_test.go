package tests

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io/fs"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
	"github.com/klauspost/compress/zstd"

	"github.com/sequa-engine/sequa/core/protocol"
	. "github.com/sequa-engine/sequa/internal/testkit"
)

// resourceLimitPrefix starts a command line that may use 2 GB of memory and 20 s of CPU.
const resourceLimitPrefix = "prlimit --data=2000000000 --cpu=20 "

// encodeEmptyRecording returns a recording of no ticks, made from docs/recordings.md.
func encodeEmptyRecording(header string, packedLevel []byte) string {
	le, table := binary.LittleEndian, crc32.MakeTable(crc32.Castagnoli)
	payload := append(le.AppendUint32(append(binary.AppendUvarint(nil, uint64(len(header))), header...), 0),
		packedLevel...)
	head := le.AppendUint32([]byte{'H'}, uint32(len(payload)))
	return "SEQUA\r\n\x1a\x01\x00\x00\x00" + string(le.AppendUint32(append(le.AppendUint32(head,
		crc32.Checksum(head, table)), payload...), crc32.Checksum(payload, table)))
}

func TestAFilePastALimitIsRefusedUnderMemoryAndCPULimits(t *testing.T) {
	u := newUser(t)
	formatLevel := func(objects string) string { return `{"sequaScene": 1, "objects": [` + objects + `]}` }
	megabyte := Must(zstd.NewWriter(nil)).EncodeAll(make([]byte, 1<<20), nil)
	for _, c := range [][3]string{
		{"many.json", formatLevel(strings.Repeat("{},", 10e6)), "objects: may hold at most 1000000"},
		{"tags.json", formatLevel(`{"tags": [` + strings.Repeat(`"",`, 10e6) + `]}`), "tags: may hold at most"},
		{"deep.json", formatLevel(`{"primitive": "box", "props": ` + strings.Repeat("[", 1e6)), "10,000 levels"},
		{"nan.json", formatLevel(`{"primitive": "box", "size": [NaN, 1, 1]}`), "size[0]"},
		{"infinite.json", formatLevel(`{"primitive": "box", "size": [1e999, 1, 1]}`), "too large"},
		{"absurd.json", formatLevel(`{"primitive": "box", "scale": [1e30, 1, 1]}`), "within ±"},
		{
			"bomb.sequa", encodeEmptyRecording(`{"game": "stage", "seed": "0"}`, bytes.Repeat(megabyte, 100_000)),
			"cannot be unpacked",
		},
		{
			"oversized.sequa", encodeEmptyRecording(`{"game": "stage", "seed": "0"}`,
				Must((&zstd.Header{SingleSegment: true, FrameContentSize: 513 << 20}).AppendTo(nil))), "512 MB",
		},
	} {
		u.startCommand(resourceLimitPrefix+"sequa-core capture --ticks 1 -o null", u.writeFile(c[0], c[1])).
			expectExit(1, c[2])
	}
	for name, limit := range map[string]string{"huge.json": "256 MB", "huge.sequa": "2048 MB"} {
		Check(os.Truncate(u.resolvePath(u.writeFile(name, "")), 50<<30))
		u.startCommand(resourceLimitPrefix+"sequa-core run "+name).expectExit(1, limit)
	}
	u.startCommand(resourceLimitPrefix+"sequa-core run --inputs /dev/zero").expectExit(1, "64 MB")
	u.startCommand(resourceLimitPrefix+"sequa-core run --inputs",
		u.writeFile("lines.jsonl", strings.Repeat("{}\n", 20e6))).
		expectExit(1, "lines.jsonl:2:1")
	u.startCommand(resourceLimitPrefix+"sequa-core run swarm:1000000").expectExit(2, "999999")
	u.startCommand(resourceLimitPrefix+"sequa-core capture -o null --width 8193").expectExit(2, "8192")
}

func TestAClientPastALimitIsRefusedAndTheCoreContinues(t *testing.T) {
	u := newUser(t)
	core := u.startCommand(resourceLimitPrefix +
		"sequa-core run --no-record --paused --watch-url --listen 127.0.0.1:0").waitUntilListening()
	studio := DialStudio(t, core.url)
	studio.SendText(`{"type": "session/status", "payload": ` + strings.Repeat("[", 1e6))
	message := studio.ExpectError("invalid-message")
	if !strings.Contains(message, "10,000 levels") || len(message) > 500 {
		t.Errorf("error = %q, expected a short one about 10,000 levels", message)
	}
	large := DialStudio(t, core.url)
	_ = large.Socket.WriteMessage(websocket.TextMessage, make([]byte, 64<<20+1))
	large.ExpectClosed()

	floodingViewer := DialReceiver(t, core.parseWatchURL(), "sequa-viewer")
	for range 2000 {
		floodingViewer.Send("render/frames", JSON{"frames": 1, "lastWorldVersion": "1"})
	}
	message = floodingViewer.ExpectError("invalid-state")
	if !strings.Contains(message, "100 messages a second") {
		t.Errorf("error = %q, expected one about the rate limit", message)
	}
	for acceptedCount := 0; ; acceptedCount++ {
		//nolint:bodyclose // gorilla documents that the body needs no closing
		socket, response, err := new(websocket.Dialer).Dial(core.url, nil)
		if err != nil && response.StatusCode == http.StatusServiceUnavailable && acceptedCount > 250 {
			break
		}
		Check(err)
		defer socket.Close()
		Check(socket.WriteJSON(JSON{"type": "hello", "payload": JSON{"protocolVersion": "0.3.0", "client": "test"}}))
		if acceptedCount == 256 {
			t.Fatal("more than 256 connections were accepted, expected status 503")
		}
	}
	studio.Request("session/step")
}

func TestARecordingCannotNameALevelOutsideItsProject(t *testing.T) {
	u := newUser(t)
	u.writeFile("private.json", "private")
	u.writeFile("project/go.mod", "")
	Check(os.Symlink("../private.json", u.resolvePath("project/link.json")))
	outside := u.dir
	for _, directory := range []string{"project", "downloads"} {
		u.dir = outside + "/" + directory
		for _, path := range []string{"private.json", "../private.json", outside + "/private.json", "link.json"} {
			u.startCommand("sequa-core verify",
				u.writeFile("sent.sequa",
					encodeEmptyRecording(`{"game": "stage", "seed": "0", "levelPath": "`+path+`"}`, nil))).
				expectExit(1, "is in neither")
		}
	}
}

func TestOnlyStudioControlsAndNoTokenIsWrittenAnywhere(t *testing.T) {
	u := newUser(t)
	core := u.startCore("--record run.sequa --watch-url --paused")
	studio := DialStudio(t, core.url)
	before := studio.Request("session/step", `{"ticks": 5}`)
	viewer, renderer := DialReceiver(t, core.parseWatchURL(), "sequa-viewer"), DialReceiver(t, core.url, "sequa-render")
	for _, request := range protocol.StudioRequests {
		for _, client := range []*Client{viewer, renderer} {
			client.Send(request, JSON{"adapter": "debug", "commands": []int{}})
			client.ExpectError("unknown-type")
		}
	}
	if after := studio.Request("session/status"); after["checksum"] != before["checksum"] ||
		after["state"] != "paused" {
		t.Errorf("status = %v, expected it to remain %v", after, before)
	}
	Check(renderer.Socket.Close())
	studio.Request("core/stop")
	core.expectExit(0)
	for line, code := range map[string]int{
		"sequa-render": 2, "sequa-render --watch --core": 1, "sequa-core ctl core/stop --core": 1,
		"sequa-core run --listen": 2, "sequa-core": 2,
	} {
		u.startCommand(line, core.url).expectExit(code) // it fails if the token is printed
	}
	u.startCommand("sequa-core check run.sequa --golden golden --report report" + small).expectExit(1)
	Check(fs.WalkDir(os.DirFS(u.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if !entry.IsDir() && bytes.Contains(u.readFile(name), []byte("token")) {
			t.Errorf("%s contains the token, expected no file to", name)
		}
		return err
	}))
}
