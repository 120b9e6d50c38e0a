package tests

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

func TestFormat1FilesOpenAndGiveTheSameChecksumsOnEveryCPU(t *testing.T) {
	u := newUser(t)
	fixtures := root + "/tests/testdata/format1"
	u.startCommand("sequa-core info", fixtures).
		expectExit(0, "ends at  tick 3000", "mark 1   tick 700", "expects  goal by 900")
	u.startCommand("sequa-core capture -o level.png --ticks 1"+small, fixtures+"/level.json").expectExit(0)
	u.startCommand("sequa-core capture -o clip.png --as-recorded"+small, fixtures+"/run.sequa").expectExit(0)
	u.startCommand("sequa-core verify", fixtures+"/swarm.sequa").expectExit(0, "200 ticks")
	// The built-in game's recording is of rules version 1, so its inputs are recorded again under the current rules.
	u.writeFile("run.sequa", string(Must(os.ReadFile(fixtures+"/run.sequa"))))
	u.startCommand("sequa-core verify run.sequa --level embedded").expectExit(1, "the rules changed")
	u.startCommand("sequa-core verify run.sequa --level embedded --update").expectExit(0, "3000 ticks")
	kit := glb.Encode(glb.NewBox("Box", [3]float32{1, 1, 1}), glb.NewTerrain("Hills", 32, 1, 1.5))
	u.writeFile("kit.glb", string(kit))
	u.writeFile("mesh.json", string(Must(os.ReadFile(root+"/core/stage/testdata/mesh-level.json"))))
	u.record("mesh.sequa", "mesh.json", `{"tick": 1, "moveY": 32767, "moveX": -20000}
		{"tick": 150, "moveY": -32767, "moveX": -9000, "buttons": 1}
		{"tick": 300, "moveY": 9000, "moveX": 32767, "buttons": 4}
		{"tick": 400, "moveY": 32767, "moveX": -20000, "buttons": 1}
		{"tick": 650}`)
	scriptedRun := root + "/examples/vault/recordings/win.sequa"
	for emulator, target := range map[string]string{
		"qemu-x86_64 -cpu max": "GOAMD64=v3", "qemu-aarch64": "GOARCH=arm64",
	} {
		build := exec.Command("go", "build", "-buildmode=default", "-o", u.resolvePath("verifier"),
			"./core/internal/cmd/verifier")
		build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOARCH=amd64", target)
		if output, err := build.CombinedOutput(); err != nil {
			t.Fatalf("building for %s: %v\n%s", target, err, output)
		}
		u.startCommand(emulator+" ./verifier run.sequa mesh.sequa", fixtures+"/swarm.sequa", scriptedRun).
			expectExit(0, "3000 ticks", "650 ticks", "200 ticks", "420 ticks")
	}
}

func TestStudioSeeksInAReplay(t *testing.T) {
	u := newUser(t)
	path := u.record("run.sequa", u.writeFile("field.json", field), markedInputs)
	studio := DialStudio(t, u.startCore("--paused "+path).url)
	expectedChecksum := studio.Request("session/step", `{"ticks": 700}`)["checksum"]
	studio.Request("session/seek", `{"tick": 3}`)
	actualChecksum := studio.Request("session/seek", `{"tick": "2bc"}`)["checksum"]
	if actualChecksum != expectedChecksum {
		t.Errorf("checksum after seeking to tick 700 = %v, expected %v as after stepping",
			actualChecksum, expectedChecksum)
	}
	markTick := ParseHex(studio.Request("session/seek", `{"marks": -1}`)["tick"])
	if markTick != 500 {
		t.Errorf("tick of the previous mark = %d, expected 500", markTick)
	}
	for requestType, payload := range map[string]string{
		"session/seek":  `{"tick": 901}`,
		"session/input": `{"buttons": 1, "moveX": 0, "moveY": 0}`,
		"session/speed": `{"speed": 0}`,
	} {
		response := studio.TryRequest(requestType, payload)
		if response.Type != "error" {
			t.Errorf("%s %s: response = %v, expected an error", requestType, payload, response)
		}
	}
}

func TestCaptureSelectsTicksAroundAMarkAndDrawsTheInputOnRequest(t *testing.T) {
	u := newUser(t)
	path := u.record("run.sequa", u.writeFile("field.json", field), markedInputs)
	capture := "sequa-core capture --width 320 --height 180 " + path
	u.startCommand(capture + " --mark 2 --before 0.5 --after 0.25 -o around.mp4").expectExit(0)
	if frameCount := u.probeVideo("around.mp4").frames; frameCount != 46 {
		t.Errorf("frame count = %d, expected 46", frameCount)
	}
	u.startCommand(capture + " --from 0100 --ticks 1 -o plain/%05d.png").expectExit(0)
	u.startCommand(capture + " --mark 1 --after 0 --as-recorded -o clip.png").expectExit(0)
	u.startCommand(capture + " --from 100 --ticks 1 --show-input -o overlay.png").expectExit(0)
	if !bytes.Equal(u.readFile("clip.png"), u.readFile("plain/00100.png")) {
		t.Error("the clip's image of tick 100 differs from the simulated one, expected the same bytes")
	}
	plain, overlay := u.readImage("plain/00100.png"), u.readImage("overlay.png")
	if actual := rgbAt(overlay, 3, 3); actual == rgbAt(plain, 3, 3) {
		t.Errorf("corner pixel = %v with and without --show-input, expected the overlay to change it", actual)
	}
	if actual, expected := rgbAt(overlay, 160, 100), rgbAt(plain, 160, 100); actual != expected {
		t.Errorf("center pixel with --show-input = %v, expected %v", actual, expected)
	}
	u.startCommand(capture+" --mark 3 -o no.mp4").expectExit(2, "has 2 marks")
	u.startCommand(capture+" --from 890 --ticks 20 -o no.mp4").expectExit(2, "ends at 900")
}
