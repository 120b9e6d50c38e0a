package main

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/srgb"
	"github.com/sequa-engine/sequa/internal/testkit"
)

type size struct{ width, height int }

var standardSize = size{1280, 720}

func (s size) String() string { return fmt.Sprint(s.width, "×", s.height) }

func (s size) formatFlags() []string {
	return []string{"--width", fmt.Sprint(s.width), "--height", fmt.Sprint(s.height)}
}

// The slices and stacks of MuJoCo's spheres.
var coarse, fine = []string{"8", "4"}, []string{"28", "16"}

func runMuJoCo(dump string, imageSize size, detail []string, mode ...string) programResult {
	return measureProgram(os.Getenv("SEQUA_BENCH_PYTHON"),
		slices.Concat([]string{
			"bench/peers/mujoco_draw.py", dump, fmt.Sprint(imageSize.width), fmt.Sprint(imageSize.height),
		}, detail, mode)...)
}

func measureMuJoCoRate(dump string, imageSize size, detail []string, mode ...string) float64 {
	return runMuJoCo(dump, imageSize, detail, mode...).parseNumber(`rate ([\d.]+)`)
}

// measureMuJoCoRates returns the frame rate of a buffer at each size, with coarse spheres.
func measureMuJoCoRates(dump string, sizes []size, buffer string) (rates []float64) {
	var widths, heights []string
	for _, imageSize := range sizes {
		widths, heights = append(widths, fmt.Sprint(imageSize.width)), append(heights, fmt.Sprint(imageSize.height))
	}
	result := measureProgram("env", fmt.Sprint("SEQUA_BENCH_SECONDS=", measuredDuration.Seconds()),
		os.Getenv("SEQUA_BENCH_PYTHON"), "bench/peers/mujoco_draw.py", dump, strings.Join(widths, ","),
		strings.Join(heights, ","), coarse[0], coarse[1], buffer)
	for _, match := range regexp.MustCompile(`rate ([\d.]+)`).FindAllStringSubmatch(result.output, -1) {
		rates = append(rates, testkit.Must(strconv.ParseFloat(match[1], 64)))
	}
	return rates
}

// dumpRow is what peers/mujoco_draw.py reads.
type dumpRow struct {
	Kind           float32
	Size, Position geom.Vec3
	Matrix         [3]geom.Vec3
	Color          scene.Color
}

func transposeAxes(x, y, z geom.Vec3) [3]geom.Vec3 {
	return [3]geom.Vec3{{X: x.X, Y: y.X, Z: z.X}, {X: x.Y, Y: y.Y, Z: z.Y}, {X: x.Z, Y: y.Z, Z: z.Z}}
}

// dumpScenes writes a workload's scenes from tick 1 on, for MuJoCo to draw.
func (w workload) dumpScenes(ticks int) (path string) {
	core := w.startCore("--paused")
	defer func() { _ = core.Stop() }()
	client, file := dialStudio(core.URL), new(bytes.Buffer)
	for range ticks {
		testkit.Check(binary.Write(file, binary.LittleEndian, buildDumpRows(fetchSceneAfter(client, 1), nil)))
	}
	return writeScratchFile("dump", file.Bytes())
}

// fetchSceneAfter steps a paused Core, and returns its scene.
func fetchSceneAfter(client studioClient, tickCount int) *scene.State {
	client.sendRequest(protocol.TypeSessionStep, object{"ticks": tickCount})
	var snapshot struct {
		Commands protocol.Commands `json:"commands"`
	}
	testkit.Check(client.sendRequest(protocol.TypeSceneGet, nil).Decode(&snapshot))
	state := scene.NewState()
	testkit.Check(state.Apply(snapshot.Commands.Batch))
	return state
}

// buildDumpRows needs meshes only for a scene that has some.
func buildDumpRows(state *scene.State, meshes *meshDump) []dumpRow {
	camera := state.Camera()
	rows := []dumpRow{
		{
			Kind: -1, Size: geom.V(camera.VerticalFovDeg, camera.Near, camera.Far), Position: camera.Position,
			Matrix: transposeAxes(camera.Rotation.Unit().Axes()),
		},
	}
	for _, object := range state.Objects() {
		if object.Hidden {
			continue
		}
		if object.Primitive == scene.Mesh {
			rows = meshes.appendRows(rows, &object)
			continue
		}
		shape, c := object.Shape(), object.Color
		x, y, z := object.Rotation.Unit().Axes()
		row := dumpRow{
			float32(object.Primitive), shape.Half, object.Position, transposeAxes(x, y, z),
			scene.Color{R: srgb.Encode(c.R), G: srgb.Encode(c.G), B: srgb.Encode(c.B), A: c.A},
		}
		upright := transposeAxes(x, z.Scale(-1), y) // MuJoCo's capsules and planes are aligned with Z
		switch object.Primitive {
		case scene.Capsule:
			row.Size, row.Matrix = geom.V(shape.Half.X, shape.Stem, 0), upright
		case scene.Plane:
			row.Size, row.Matrix = geom.V(shape.Half.X, shape.Half.Z, 1), upright
		}
		rows = append(rows, row)
	}
	return rows
}
