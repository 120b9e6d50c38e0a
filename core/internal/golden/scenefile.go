package golden

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/klauspost/compress/zstd"

	"github.com/sequa-engine/sequa/core/internal/recording"
	"github.com/sequa-engine/sequa/core/scene"
)

// A .scene file is the magic, the version as a little-endian uint32, and the
// batch as one zstd frame. The version's zero bytes make Git treat it as binary.
const (
	sceneMagic   = "SEQUASCN"
	sceneVersion = 1

	maxSceneBytes = 256 << 20 // enough for the maximum object count, with long names
)

func encodeScene(batch scene.Batch) ([]byte, error) {
	if len(batch) > maxSceneBytes {
		return nil, fmt.Errorf("the scene takes %d bytes; the limit is %d", len(batch), maxSceneBytes)
	}
	if err := batch.Check(); err != nil {
		return nil, err
	}
	return compressScene(batch)
}

func compressScene(batch scene.Batch) ([]byte, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	if err != nil {
		return nil, err
	}
	defer encoder.Close()
	return encoder.EncodeAll(batch, binary.LittleEndian.AppendUint32([]byte(sceneMagic), sceneVersion)), nil
}

func readSceneFile(path string) (scene.Batch, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	batch, err := readScene(file, maxSceneBytes)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return batch, nil
}

// readScene returns a batch of at most maxBytes that has passed Check.
func readScene(reader io.Reader, maxBytes int64) (scene.Batch, error) {
	const headerBytes = len(sceneMagic) + 4
	file, err := io.ReadAll(io.LimitReader(reader, maxBytes+1024))
	switch prefix := string(file[:min(len(file), len(lfsPointerPrefix))]); {
	case err != nil:
		return nil, err
	case prefix == lfsPointerPrefix:
		return nil, errLFSPointer
	case len(file) <= headerBytes || !strings.HasPrefix(prefix, sceneMagic):
		return nil, errors.New("it is not a golden image's scene; replace it with --update")
	}
	if version := binary.LittleEndian.Uint32(file[len(sceneMagic):]); version != sceneVersion {
		return nil, fmt.Errorf("its format is version %d, and this release reads version %d", version, sceneVersion)
	}
	batch, err := recording.Packed(file[headerBytes:]).UnpackWithin(uint64(maxBytes))
	if err == nil {
		err = scene.Batch(batch).Check()
	}
	if err != nil {
		return nil, fmt.Errorf("%w; replace it with --update", err)
	}
	return batch, nil
}
