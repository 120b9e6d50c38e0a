package output

import "strings"

// Players need tags that name the YUV matrix and the transfer function. From version 7.1, ffmpeg takes those tags from
// the frames, so setparams repeats them.
const yuvArguments = "-vf fps=60,setparams=range=tv:colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1 " +
	"-pix_fmt yuv420p -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv " +
	"-chroma_sample_location center "

// Each format is written in small complete fragments, so that a truncated file still plays.
var encoderArguments = map[Format]string{
	// The fastest preset with its three cheapest tools restored takes 15 to 30% less time than veryfast at CRF 20, for
	// a higher PSNR and files up to 40% larger. It has no B-frames or lookahead, which would delay a fragment.
	MP4: yuvArguments + "-c:v libx264 -preset ultrafast -crf 22 -x264-params cabac=1:deblock=0,0:8x8dct=1 " +
		"-movflags empty_moov+default_base_moof -frag_duration 250000 -f mp4",
	WebM: yuvArguments + "-c:v libvpx-vp9 -deadline realtime -cpu-used 8 -row-mt 1 -lag-in-frames 0 -crf 30 -b:v 0 " +
		"-cluster_time_limit 250 -f webm",
	// GIF delays are hundredths of a second, which cannot express 60 frames a second. A palette for each frame avoids
	// buffering the whole video.
	GIF: "-vf fps=25:eof_action=pass,split[a][b];[a]palettegen=stats_mode=single[p];" +
		"[b][p]paletteuse=new=1:dither=none -f gif",
}

// ListEncoderArguments returns ffmpeg's output options for a video format.
func (f Format) ListEncoderArguments() []string { return strings.Fields(encoderArguments[f]) }
