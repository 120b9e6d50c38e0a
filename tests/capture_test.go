package tests

import (
	"bytes"
	"encoding/binary"
	"image/gif"
	"io/fs"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	. "github.com/sequa-engine/sequa/internal/testkit"
)

// grayBoxLevel has its face 4 m from the camera, filling the image from its middle to 1 m above.
const grayBoxLevel = `{"sequaScene": 1, "camera": {"position": [0, 0, 5], "verticalFovDeg": 53.13},
	"objects": [{"primitive": "box", "size": [2, 1, 2], "position": [0, 0.5, 0],
		"color": [0.5, 0.5, 0.5], "semanticClass": -7}]}`

var gray = [3]int{188, 188, 188}

func TestEachTickGivesOneFrameInEveryVideoFormat(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-core capture demo --ticks 120 --output demo.mp4").expectExit(0, "120 frames")
	if actual := u.probeVideo("demo.mp4"); actual != (video{120, 1280, 720, 2, "h264", "yuv420p"}) {
		t.Errorf("video = %+v, expected 120 frames of 1280x720 H.264 in 2 s", actual)
	}
	u.startCommand("sequa-core capture --output odd.mp4 --width 641 demo --height 481 --ticks 1").
		expectExit(0, "of 642x482")
	if actual := u.probeVideo("odd.mp4"); actual.frames != 1 || actual.width != 642 || actual.height != 482 ||
		actual.pixels != "yuv420p" {
		t.Errorf("video = %+v, expected 1 frame of 642x482 yuv420p", actual)
	}
	u.startCommand("sequa-core capture demo --from 481 --output end.webm" + small).expectExit(0)
	if actual := u.probeVideo("end.webm"); actual.frames != 120 || actual.codec != "vp9" ||
		math.Abs(actual.seconds-2) > 0.02 {
		t.Errorf("video = %+v, expected 120 frames of VP9 in 2 s", actual)
	}
	u.startCommand("sequa-core capture demo --ticks 120 --output demo.gif" + small).expectExit(0)
	if delays := Must(gif.DecodeAll(bytes.NewReader(u.readFile("demo.gif")))).Delay; len(delays) != 50 ||
		slices.Min(delays) != 4 || slices.Max(delays) != 4 {
		t.Errorf("GIF delays = %v, expected 50 of 4", delays)
	}
	if files := Must(os.ReadDir(u.dir)); len(files) != 4 {
		t.Errorf("files = %v, expected only the 4 outputs", files)
	}
}

func TestAVideoKeepsItsColors(t *testing.T) {
	u := newUser(t)
	u.startCommand(`sequa-core capture --ticks 1 --output v.mp4`+small,
		"--adapter-options", `{"unlit":true,"background":[1,0.5,0]}`, u.writeFile("box.json", grayBoxLevel)).
		expectExit(0)
	u.startCommand("ffmpeg -v error -i v.mp4 v.png").expectExit(0)
	if frame := u.readImage("v.png"); !isWithinTolerance(4, rgbAt(frame, 80, 35), gray) ||
		!isWithinTolerance(4, rgbAt(frame, 80, 70), [3]int{255, 188, 0}) {
		t.Errorf("colors = %v and %v, expected gray and orange", rgbAt(frame, 80, 35), rgbAt(frame, 80, 70))
	}
}

func TestImagesAreNumberedByTickAndAPlainNameGetsTheLast(t *testing.T) {
	u := newUser(t)
	u.startCommand("sequa-core capture demo --ticks 30 --output 100%-%05d.png" + small).expectExit(0)
	u.startCommand("sequa-core capture demo --from 29 --ticks 2 --output late%05d.png" + small).expectExit(0)
	u.startCommand("sequa-core capture demo --ticks 30 --output last.png" + small).expectExit(0)
	last := u.readFile("100%-00030.png")
	if len(Must(os.ReadDir(u.dir))) != 33 || !bytes.Equal(last, u.readFile("last.png")) ||
		!bytes.Equal(last, u.readFile("late00030.png")) || bytes.Equal(last, u.readFile("late00029.png")) {
		t.Error("the images differ, expected 33 files with tick 30 identical in all three captures")
	}
}

