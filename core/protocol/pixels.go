package protocol

import "fmt"

// Pixels is a buffer that a renderer sends back in lockstep.
type Pixels struct {
	Buffer        int // an index into BufferNames
	Tick          uint64
	Width, Height int
	Data          []byte
}

// PixelBytes returns the size of one pixel of the buffer at an index of BufferNames.
func PixelBytes(buffer int) int {
	if BufferNames[buffer] == "instance" {
		return 8
	}
	return 4
}

// AppendFrame appends the buffer's binary frame.
func (p *Pixels) AppendFrame(out []byte) []byte {
	out = littleEndian.AppendUint32(append(out, bufferTag...), uint32(p.Buffer))
	out = littleEndian.AppendUint64(out, p.Tick)
	out = littleEndian.AppendUint32(out, uint32(p.Width))
	out = littleEndian.AppendUint32(out, uint32(p.Height))
	return append(out, p.Data...)
}

// ParsePixels reads what AppendFrame wrote. Data shares the frame's memory.
func ParsePixels(frame []byte) (Pixels, error) {
	if len(frame) < bufferHeaderBytes || string(frame[:4]) != bufferTag {
		return Pixels{}, fmt.Errorf("a binary frame of %d bytes is not a buffer", len(frame))
	}
	p := Pixels{
		Buffer: int(littleEndian.Uint32(frame[4:])),
		Tick:   littleEndian.Uint64(frame[8:]),
		Width:  int(littleEndian.Uint32(frame[16:])),
		Height: int(littleEndian.Uint32(frame[20:])),
		Data:   frame[bufferHeaderBytes:],
	}
	if p.Buffer >= len(BufferNames) || max(p.Width, p.Height) > MaxImageSide ||
		len(p.Data) != p.Width*p.Height*PixelBytes(p.Buffer) {
		return Pixels{}, fmt.Errorf("buffer %d of %d by %d pixels cannot take %d bytes",
			p.Buffer, p.Width, p.Height, len(p.Data))
	}
	return p, nil
}
