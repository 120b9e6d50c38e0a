// Package asset holds immutable meshes and textures, addressed by the hash of their content.
package asset

import (
	"encoding/hex"
	"fmt"
)

// MaxEncodedBytes is the limit on the encoding of one asset.
const MaxEncodedBytes = 512 << 20

// Hash identifies an asset by its content. The zero value refers to no asset.
type Hash [16]byte

// IsZero reports whether h refers to no asset.
func (h Hash) IsZero() bool { return h == Hash{} }

func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// MarshalText writes 32 hexadecimal digits.
func (h Hash) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, h[:]), nil }

// UnmarshalText reads 32 hexadecimal digits.
func (h *Hash) UnmarshalText(text []byte) error {
	decoded, err := hex.AppendDecode(nil, text)
	if err != nil || len(decoded) != len(h) {
		return fmt.Errorf("asset hash %.40q is not 32 hexadecimal digits", text)
	}
	*h = Hash(decoded)
	return nil
}

// Asset is a *Mesh or a *Texture. It is safe for concurrent use, and must not be modified.
type Asset interface {
	// Hash returns the hash of the asset's encoding.
	Hash() Hash
	// AppendEncoding appends the bytes that Decode reads.
	AppendEncoding(out []byte) []byte
}

// Decode reads and validates an asset's encoding. The result does not share memory with encoding.
func Decode(encoding []byte) (Asset, error) {
	if len(encoding) > MaxEncodedBytes {
		return nil, fmt.Errorf("an asset of %d bytes exceeds the limit of %d MB", len(encoding), MaxEncodedBytes>>20)
	}
	switch tag := string(encoding[:min(len(encoding), len(meshTag))]); tag {
	case meshTag:
		return decodeMesh(encoding[len(tag):])
	case textureTag:
		return decodeTexture(encoding[len(tag):])
	default:
		return nil, fmt.Errorf("asset tag %q is neither %q nor %q", tag, meshTag, textureTag)
	}
}
