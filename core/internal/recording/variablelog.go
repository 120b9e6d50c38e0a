package recording

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/internal/varint"
)

// The encodings of a variable's value.
const (
	valueRemoved = iota
	valueFalse
	valueTrue
	valueInteger
	valueFloat
	valueString
)

// VariableChange is a variable's value from a tick on. The zero Value means that the variable was removed.
type VariableChange struct {
	Tick  uint64
	Name  string
	Value scene.Value
}

// VariableLog is the changes of a recording's variables. Those of the first tick are the initial values.
type VariableLog struct {
	file  []byte
	spans []tickSpan
	names []string // in order of first use
}

// All returns the changes in order of tick.
func (l *VariableLog) All() iter.Seq[VariableChange] {
	return func(yield func(VariableChange) bool) {
		definedNameCount := uint64(0)
		for _, span := range l.spans {
			reader := varint.Reader{Rest: l.file[span.offset:]}
			for range span.itemCount {
				nameIndex := reader.Uint()
				if nameIndex == definedNameCount {
					reader.Bytes()
					definedNameCount++
				}
				if !yield(VariableChange{span.tick, l.names[nameIndex], readValue(&reader)}) {
					return
				}
			}
		}
	}
}

// indexChanges validates and skips changeCount changes in reader, whose data ends at endOffset in the file.
func (l *VariableLog) indexChanges(tick, changeCount uint64, reader *varint.Reader, endOffset int) {
	if changeCount == 0 {
		return
	}
	l.spans = append(l.spans, tickSpan{tick, uint32(endOffset - len(reader.Rest)), uint32(changeCount)})
	for ; changeCount > 0 && reader.Err == nil; changeCount-- {
		nameIndex := reader.Uint()
		if nameIndex == uint64(len(l.names)) {
			l.names = append(l.names, string(reader.Bytes()))
		} else if nameIndex > uint64(len(l.names)) {
			reader.Fail()
		}
		readValue(reader)
	}
}

func readValue(reader *varint.Reader) scene.Value {
	switch encoding := reader.Uint(); encoding {
	case valueRemoved:
		return scene.Value{}
	case valueFalse, valueTrue:
		return scene.Bool(encoding == valueTrue)
	case valueInteger:
		return scene.Number(float64(reader.Int()))
	case valueFloat:
		if number := math.Float64frombits(reader.Fixed(8)); !math.IsNaN(number) && !math.IsInf(number, 0) {
			return scene.Number(number)
		}
	case valueString:
		return scene.String(string(reader.Bytes()))
	}
	reader.Fail()
	return scene.Value{}
}

func appendValue(out []byte, value scene.Value) []byte {
	const maxExactInteger = 1 << 53
	switch {
	case value.Kind == scene.NoValue:
		return append(out, valueRemoved)
	case value.Kind == scene.BoolValue:
		return append(out, valueFalse+byte(value.Number))
	case value.Kind == scene.StringValue:
		return varint.AppendBytes(append(out, valueString), value.Text)
	case value.Number == math.Trunc(value.Number) && math.Abs(value.Number) <= maxExactInteger:
		return binary.AppendVarint(append(out, valueInteger), int64(value.Number))
	}
	return littleEndian.AppendUint64(append(out, valueFloat), math.Float64bits(value.Number))
}

type variable struct {
	name  string
	value scene.Value
}

// variableEncoder encodes how a scene's variables differ from those at its previous call.
type variableEncoder struct {
	hash              uint64
	previous, current []variable // in order of name
	nameIndexes       map[string]uint64
	changes           []byte
}

// appendChanges appends the number of changes, and the changes.
func (e *variableEncoder) appendChanges(out []byte, run *sim.Sim) []byte {
	hash := run.SceneChecksum() - run.SceneChecksumWithoutVariables()
	if hash == e.hash {
		return append(out, 0)
	}
	e.hash, e.changes = hash, e.changes[:0]
	e.previous, e.current = e.current, e.previous[:0]
	changeCount, unmatched := uint64(0), e.previous
	for name, value := range run.Scene().Variables() {
		e.current = append(e.current, variable{name, value})
		for len(unmatched) > 0 && unmatched[0].name < name {
			unmatched = unmatched[1:]
		}
		if len(unmatched) == 0 || unmatched[0] != (variable{name, value}) {
			e.addChange(name, value)
			changeCount++
		}
	}
	for _, old := range e.previous {
		if run.Scene().Variable(old.name).Kind == scene.NoValue {
			e.addChange(old.name, scene.Value{})
			changeCount++
		}
	}
	return append(binary.AppendUvarint(out, changeCount), e.changes...)
}

// addChange refers to a name by its index. The next unused index is followed by the name that it defines.
func (e *variableEncoder) addChange(name string, value scene.Value) {
	if nameIndex, isDefined := e.nameIndexes[name]; isDefined {
		e.changes = binary.AppendUvarint(e.changes, nameIndex)
	} else {
		nameIndex = uint64(len(e.nameIndexes))
		e.nameIndexes[name] = nameIndex
		e.changes = varint.AppendBytes(binary.AppendUvarint(e.changes, nameIndex), name)
	}
	e.changes = appendValue(e.changes, value)
}