func TestEveryBufferIsWrittenWithItsOwnValuesTopRowFirst(t *testing.T) {
	u := newUser(t)
	le := binary.LittleEndian
	decodeDepth := func(pixel []byte) float64 { return float64(math.Float32frombits(le.Uint32(pixel))) }
	for _, c := range []struct {
		buffer, header  string
		box, background []byte
	}{
		{
			"color", "'|u1', 'fortran_order': False, 'shape': (40, 60, 4)", []byte{188, 188, 188, 255},
			[]byte{0, 0, 255, 255},
		},
		{
			"depth", "'<f4', 'fortran_order': False, 'shape': (40, 60)", le.AppendUint32(nil, math.Float32bits(4)),
			le.AppendUint32(nil, 0x7f800000),
		},
		{"semantic", "'<i4'", le.AppendUint32(nil, 1<<32-7), make([]byte, 4)},
		{"instance", "'<u8'", le.AppendUint64(nil, 1), make([]byte, 8)},
	} {
		line := `sequa-core capture --ticks 1 --width 60 --height 40 ` +
			`--adapter-options {"unlit":true,"background":[0,0,1]} --buffer ` + c.buffer
		u.startCommand(line+" --output b.npy", u.writeFile("box.json", grayBoxLevel)).expectExit(0)
		file := u.readFile("b.npy")
		header, pixels := file[:10+le.Uint16(file[8:])], file[10+le.Uint16(file[8:]):]
		if !bytes.HasPrefix(header, []byte("\x93NUMPY\x01\x00")) || !bytes.Contains(header, []byte(c.header)) ||
			len(header)%64 != 0 || len(pixels) != 60*40*len(c.box) {
			t.Fatalf("header = %q, expected %q and 2400 pixels", header, c.header)
		}
		for i := range 60 * 40 {
			expected, actual := c.background, pixels[i*len(c.box):][:len(c.box)]
			if x, y := i%60, i/60; x >= 20 && x < 40 && y >= 10 && y < 20 {
				expected = c.box
			}
			isWithinRounding := c.buffer == "depth" && math.Abs(decodeDepth(actual)-decodeDepth(expected)) < 1e-4
			if !bytes.Equal(actual, expected) && !isWithinRounding {
				t.Fatalf("%s: pixel (%d, %d) = %v, expected %v", c.buffer, i%60, i/60, actual, expected)
			}
		}
		u.startCommand(line + " --output b.png box.json").expectExit(0)
		if frame := u.readImage("b.png"); rgbAt(frame, 30, 15) == rgbAt(frame, 30, 25) {
			t.Errorf("the %s PNG is uniform, expected the box to be visible", c.buffer)
		}
	}
	u.startCommand("sequa-core capture demo --ticks 1 --render raycast --buffer instance --output null").
		expectExit(1, "no instance buffer")
}

func TestFacesDifferInBrightnessAndAnObjectCastsAShadow(t *testing.T) {
	u := newUser(t)
	u.writeFile("lit.json", `{"sequaScene": 1,
		"camera": {"position": [4, 4, 4], "verticalFovDeg": 90}, "objects": [
		{"primitive": "plane", "size": [21, 0, 21], "position": [0.5, 0, 0.5]},
		{"primitive": "box", "position": [0, 3, 0]}]}`)
	u.startCommand("sequa-core capture lit.json --ticks 1 --width 400 --height 400 --output lit.png").expectExit(0)
	frame := u.readImage("lit.png")
	left, right := rgbAt(frame, 190, 115)[0], rgbAt(frame, 210, 115)[0]
	shadowed, lit := rgbAt(frame, 200, 200)[0], rgbAt(frame, 241, 200)[0]
	if right-left < 5 || lit-right < 15 || lit-shadowed < 30 {
		t.Errorf("left, right, shadowed and lit = %d, %d, %d, %d; expected left < right < lit and shadowed < lit",
			left, right, shadowed, lit)
	}
}

func TestTheLevelsInTheDocsRender(t *testing.T) {
	u, levelCount := newUser(t), 0
	levelPattern := regexp.MustCompile("(?s)```json\n(\\{\\s*\"sequaScene.*?)```")
	for _, page := range append(Must(filepath.Glob(root+"/docs/*.md")), root+"/README.md") {
		for _, block := range levelPattern.FindAllStringSubmatch(string(Must(os.ReadFile(page))), -1) {
			levelCount++
			u.startCommand("sequa-core capture --ticks 30 --buffer instance --output doc.png"+small,
				u.writeFile("doc.json", block[1])).expectExit(0)
			if rgbAt(u.readImage("doc.png"), 80, 50) == [3]int{} {
				t.Errorf("the center pixel is empty, expected an object of %s", block[1])
			}
		}
	}
	if levelCount == 0 {
		t.Error("the docs contain no level, expected at least one")
	}
}

