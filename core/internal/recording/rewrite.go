package recording

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/sequa-engine/sequa/core/internal/expectation"
)

func mustMarshal(value any) []byte {
	encoded, err := json.Marshal(value, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // The values are plain structs of strings and numbers.
	}
	return encoded
}

func appendExpectations(out []byte, expectations []expectation.Expectation) []byte {
	if len(expectations) == 0 {
		return out
	}
	return appendChunk(out, kindExpectations, mustMarshal(expectations))
}

// WithExpectations returns a recording's bytes with expectations in place of its own. The format version, every other
// record, known or not, and whether the file is cut all stay as they are.
func WithExpectations(data []byte, expectations []expectation.Expectation) ([]byte, error) {
	scanner, err := newScanner(data)
	if err != nil {
		return nil, err
	}
	chunk := appendExpectations(nil, expectations)
	out := append(make([]byte, 0, len(data)+len(chunk)), data[:scanner.offset]...)
	err = scanner.visitRecords(func(next *record) error {
		if next.kind != kindExpectations {
			out = append(out, data[next.start:next.end]...)
		}
		if next.kind == kindHeader {
			out = append(out, chunk...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if scanner.version > 1 {
		sealedLength := 0
		if scanner.isSealed() {
			sealedLength = len(out)
		}
		copy(out[sealOffset:], appendSeal(nil, sealedLength))
	}
	return out, nil
}
