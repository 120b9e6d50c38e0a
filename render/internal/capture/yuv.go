package capture

import (
	"encoding/binary"
	"image"
	"slices"
)

// The weights of BT.709 in limited range, in units of 2^-16.
const (
	lumaShift   = 16
	chromaShift = 18 // two more bits, since chroma is computed from the sum of four pixels

	lumaRed, lumaGreen, lumaBlue = 11966, 40254, 4064
	cbRed, cbGreen, cbBlue       = -6596, -22188, 28784
	crRed, crGreen, crBlue       = 28784, -26145, -2639
)

// convertToI420 returns planar YUV 4:2:0, reusing the memory of scratch. An odd side gets a copy of its last row or
// column. It is faster than ffmpeg's converter, and leaves 3/8 of the bytes to cross the pipe.
func convertToI420(source *image.RGBA, scratch []byte) []byte {
	width, height := source.Rect.Dx(), source.Rect.Dy()
	chromaWidth, chromaHeight := (width+1)/2, (height+1)/2
	chromaBytes := chromaWidth * chromaHeight
	planes := slices.Grow(scratch[:0], 6*chromaBytes)[:6*chromaBytes]
	for row := range chromaHeight {
		upper := source.Pix[2*row*source.Stride:][:4*width]
		lower := source.Pix[min(2*row+1, height-1)*source.Stride:][:4*width]
		upperLuma, lowerLuma := planes[4*row*chromaWidth:], planes[(4*row+2)*chromaWidth:]
		cb, cr := planes[4*chromaBytes+row*chromaWidth:], planes[5*chromaBytes+row*chromaWidth:]
		convertRowPair(upper, lower, upperLuma, lowerLuma, cb[:width/2], cr)
		if last := chromaWidth - 1; width%2 == 1 {
			var upperPair, lowerPair [8]byte
			for offset := range upperPair {
				upperPair[offset], lowerPair[offset] = upper[8*last+offset%4], lower[8*last+offset%4]
			}
			convertRowPair(upperPair[:], lowerPair[:], upperLuma[2*last:], lowerLuma[2*last:],
				cb[last:last+1], cr[last:])
		}
	}
	return planes
}

// convertRowPair converts len(cb) blocks of 2 by 2 pixels.
func convertRowPair(upper, lower, upperLuma, lowerLuma, cb, cr []byte) {
	const evenBytes = 0x00ff00ff00ff00ff
	cr = cr[:len(cb)]
	for block := range cb {
		top := binary.LittleEndian.Uint64(upper[8*block : 8*block+8])
		bottom := binary.LittleEndian.Uint64(lower[8*block : 8*block+8])
		binary.LittleEndian.PutUint16(upperLuma[2*block:2*block+2], computeLumaPair(top))
		binary.LittleEndian.PutUint16(lowerLuma[2*block:2*block+2], computeLumaPair(bottom))
		redBlue, greenAlpha := top&evenBytes+bottom&evenBytes, top>>8&evenBytes+bottom>>8&evenBytes
		redBlue, greenAlpha = redBlue+redBlue>>32, greenAlpha+greenAlpha>>32
		red, green, blue := int32(uint16(redBlue)), int32(uint16(greenAlpha)), int32(uint16(redBlue>>16))
		const offset = 257 << (chromaShift - 1) // 128.5
		cb[block] = byte((cbRed*red + cbGreen*green + cbBlue*blue + offset) >> chromaShift)
		cr[block] = byte((crRed*red + crGreen*green + crBlue*blue + offset) >> chromaShift)
	}
}

// computeLumaPair converts two RGBA pixels at once, one in each half of the word.
func computeLumaPair(pixels uint64) uint16 {
	const lowBytes, offsets = 0xff_000000ff, 33 << (lumaShift - 1) * (1<<32 + 1) // 16.5 in each half
	sums := pixels&lowBytes*lumaRed + pixels>>8&lowBytes*lumaGreen + pixels>>16&lowBytes*lumaBlue + offsets
	return uint16(sums>>lumaShift&0xff | sums>>(32+lumaShift-8)&0xff00)
}
