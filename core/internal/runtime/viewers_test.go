package runtime

import (
	"context"
	"fmt"
	"io"
	"log"
	"sync/atomic"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/stream"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// countDeltas connects as a viewer that only reads.
func countDeltas(url string, features []string, count *atomic.Int64) {
	hello := protocol.Hello{ProtocolVersion: protocol.RenderVersion, Client: protocol.ClientViewer, Features: features}
	socket, _, err := wire.Dial(context.Background(), url, hello)
	testkit.Check(err)
	defer socket.Close()
	ready := protocol.Ready{Capabilities: &protocol.Capabilities{}, Width: 1, Height: 1}
	err = socket.WriteMessage(websocket.TextMessage, protocol.Encode(protocol.TypeReady, ready))
	for err == nil {
		var frame io.Reader
		_, frame, err = socket.NextReader()
		if err == nil {
			_, err = io.Copy(io.Discard, frame)
			count.Add(1)
		}
	}
}

// BenchmarkViewers runs a Core in real time for viewers of which half take JSON. One iteration is one second.
func BenchmarkViewers(b *testing.B) {
	for _, viewerCount := range []int{8, 64} {
		b.Run(fmt.Sprint(viewerCount), func(b *testing.B) {
			config := session.Config{Setup: testkit.Must(source.Stock().Open("swarm:1000")).Setup}
			core := testkit.Must(Start(b.Context(), AnyPort, config, log.Default()))
			defer func() { testkit.Check(core.Close()) }()
			go func() { testkit.Check(core.Session.Run(core.Context)) }()
			var deltaCount atomic.Int64
			for i := range viewerCount {
				go countDeltas(core.Server.WatchURL(), []string{protocol.FeatureFlat}[:i%2], &deltaCount)
			}
			readCounters := func() (ticks, deltas, flatEncodings, jsonEncodings float64) {
				sceneStream := core.Session.Stream()
				return float64(core.Session.State().Tick), float64(deltaCount.Load()),
					float64(sceneStream.EncodingCount(stream.Flat)), float64(sceneStream.EncodingCount(stream.JSON))
			}
			time.Sleep(time.Second)
			startTicks, startDeltas, startFlat, startJSON := readCounters()
			for b.Loop() {
				time.Sleep(time.Second)
			}
			endTicks, endDeltas, endFlat, endJSON := readCounters()
			tickCount, seconds := endTicks-startTicks, b.Elapsed().Seconds()
			b.ReportMetric(tickCount/seconds, "ticks/s")
			b.ReportMetric((endDeltas-startDeltas)/float64(viewerCount)/seconds, "deltas/s")
			b.ReportMetric((endFlat-startFlat)/tickCount, "flat/tick")
			b.ReportMetric((endJSON-startJSON)/tickCount, "json/tick")
		})
	}
}
