package capture

import (
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/render/adapter"
)

// Options are the adapter options that record what an adapter draws.
type Options struct {
	Video      string `json:"video"`
	Screenshot string `json:"screenshot"`
}

// liveRecorder is an adapter whose frames also go to a video, each at the time that it was drawn.
type liveRecorder struct {
	adapter.AssetLoader
	now                           func() time.Time
	videoTarget, screenshotTarget output.Target
	video, screenshot             Sink

	startTime     time.Time // of the first frame
	hasChanged    bool      // since the last frame that was written
	nextVideoTick uint64    // the first tick of the video that has no frame yet
	tick          uint64
}

// WrapAdapter returns an adapter that draws with inner and writes the files that options name.
func WrapAdapter(inner adapter.Adapter, options Options, now func() time.Time) (adapter.Adapter, error) {
	if options == (Options{}) {
		return inner, nil
	}
	l := &liveRecorder{AssetLoader: adapter.AsAssetLoader(inner), now: now, hasChanged: true}
	var err error
	if options.Video != "" {
		l.videoTarget, err = output.Parse(options.Video)
		if err != nil || !l.videoTarget.Format.IsVideo() {
			return nil, fmt.Errorf("video: %q must end in .mp4, .webm or .gif", options.Video)
		}
	}
	if options.Screenshot != "" {
		l.screenshotTarget, err = output.Parse(options.Screenshot)
		if err != nil || l.screenshotTarget.Format != output.PNG {
			return nil, fmt.Errorf("screenshot: %q must end in .png", options.Screenshot)
		}
	}
	return l, nil
}

func (l *liveRecorder) Start(config adapter.Config) (err error) {
	if l.videoTarget.Path != "" {
		target := l.videoTarget
		for n := 2; config.KeepFootage && pathExists(target.Path); n++ {
			target.Path = output.AddNumberSuffix(l.videoTarget.Path, n)
		}
		l.video, err = Open(target)
		if err != nil {
			return err
		}
	}
	if l.screenshotTarget.Path != "" {
		l.screenshot, err = Open(l.screenshotTarget)
		if err != nil {
			return err
		}
	}
	return l.AssetLoader.Start(config)
}

func pathExists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (l *liveRecorder) Apply(batch scene.Batch) error {
	l.hasChanged = true
	return l.AssetLoader.Apply(batch)
}

func (l *liveRecorder) Render(frame adapter.Frame) error {
	if err := l.AssetLoader.Render(frame); err != nil || frame.Skip {
		return err
	}
	if l.startTime.IsZero() {
		l.startTime = l.now()
	}
	l.tick = frame.Tick
	// An unchanged scene is also written periodically, so that a truncated video has the right duration.
	const maxStillTicks = input.TicksPerSecond / 4
	videoTick := l.computeVideoTick()
	if l.video != nil && videoTick >= l.nextVideoTick && (l.hasChanged || videoTick >= l.nextVideoTick+maxStillTicks) {
		l.nextVideoTick, l.hasChanged = videoTick+1, false
		return l.writeFrame(l.video, videoTick)
	}
	return nil
}

func (l *liveRecorder) computeVideoTick() uint64 {
	return uint64(l.now().Sub(l.startTime).Seconds()*input.TicksPerSecond + 0.5)
}

func (l *liveRecorder) writeFrame(sink Sink, tick uint64) error {
	image, err := l.Read(adapter.Color)
	if err != nil {
		return err
	}
	return sink.Write(image, tick)
}

// finishSink writes the last frame to a sink and closes it.
func (l *liveRecorder) finishSink(sink Sink, tick uint64) (err error) {
	if sink == nil {
		return nil
	}
	if !l.startTime.IsZero() {
		err = l.writeFrame(sink, tick)
	}
	if closeErr := sink.Close(); closeErr != nil {
		return closeErr
	}
	return err
}

func (l *liveRecorder) Close() error {
	end := max(l.computeVideoTick(), l.nextVideoTick)
	return errors.Join(l.finishSink(l.screenshot, l.tick), l.finishSink(l.video, end), l.AssetLoader.Close())
}