func TestInvalidArgumentsAndFilesLeaveTheOutputUnchanged(t *testing.T) {
	u := newUser(t)
	u.writeFile("keep.mp4", "existing contents")
	u.writeFile("box.json", grayBoxLevel)
	for _, line := range []string{
		"sequa-core", "sequa-core film", "sequa-core capture demo", "sequa-core capture demo --output x.avi",
		"sequa-core capture demo --output",
		"sequa-core run --listen nowhere", "sequa-core run a b", "sequa-core ctl", "sequa-core ctl session/step {",
		"sequa-core --nonsense",
		"sequa-render --fps -1", "sequa-render --core http://x", "sequa-render --lease-grace-ms -1",
		"sequa-render --width", "sequa-render --adapter-options [",
	} {
		u.startCommand(line).expectExit(2)
	}
	for _, flags := range []string{
		"box.json", "swarm:x --ticks 1", "demo --ticks 0", "demo --ticks -3", "demo --width 0", "demo --height 99999",
		"demo --buffer normal", "demo --from 601",
	} {
		u.startCommand("sequa-core capture --output keep.mp4 " + flags).expectExit(2)
	}
	u.startCommand("sequa-core capture demo --output keep.mp4 --tick 3").expectExit(2, `did you mean "--ticks"`)
	u.writeFile("bad.json", strings.Replace(grayBoxLevel, `"box"`, `"cube"`, 1))
	u.startCommand("sequa-core capture bad.json --ticks 1 --output keep.mp4").
		expectExit(1, `bad.json:2:15: objects[0].primitive: "cube" is not one of`)
	u.startCommand("sequa-core capture missing.json --ticks 1 --output keep.mp4").expectExit(1, "missing.json")
	u.startCommand("sequa-core capture demo --output keep.mp4 --inputs", u.writeFile("in.jsonl", `{"tick": -1}`)).
		expectExit(1, "in.jsonl:1:2: tick")
	u.startCommand(`sequa-core capture demo --output keep.mp4 --adapter-options {"unlit":1}`).expectExit(1, "unlit")
	u.env = append(u.env, "PATH="+bin)
	u.startCommand("sequa-core capture demo --output keep.mp4").expectExit(1, "needs ffmpeg")
	u.startCommand("sequa-core capture demo --ticks 1 --output fine.png").expectExit(0)
	if string(u.readFile("keep.mp4")) != "existing contents" {
		t.Errorf("keep.mp4 = %q, expected it to be unchanged", u.readFile("keep.mp4"))
	}
}

func TestUnusualOutputPathsWorkOrNameTheCause(t *testing.T) {
	u := newUser(t)
	line := "sequa-core capture demo --ticks 3" + small + "--output"
	for _, name := range []string{"-dash.mp4", "pipe:1.mp4", "my clip é 100%d.MP4"} {
		u.startCommand(line, name).expectExit(0)
		if frameCount := u.probeVideo(name).frames; frameCount != 3 {
			t.Errorf("frame count of %s = %d, expected 3", name, frameCount)
		}
	}
	u.startCommand(line, "nowhere/a.mp4").expectExit(1, "no directory nowhere")
	for _, name := range []string{"full.mp4", "full.webm", "full.gif", "full.png", "full.npy"} {
		Check(os.Symlink("/dev/full", u.resolvePath(name)))
		u.startCommand(line, name).expectExit(1, name, "o space left on device")
	}
}

func TestCapturedFramesSurviveAnInterruption(t *testing.T) {
	t.Parallel()
	for name, interrupt := range map[string]func(*program){
		"Ctrl-C": func(p *program) {
			p.sendSignal(os.Interrupt)
			p.expectExit(1, "interrupted after")
		},
		"the Core is killed": func(p *program) { p.sendSignal(syscall.SIGKILL) },
		"the renderer is killed": func(p *program) {
			Check(syscall.Kill(ListDescendants(p.PID())[0], syscall.SIGKILL))
			p.expectExit(1, "crashed")
		},
		"ffmpeg is killed": func(p *program) {
			Check(syscall.Kill(ListDescendants(p.PID())[1], syscall.SIGKILL))
			p.expectExit(1, "ffmpeg")
		},
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			capture := u.startCommand("sequa-core capture swarm:50 --ticks 9999999 --output cut.mp4" + small)
			WaitUntil(t, "the video has data", func() bool { return u.fileSize("cut.mp4") > 50000 })
			processTree := ListDescendants(capture.PID())
			interrupt(capture)
			WaitUntil(t, "the children have exited", func() bool { return !slices.ContainsFunc(processTree, IsAlive) })
			if actual := u.probeVideo("cut.mp4"); actual.frames < 15 {
				t.Errorf("video = %+v, expected at least 15 frames", actual)
			}
		})
	}
}

func TestLiveVideoKeepsRealTimeAndARestartKeepsEarlierFootage(t *testing.T) {
	u := newUser(t)
	core := u.startCore(`--render debug --headless --fps 10 --adapter-options {"video":"live.mp4"}` + small)
	studio := DialStudio(t, core.url)
	pid := waitForRenderer(studio, 0)
	WaitUntil(t, "the video has data", func() bool { return u.fileSize("live.mp4") > 3000 })
	startTime := time.Now()
	Check(syscall.Kill(pid, syscall.SIGKILL))
	waitForRenderer(studio, 1)
	studio.Request("session/pause")
	WaitUntil(t, "the paused scene fills ten fragments of 250 ms", func() bool {
		return u.fileSize("live-2.mp4") > 0 && bytes.Count(u.readFile("live-2.mp4"), []byte("moof")) >= 10
	})
	studio.Request("core/stop")
	core.expectExit(0)
	if first, second := u.probeVideo("live.mp4"), u.probeVideo("live-2.mp4"); first.frames < 10 || second.seconds < 2 ||
		second.seconds > time.Since(startTime).Seconds() {
		t.Errorf("videos = %+v and %+v, expected at least 10 frames, then from 2 s to the real time", first, second)
	}
}

