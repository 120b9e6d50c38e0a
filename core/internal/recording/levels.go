package recording

import (
	"encoding/binary"
	"runtime"
	"sync"
	"weak"

	"github.com/zeebo/xxh3"

	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/internal/varint"
)

// blob is content that a file stores once, however many levels refer to it.
type blob struct {
	hash   xxh3.Uint128
	packed Packed
}

// levelBlobs is a level's text and its dependencies.
type levelBlobs [2]blob

// levelBlobCache maps a weak.Pointer[level.Level] to its *levelBlobs, for as long as the level is reachable.
var levelBlobCache sync.Map

// PrepareLevel packs a level for all recorders. A level is written before its tick runs, so call this beforehand,
// outside the tick, to keep that work from delaying it.
func PrepareLevel(prepared *level.Level) { getLevelBlobs(prepared) }

func getLevelBlobs(source *level.Level) *levelBlobs {
	key := weak.Make(source)
	if cached, ok := levelBlobCache.Load(key); ok {
		return cached.(*levelBlobs)
	}
	var blobs levelBlobs
	for index, content := range [][]byte{source.Text, source.Dependencies()} {
		blobs[index] = blob{xxh3.Hash128(content), Pack(content)}
	}
	levelBlobCache.Store(key, &blobs)
	runtime.AddCleanup(source, func(key weak.Pointer[level.Level]) { levelBlobCache.Delete(key) }, key)
	return &blobs
}

// blobTable numbers the blobs that a file holds, from 1.
type blobTable map[xxh3.Uint128]uint64

// appendLevel appends the blobs of source that the file lacks, and then a chunk of that kind which refers to them.
func (t blobTable) appendLevel(out []byte, kind byte, tick uint64, name string, source *level.Level) []byte {
	payload := binary.AppendUvarint(nil, tick)
	for _, content := range getLevelBlobs(source) {
		if t[content.hash] == 0 && len(content.packed) > 0 {
			t[content.hash] = uint64(len(t)) + 1
			out = appendChunk(out, kindBlob, content.packed)
		}
		payload = binary.AppendUvarint(payload, t[content.hash])
	}
	return appendChunk(out, kind, varint.AppendBytes(payload, name))
}
