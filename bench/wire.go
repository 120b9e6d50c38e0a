package main

import (
	"context"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/clock"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/client"
)

// receiveSwarmTick returns the scene of a swarm, and the changes of its next tick.
func receiveSwarmTick(objectCount int) (*scene.State, scene.Batch) {
	core := newSwarmWorkload(objectCount).startCore("--paused")
	defer func() { _ = core.Stop() }()
	viewer, state := dialViewer(core.URL), scene.NewState()
	defer viewer.Close()
	testkit.Check(state.Apply((<-viewer.Updates()).Delta.Commands))
	dialStudio(core.URL).sendRequest(protocol.TypeSessionStep, nil)
	return state, slices.Clone((<-viewer.Updates()).Delta.Commands)
}

func measureMedianDuration(count int, operation func()) time.Duration {
	return computeMedian(count, func(int) time.Duration {
		startTime := time.Now()
		operation()
		return time.Since(startTime)
	})
}

// plainDelta is a delta as a program that uses encoding/json would declare it.
type plainDelta struct {
	Type    string `json:"type"`
	Payload struct {
		Commands []struct {
			Op        string         `json:"op"`
			ID        string         `json:"id"`
			Transform plainTransform `json:"transform"`
		} `json:"commands"`
	} `json:"payload"`
}

type plainTransform struct {
	Position [3]float32 `json:"position"`
	Rotation [4]float32 `json:"rotation"`
	Scale    [3]float32 `json:"scale"`
}

func benchDelta() {
	printHeading("10,000 transforms", "encoding/json", "Flat", "Ratio")
	state, moved := receiveSwarmTick(10_000)
	random, randomized := testkit.NewRandom(1), scene.Batch{}
	for command := range moved.All() {
		randomized.SetTransform(command.ID(), new(random.Transform()))
	}
	for i, commands := range []scene.Batch{moved, randomized} {
		delta, frame := protocol.Delta{Commands: commands}, []byte(nil)
		var plain, decoded plainDelta
		testkit.Check(json.Unmarshal(delta.AppendJSON(nil, false), &plain))
		objects := map[string]plainTransform{}
		peer := measureMedianDuration(30, func() {
			testkit.Check(json.Unmarshal(testkit.Must(json.Marshal(&plain)), &decoded))
			for _, command := range decoded.Payload.Commands {
				objects[command.ID] = command.Transform
			}
		})
		flat := measureMedianDuration(300, func() {
			frame = delta.AppendFlat(frame[:0])
			testkit.Check(state.Apply(testkit.Must(protocol.ParseFlat(frame)).Commands))
		})
		printRow([]string{"The swarm's", "All ten numbers random"}[i], formatMilliseconds(peer),
			formatMilliseconds(flat), formatRatio(peer.Seconds()/flat.Seconds(), 30))
	}
}

const latencySamples = 5 * sim.TicksPerSecond

// serveBareWebSocket is the other process of the latency peer. It prints its URL, and sends stamped messages at 60 Hz.
func serveBareWebSocket(messageBytes int) {
	fmt.Println(httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, message := testkit.Must(new(websocket.Upgrader).Upgrade(w, r, nil)), make([]byte, messageBytes)
		for range time.Tick(time.Second / sim.TicksPerSecond) {
			binary.LittleEndian.PutUint64(message, clock.NowUs())
			testkit.Check(socket.WriteMessage(websocket.BinaryMessage, message))
		}
	})).URL)
	time.Sleep(time.Minute)
}

func measureBareLatencies(messageBytes int) (samples []uint64) {
	cmd, url := exec.Command(testkit.Must(os.Executable()), "-serve", fmt.Sprint(messageBytes)), ""
	stdout := testkit.Must(cmd.StdoutPipe())
	server := testkit.Must(process.Start(cmd, process.KillOnParentExit))
	defer func() { _ = server.Stop(0) }()
	testkit.Must(fmt.Fscanln(stdout, &url))
	//nolint:bodyclose // gorilla documents that the body needs no closing
	socket, _, err := new(websocket.Dialer).Dial(strings.Replace(url, "http", "ws", 1), nil)
	testkit.Check(err)
	for range latencySamples {
		_, message, err := socket.ReadMessage()
		testkit.Check(err)
		samples = append(samples, clock.NowUs()-binary.LittleEndian.Uint64(message))
	}
	return samples
}

// dialViewer connects with the renderer's own client.
func dialViewer(url string) *client.Client {
	viewer := testkit.Must(client.Dial(context.Background(), url, protocol.Hello{Client: protocol.ClientViewer}))
	viewer.Send(protocol.TypeReady, protocol.Ready{Capabilities: &protocol.Capabilities{}, Width: 1, Height: 1})
	return viewer
}

func benchLatency() {
	core := newSwarmWorkload(1000).startCore()
	viewer, messageBytes := dialViewer(core.URL), 0
	var latencies []uint64
	for range latencySamples + 1 {
		update := <-viewer.Updates()
		latencies = append(latencies, update.ArrivedAtUs-update.Delta.SentAtUs)
		messageBytes = len(update.Delta.AppendFlat(nil))
		viewer.Release(update)
	}
	_ = core.Stop()
	computeP95 := func(samples []uint64) float64 {
		return float64(slices.Sorted(slices.Values(samples))[len(samples)*95/100])
	}
	actual, bare := computeP95(latencies[1:]), computeP95(measureBareLatencies(messageBytes))
	printHeading("95th percentile", "SEQUA", "A bare gorilla/websocket message", "Ratio")
	printRow(fmt.Sprint("1,000 moving objects, ", messageBytes, " bytes"), fmt.Sprint(actual, " µs"), fmt.Sprint(bare,
		" µs"), formatWithTarget(fmt.Sprintf("%.2fx", actual/bare), "at most 1.5x", actual <= 1.5*bare))
}
