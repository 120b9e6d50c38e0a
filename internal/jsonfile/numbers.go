package jsonfile

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"strconv"
)

// Numbers reads 1.0 as an integer, and refuses null where a number belongs,
// which would otherwise pass as 0.
var Numbers = json.JoinUnmarshalers(
	json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, target *float32) error {
		value, err := readNumber(decoder, 32)
		*target = float32(value)
		return err
	}),
	json.UnmarshalFromFunc(newIntegerDecoder[int32](math.MinInt32, math.MaxInt32)),
	json.UnmarshalFromFunc(newIntegerDecoder[uint32](0, math.MaxUint32)),
	json.UnmarshalFromFunc(newIntegerDecoder[int](-maxExactInteger, maxExactInteger)),
)

const maxExactInteger = 1<<53 - 1

func readNumber(decoder *jsontext.Decoder, bitSize int) (float64, error) {
	raw, err := decoder.ReadValue()
	if err != nil {
		return 0, err
	}
	if raw.Kind() != '0' {
		return 0, fmt.Errorf("must be a number, not %s", kindNames[raw.Kind()])
	}
	value, err := strconv.ParseFloat(string(raw), bitSize)
	if err != nil {
		return 0, fmt.Errorf("%.30s is too large", string(raw))
	}
	return value, nil
}

func newIntegerDecoder[T int | int32 | uint32](low, high float64) func(*jsontext.Decoder, *T) error {
	return func(decoder *jsontext.Decoder, target *T) error {
		value, err := readNumber(decoder, 64)
		switch {
		case err != nil:
			return err
		case value != math.Trunc(value):
			return fmt.Errorf("%v is not a whole number", value)
		case value < low || value > high:
			return fmt.Errorf("%.20g is not between %.0f and %.0f", value, low, high)
		}
		*target = T(value)
		return nil
	}
}
