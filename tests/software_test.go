package tests

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/png"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/sequa-engine/sequa/core/sequatest"
	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// buildWithoutCgo runs a go command for an architecture, with the software adapter's vector kernels.
func (u *user) buildWithoutCgo(architecture string, args ...string) {
	u.Helper()
	build := exec.Command("go", args...)
	build.Dir, build.Env = root, append(os.Environ(), "CGO_ENABLED=0", "GOEXPERIMENT=simd", "GOARCH="+architecture)
	if output, err := build.CombinedOutput(); err != nil {
		u.Fatalf("%s: %v\n%s", build, err, output)
	}
}

func TestSoftwareAdapterHasOnePinnedHashOnEveryCPU(t *testing.T) {
	u := newUser(t)
	u.buildWithoutCgo("amd64", "test", "-c", "-vet=off", "-o", u.resolvePath("amd64"), "./render/software")
	u.buildWithoutCgo("arm64", "test", "-c", "-vet=off", "-buildmode=default", "-o", u.resolvePath("arm64"),
		"./render/software")
	for command, kernels := range map[string]string{
		"qemu-x86_64 -cpu Haswell ./amd64": "AVX2 kernels",
		"qemu-x86_64 -cpu Nehalem ./amd64": "scalar kernels",
		"qemu-aarch64 ./arm64":             "NEON kernels",
	} {
		u.startCommand(command+" -test.v -test.run PinnedHash").expectExit(0, kernels, "--- PASS")
	}
}

func TestNoArithmeticOfTheSoftwareAdapterIsFusedOnArm64(t *testing.T) {
	t.Parallel()
	sequatest.Portable(t, module+"render/software/...", module+"render/drawlist")
}

// writeTexturedLevel writes hills with a texture, under primitives that drop shadows and a transparent one.
func (u *user) writeTexturedLevel() string {
	texture := image.NewNRGBA(image.Rect(0, 0, 96, 64))
	for index := range 96 * 64 {
		x, y := index%96, index/96
		texture.SetNRGBA(x, y, color.NRGBA{uint8(90 + x/12%2*120), uint8(60 + 2*y), uint8(200 - (x/8+y/8)%2*150), 255})
	}
	var file bytes.Buffer
	Check(png.Encode(&file, texture))
	terrain := glb.NewTerrain("Terrain", 60, 1, 2)
	terrain.PNG = file.Bytes()
	for _, position := range terrain.Positions {
		terrain.UVs = append(terrain.UVs, [2]float32{position[0] / 6, position[2] / 5})
	}
	u.writeFile("terrain.glb", string(glb.Encode(terrain)))
	return u.writeFile("textured.json", `{"sequaScene": 1, "camera": {"position": [2, 6, 9], "lookAt": [0, 1, 0]},
		"objects": [{"mesh": "terrain.glb"},
		{"primitive": "capsule", "position": [0, 3, 0], "size": [1, 2, 1], "color": "#e5484d"},
		{"primitive": "box", "position": [-3, 3, 1], "size": [3, 0.5, 2], "color": "#88aa44"},
		{"primitive": "sphere", "position": [3, 3, 2], "size": [3, 2, 3], "color": "#4488ff80"}],
		"hud": [{"text": "Coins {pickups}", "anchor": "topLeft"}]}`)
}

func TestSoftwareAdapterDrawsThePictureOfDebug(t *testing.T) {
	const goldenTolerance, width, height = 8, 480, 270
	u := newUser(t)
	textured := u.writeTexturedLevel()
	for _, source := range []string{
		"demo --ticks 300", "swarm:1000 --ticks 1", textured + " --ticks 1",
		textured + ` --ticks 1 --adapter-options {"antialias":true}`,
	} {
		for _, name := range []string{"debug", "software"} {
			u.startCommand(fmt.Sprintf("sequa-core capture %s --width %d --height %d --render %s -o %[4]s.png",
				source, width, height, name)).expectExit(0)
		}
		expected, actual, differingCount := u.readImage("debug.png"), u.readImage("software.png"), 0
		for index := range width * height {
			x, y := index%width, index/width
			if !isWithinTolerance(goldenTolerance, rgbAt(actual, x, y), rgbAt(expected, x, y)) {
				differingCount++
			}
		}
		t.Logf("%s: %d of %d pixels differ", source, differingCount, width*height)
		if differingCount > width*height/100 {
			t.Errorf("%s: %d of %d pixels differ, expected at most 1%%", source, differingCount, width*height)
		}
	}
}

