package capture

import (
	"encoding/binary"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"os/exec"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/output"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/shutdown"
	"github.com/sequa-engine/sequa/render/adapter"
)

// finishTimeout is how long ffmpeg may take to finish a file once it has every frame.
const finishTimeout = 2 * time.Minute

// videoSink pipes frames to ffmpeg. They go in IVF, the simplest container that gives each a time.
type videoSink struct {
	target    output.Target
	program   string
	encoder   *ffmpegProcess
	pipe      io.WriteCloser
	size      image.Point
	firstTick uint64
	// scratch and planes are reused for each frame.
	scratch, planes []byte
}

func newVideoSink(target output.Target) (*videoSink, error) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		return nil, fmt.Errorf("%s needs ffmpeg, which is not on PATH; install it (%s), or write .png frames",
			target.Path, output.GetFFmpegInstallCommand())
	}
	return &videoSink{target: target, program: program}, nil
}

func (v *videoSink) startEncoder(size image.Point) error {
	reader, pipe, err := os.Pipe()
	if err != nil {
		return err
	}
	defer reader.Close()
	enlargePipeBuffer(pipe)
	// Probing is disabled, so that ffmpeg does not buffer frames to estimate their rate.
	options := strings.Fields("-fpsprobesize 0 -probesize 32 -f ivf -c:v rawvideo -i pipe:0 -flush_packets 1")
	options = append(append(options, v.target.Format.ListEncoderArguments()...), formatFileURL(v.target.Path))
	v.encoder, err = startFFmpeg(v.program, options, reader, process.ExitOnStdinClose)
	if err != nil {
		return errors.Join(err, pipe.Close())
	}
	v.pipe, v.size = pipe, size
	pixelFormat := "RGBA"
	if v.target.Format.IsYUV() {
		pixelFormat = "I420"
	}
	header := []byte("DKIF\x00\x00\x20\x00" + pixelFormat)
	width, height := v.target.Format.ComputeStoredSize(size.X, size.Y)
	for _, word := range []int{width | height<<16, framesPerSecond, 1, 0, 0} {
		header = binary.LittleEndian.AppendUint32(header, uint32(word))
	}
	return v.writeToPipe(header)
}

func (v *videoSink) Write(frame adapter.Image, tick uint64) error {
	if frame.Buffer != adapter.Color {
		frame = convertToColor(frame, v.scratch)
		v.scratch = frame.Data
	}
	rgba := frame.RGBA()
	if v.encoder == nil {
		v.firstTick = tick
		if err := v.startEncoder(rgba.Rect.Size()); err != nil {
			return err
		}
	}
	if rgba.Rect.Size() != v.size {
		rgba = fitImage(rgba, v.size)
	}
	pixels := rgba.Pix
	if v.target.Format.IsYUV() {
		v.planes = convertToI420(rgba, v.planes)
		pixels = v.planes
	}
	header := binary.LittleEndian.AppendUint32(nil, uint32(len(pixels)))
	if err := v.writeToPipe(binary.LittleEndian.AppendUint64(header, tick-v.firstTick)); err != nil {
		return err
	}
	return v.writeToPipe(pixels)
}

// fitImage letterboxes the image of a resized window into the size that the video began with.
func fitImage(rgba *image.RGBA, size image.Point) *image.RGBA {
	sourceSize := rgba.Rect.Size()
	fitted := image.Pt(min(size.X, sourceSize.X*size.Y/sourceSize.Y), min(size.Y, sourceSize.Y*size.X/sourceSize.X))
	result := image.NewRGBA(image.Rectangle{Max: size})
	draw.Draw(result, result.Rect, image.Black, image.Point{}, draw.Src)
	destination := image.Rectangle{Max: fitted}.Add(size.Sub(fitted).Div(2))
	draw.ApproxBiLinear.Scale(result, destination, rgba, rgba.Rect, draw.Src, nil)
	return result
}

func (v *videoSink) writeToPipe(data []byte) error {
	if _, err := v.pipe.Write(data); err != nil {
		if cause := v.encoder.waitForExit(v.target.Path); cause != nil {
			return cause
		}
		return fmt.Errorf("cannot write %s: ffmpeg stopped early", v.target.Path)
	}
	return nil
}

func (v *videoSink) Close() error {
	if v.encoder == nil {
		return nil
	}
	defer shutdown.ExtendTimeout()()
	_ = v.pipe.Close()
	if err := v.encoder.waitForExit(v.target.Path); err != nil || v.target.Format != output.MP4 {
		return err
	}
	if info, err := os.Stat(v.target.Path); err != nil || !info.Mode().IsRegular() {
		return err
	}
	// Some players cannot seek in a fragmented MP4, so a finished one is repacked as an ordinary one.
	return atomicfile.Replace(v.target.Path, func(temporary string) error {
		args := []string{
			"-i", formatFileURL(v.target.Path), "-c", "copy", "-movflags", "+faststart",
			"-f", "mp4", formatFileURL(temporary),
		}
		repacker, err := startFFmpeg(v.program, args, nil, process.KillOnParentExit)
		if err != nil {
			return err
		}
		return repacker.waitForExit(v.target.Path)
	})
}

// formatFileURL keeps ffmpeg from parsing a path as an option or a protocol.
func formatFileURL(path string) string { return "file:" + path }

type ffmpegProcess struct {
	process    *process.Process
	stderrTail process.Tail
}

func startFFmpeg(program string, args []string, stdin io.Reader, policy process.ExitPolicy) (*ffmpegProcess, error) {
	f := new(ffmpegProcess)
	// Without -xerror, ffmpeg exits with 0 after failing to write the end of a file.
	cmd := exec.Command(program, append([]string{"-nostdin", "-xerror", "-loglevel", "error", "-y"}, args...)...)
	cmd.Stdin, cmd.Stderr = stdin, &f.stderrTail
	var err error
	f.process, err = process.Start(cmd, policy)
	return f, err
}

// waitForExit checks only ffmpeg's exit code, since it also prints harmless warnings.
func (f *ffmpegProcess) waitForExit(path string) error {
	err := f.process.Stop(finishTimeout)
	if err != nil {
		return fmt.Errorf("cannot write %s: ffmpeg (%w): %s", path, err, &f.stderrTail)
	}
	return nil
}

// framesPerSecond is the time base of the stream that ffmpeg reads: one frame for each tick.
const framesPerSecond = input.TicksPerSecond
