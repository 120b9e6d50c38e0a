package capture

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/render/adapter"
)

var (
	framePattern = flag.String("frames", "", "a glob of .npy color frames; one black frame by default")
	frameWidth   = flag.Int("width", 1280, "the width of the frames")
	frameHeight  = flag.Int("height", 720, "the height of the frames")
	outputName   = flag.String("output", "video.mp4", "the name of the output, in a temporary directory")
)

// BenchmarkEncoder measures a sink alone, on frames that are already drawn.
func BenchmarkEncoder(b *testing.B) {
	width, height := *frameWidth, *frameHeight
	frameBytes := 4 * width * height
	var frames [][]byte
	for _, path := range testkit.Must(filepath.Glob(*framePattern)) {
		data := testkit.Must(os.ReadFile(path))
		frames = append(frames, data[len(data)-frameBytes:])
	}
	if frames == nil {
		frames = [][]byte{make([]byte, frameBytes)}
	}
	target := testkit.Must(output.Parse(filepath.Join(b.TempDir(), *outputName)))
	for b.Loop() {
		sink := testkit.Must(Open(target))
		for tick, data := range frames {
			testkit.Check(sink.Write(adapter.Image{Width: width, Height: height, Data: data}, uint64(tick)))
		}
		testkit.Check(sink.Close())
	}
	b.ReportMetric(float64(b.N*len(frames))/b.Elapsed().Seconds(), "frames/s")
}
