package gltf

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

// checkImageIntegrity detects a damaged PNG or a truncated JPEG without decompressing it. A renderer would detect
// either only when it draws the texture, and has no file name to report.
func checkImageIntegrity(file []byte) error {
	const pngSignature, jpegEndMarker = "\x89PNG\r\n\x1a\n", "\xff\xd9"
	chunks, isPNG := bytes.CutPrefix(file, []byte(pngSignature))
	if !isPNG {
		if bytes.LastIndex(file, []byte(jpegEndMarker)) < 0 {
			return fmt.Errorf("the JPEG image is truncated at %d bytes", len(file))
		}
		return nil
	}
	const framingBytes = 12 // a chunk's length, type and checksum
	for len(chunks) >= framingBytes {
		chunkBytes := framingBytes + int(binary.BigEndian.Uint32(chunks))
		if chunkBytes > len(chunks) {
			break
		}
		chunkType, checksumOffset := string(chunks[4:8]), chunkBytes-crc32.Size
		if crc32.ChecksumIEEE(chunks[4:checksumOffset]) != binary.BigEndian.Uint32(chunks[checksumOffset:]) {
			return fmt.Errorf("the PNG image is corrupt: chunk %q at byte %d has the wrong checksum",
				chunkType, len(file)-len(chunks))
		}
		if chunkType == "IEND" {
			return nil
		}
		chunks = chunks[chunkBytes:]
	}
	return fmt.Errorf("the PNG image is truncated at %d bytes", len(file))
}
