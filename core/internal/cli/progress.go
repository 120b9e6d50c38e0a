package cli

import (
	"fmt"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/sequa-engine/sequa/core/internal/runtime"
)

// frameProgress counts frames, and shows them as a bar when standard error is a terminal.
type frameProgress struct {
	bar                           *progressbar.ProgressBar
	isVisible                     bool
	frameCount                    int
	firstFrameTime, lastFrameTime time.Time
}

func newFrameProgress(totalFrameCount uint64) *frameProgress {
	isVisible := term.IsTerminal(int(os.Stderr.Fd()))
	return &frameProgress{isVisible: isVisible, bar: progressbar.NewOptions64(int64(totalFrameCount),
		progressbar.OptionSetWriter(os.Stderr), progressbar.OptionSetVisibility(isVisible),
		progressbar.OptionShowCount(), progressbar.OptionShowIts(), progressbar.OptionSetItsString("frames"),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetWidth(24),
		progressbar.OptionClearOnFinish())}
}

func (p *frameProgress) countFrame(runtime.Frame) error {
	p.lastFrameTime = time.Now()
	p.frameCount++
	if p.frameCount == 1 {
		p.firstFrameTime = p.lastFrameTime
	}
	_ = p.bar.Add(1) // a terminal error is no reason to stop the capture
	return nil
}

func (p *frameProgress) clearBar() {
	if p.isVisible {
		_ = p.bar.Clear()
	}
}

// formatRate excludes startup, which ends with the first frame.
func (p *frameProgress) formatRate() string {
	const minFrameCount = 10
	if p.frameCount < minFrameCount {
		return ""
	}
	seconds := p.lastFrameTime.Sub(p.firstFrameTime).Seconds()
	return fmt.Sprintf(", drawn at %.1f a second", float64(p.frameCount-1)/seconds)
}