func TestCheckOfSoftwareImagesFailsOnOneLevelOfOnePixel(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update").expectExit(0)
	u.startCommand(checkRink + `--adapter-options {}`).expectExit(0)
	const path = "golden/software-160x90/win/000001.png"
	changed := u.readImage(path).(*image.RGBA)
	changed.Pix[changed.PixOffset(80, 45)] ^= 1
	var file bytes.Buffer
	Check(png.Encode(&file, changed))
	u.writeFile(path, file.String())
	u.startCommand(checkRink).expectExit(1, "1 of 4 frames failed")
}

func TestCheckUsesTheAdapterWhoseImagesItFinds(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	u.startCommand(checkRink + "--update --render raycast").expectExit(0)
	u.startCommand(checkRink).expectExit(0, "4 frames matched")
	u.startCommand(checkRink + "--update --render debug --width 32").expectExit(0)
	// Each adapter is preferred to the one before it, whose images are then made incomplete.
	for _, names := range [][2]string{{"raycast", "software"}, {"software", "debug"}} {
		u.startCommand(checkRink + "--update --render " + names[1]).expectExit(0)
		Check(os.Remove(u.resolvePath("golden/" + names[0] + "-160x90/win/000001.png")))
		u.startCommand(checkRink).expectExit(0, "4 frames matched")
		u.startCommand(checkRink+"--render "+names[0]).expectExit(1, "no golden image")
	}
}

func TestCheckDrawsRecordingsConcurrentlyAndReportsThemInOrder(t *testing.T) {
	u := newUser(t)
	u.createRinkProject()
	for _, name := range []string{"a", "b", "c", "d", "removed"} {
		u.writeFile("runs/"+name+".sequa", string(u.readFile(rinkRecording)))
	}
	u.startCommand("env GOMAXPROCS=1 " + checkRink + "--update").expectExit(0)
	Check(os.Remove(u.resolvePath("runs/removed.sequa")))
	// This renderer starts only once three have been launched, so a check that ran them in turn would time out.
	u.writeFile("renderer", "#!/bin/sh\ntouch started.$$\n"+
		"while [ $(ls started.* | wc -l) -lt 3 ]; do sleep 0.05; done\nexec sequa-render \"$@\"\n")
	Check(os.Chmod(u.resolvePath("renderer"), 0o755))
	output := u.startCommand("env GOMAXPROCS=3 SEQUA_RENDER=./renderer "+checkRink).expectExit(1, "1 of 6 failed")
	actual := slices.Compact(regexp.MustCompile(`\w+\.sequa`).FindAllString(output, -1))
	if expected := "a.sequa b.sequa c.sequa d.sequa win.sequa removed.sequa"; strings.Join(actual, " ") != expected {
		t.Errorf("recordings in the output = %v, expected %s\n%s", actual, expected, output)
	}
}

func TestRendererWithoutCgoWorksInABareRootDirectory(t *testing.T) {
	u := newUser(t)
	u.recordDemo()
	u.startCommand("sequa-core check runs --golden golden --update" + small).expectExit(0)
	u.buildWithoutCgo(strings.TrimSpace(runGo(t, "env", "GOARCH")), "build", "-buildmode=default",
		"-o", u.resolvePath("bin")+"/", "./core/cmd/sequa-core", "./render/cmd/sequa-render")
	// These stand in for the two kernel file systems that a container has.
	u.writeFile("dev/null", "")
	Check(os.MkdirAll(u.resolvePath("proc/self"), 0o777))
	Check(os.Symlink("/bin/sequa-core", u.resolvePath("proc/self/exe")))
	enter := "unshare --root . "
	if os.Getuid() != 0 {
		enter += "--map-root-user "
	}
	u.startCommand(enter+"/bin/sequa-core check runs --golden golden"+small).expectExit(0, "7 frames matched")
	u.startCommand(enter+"/bin/sequa-core doctor").expectExit(0, "yes  draw on the CPU", " kernels", "without cgo")
	u.startCommand(enter+"/bin/sequa-core capture demo -o null --render debug").expectExit(1, "without cgo", "software")
}

func TestSoftwareAdapterDrawsAHundredThousandObjectsInLittleMemory(t *testing.T) {
	capture := newUser(t).startCommand("sequa-core capture swarm:100000 --ticks 8 -o null")
	capture.expectExit(0)
	if peakMB := capture.cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss >> 10; peakMB >= 500 {
		t.Errorf("peak memory of the larger process = %d MB, expected less than 500", peakMB)
	}
}