func TestATerminalGetsAProgressBarAndALogDoesNot(t *testing.T) {
	u := newUser(t)
	line := "sequa-core capture demo --ticks 300 --output null" + small
	u.startCommand("script -qec", line, "/dev/null").expectExit(0, "/300")
	output := u.startCommand(line).expectExit(0)
	if strings.Count(output, "\n") != 1 || strings.Contains(output, "\r") {
		t.Errorf("output = %q, expected one line and no progress bar", output)
	}
}

func TestRepeatedlySuspendedProcessesStillGiveOneFramePerTick(t *testing.T) {
	u := newUser(t)
	capture := u.startCommand("sequa-core capture demo --ticks 120 --width 640 --height 360 --output slow.mp4")
	for round := 0; IsAlive(capture.PID()); round++ {
		processTree := append(ListDescendants(capture.PID()), capture.PID())
		stalled := Must(os.FindProcess(processTree[round%len(processTree)]))
		_ = stalled.Signal(syscall.SIGSTOP)
		time.Sleep(100 * time.Millisecond)
		_ = stalled.Signal(syscall.SIGCONT)
		_ = stalled.Release()
		time.Sleep(20 * time.Millisecond)
	}
	capture.expectExit(0)
	if actual, expected := u.probeVideo("slow.mp4"), (video{120, 640, 360, 2, "h264", "yuv420p"}); actual != expected {
		t.Errorf("video = %+v, expected %+v", actual, expected)
	}
}

func TestUTF16FilesWithCRLFInANonASCIIPathGiveTheSameRun(t *testing.T) {
	u := newUser(t)
	encodeUTF16 := func(text string) string {
		return Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("// à moi\r\n" +
			strings.NewReplacer("\n", "\r\n", "}", ",}", `"box"`, `"Box"`, ": 1,", ": 1.0,").Replace(text)))
	}
	const capture = "sequa-core capture" + small + "-o"
	u.startCommand(capture, "clean.png", u.writeFile("field.json", field), "--inputs",
		u.writeFile("in.jsonl", markedInputs)).expectExit(0)
	u.startCommand(capture, "mes niveaux/été.png", u.writeFile("mes niveaux/pré.json", encodeUTF16(field)), "--inputs",
		u.writeFile("mes niveaux/entrées.jsonl", encodeUTF16(markedInputs)),
		"--record", "mes niveaux/ça.sequa").expectExit(0)
	u.startCommand("sequa-core verify", "mes niveaux").expectExit(0, "pré.json")
	if !bytes.Equal(u.readFile("clean.png"), u.readFile("mes niveaux/été.png")) {
		t.Error("the images differ, expected them to be identical")
	}
}

func TestAShorterCaptureReplacesTheWholeSequenceAndNothingElse(t *testing.T) {
	u := newUser(t)
	u.writeFile("f_007.png", "not a frame of this sequence")
	u.startCommand("sequa-core capture demo --ticks 12 -o f_%d.png" + small).expectExit(0)
	u.startCommand("sequa-core capture missing.json --ticks 3 -o f_%d.png" + small).expectExit(1)
	u.startCommand("sequa-core capture demo --from 2 --ticks 2 -o f_%d.png"+small).expectExit(0, "12 existing frames")
	actual, expected := Must(fs.Glob(os.DirFS(u.dir), "*")), []string{"f_007.png", "f_2.png", "f_3.png"}
	if !slices.Equal(actual, expected) {
		t.Errorf("files = %q, expected %q", actual, expected)
	}
}

func TestAnFFmpegWarningIsHarmlessAndVideosHaveColorTags(t *testing.T) {
	u := newUser(t)
	u.installExecutable("ffmpeg", "echo 'no version information available' >&2\n"+
		"exec '"+Must(exec.LookPath("ffmpeg"))+`' "$@"`)
	for _, name := range []string{"tagged.mp4", "tagged.webm"} {
		u.startCommand("sequa-core capture demo --ticks 2 -o "+name+small).expectExit(0, "2 frames")
		u.startCommand("ffprobe -v fatal -show_streams", name).
			expectExit(0, "color_space=bt709", "color_primaries=bt709", "color_transfer=iec61966-2-1", "color_range=tv")
	}
}
