package protocol

import (
	"bytes"
	"fmt"

	"github.com/sequa-engine/sequa/core/asset"
)

// IsAssetFrame reports whether a binary frame holds an asset.
func IsAssetFrame(frame []byte) bool { return bytes.HasPrefix(frame, []byte(assetTag)) }

// AppendAssetFrame appends the binary frame of an asset: its tag, its hash, then its encoding.
func AppendAssetFrame(out []byte, sent asset.Asset) []byte {
	hash := sent.Hash()
	return sent.AppendEncoding(append(append(out, assetTag...), hash[:]...))
}

// ParseAssetFrame reads and validates what AppendAssetFrame wrote. The result does not share the frame's memory.
func ParseAssetFrame(frame []byte) (asset.Asset, error) {
	const headerBytes = len(assetTag) + len(asset.Hash{})
	if len(frame) < headerBytes || !IsAssetFrame(frame) {
		return nil, fmt.Errorf("a binary frame of %d bytes is not an asset", len(frame))
	}
	hash := asset.Hash(frame[len(assetTag):])
	decoded, err := asset.Decode(frame[headerBytes:])
	if err != nil {
		return nil, fmt.Errorf("asset %v: %w", hash, err)
	}
	if decoded.Hash() != hash {
		return nil, fmt.Errorf("asset %v has the content of %v", hash, decoded.Hash())
	}
	return decoded, nil
}
