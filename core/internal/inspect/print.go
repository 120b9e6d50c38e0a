package inspect

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/sim"
)

// maxInlineCount is the most scalars that share one line.
const maxInlineCount = 8

// Printer writes values as text, one on each line with its path, or as JSON.
type Printer struct {
	Out    io.Writer
	IsJSON bool
}

func formatIndex(index int) string { return "[" + strconv.Itoa(index) + "]" }

func isContainer(value node) bool {
	return value.Kind == reflect.Struct || value.Kind == reflect.Slice || value.Kind == reflect.Map
}

// visitLines calls visit for each value that takes one line: a scalar, or a short list or vector of them.
func visitLines(value node, path string, visit func(path string, value node)) {
	isVector := value.Kind == reflect.Struct && !slices.ContainsFunc(value.Children, func(child node) bool {
		return len(child.Name()) > 1
	})
	isShort := len(value.Children) <= maxInlineCount && !slices.ContainsFunc(value.Children, isContainer)
	if len(value.Children) == 0 || isShort && (isVector || value.Kind == reflect.Slice) {
		visit(path, value)
		return
	}
	for _, child := range value.Children {
		visitLines(child, path+child.Selector, visit)
	}
}

// escapeText quotes text that has control characters, which a terminal would obey.
func escapeText(text string) string {
	if strings.ContainsFunc(text, unicode.IsControl) {
		return strconv.Quote(text)
	}
	return text
}

// Print writes the value at path, or the whole state if path is empty.
func (p Printer) Print(run *sim.Sim, path string) (err error) {
	value, found := findValue(run, path)
	if !found {
		return explainMissingPath(run, path)
	}
	if p.IsJSON {
		return p.writeJSON(value)
	}
	printLine := func(path string, value node) {
		_, err = fmt.Fprintf(p.Out, "%s = %s\n", escapeText(path), escapeText(value.String()))
	}
	if path != "" {
		visitLines(value, path, printLine)
		return err
	}
	for _, section := range value.Children {
		visitLines(section, section.Name(), printLine)
	}
	return err
}

// Watch plays to lastTick, and writes the value at path at the first tick and whenever it changes.
func (p Printer) Watch(ctx context.Context, player *replay.Player, lastTick uint64, path string) error {
	var previous node
	for hasExisted := false; ctx.Err() == nil; {
		run := player.Run()
		value, found := findValue(run, path)
		if found && !hasExisted || hasExisted && value.String() != previous.String() {
			if err := p.writeChange(run.Tick(), path, value, found); err != nil {
				return err
			}
		}
		previous, hasExisted = value, hasExisted || found
		if run.Tick() >= lastTick && !hasExisted {
			return explainMissingPath(run, path)
		} else if run.Tick() >= lastTick {
			return nil
		}
		if _, err := player.Step(); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (p Printer) writeChange(tick uint64, path string, value node, exists bool) error {
	if p.IsJSON {
		value.Selector = ".value"
		return p.writeJSON(newGroup("", newLeaf("tick", tick), value))
	}
	text := " = " + escapeText(value.String())
	if !exists {
		text = " no longer exists"
	}
	_, err := fmt.Fprintf(p.Out, "tick %d: %s%s\n", tick, path, text)
	return err
}

func (p Printer) writeJSON(value node) error {
	options := []jsontext.Options{jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true)}
	return encodeValue(jsontext.NewEncoder(p.Out, options...), value)
}

func encodeValue(encoder *jsontext.Encoder, value node) error {
	if !isContainer(value) {
		if number := reflect.ValueOf(value.Value); number.CanFloat() && !(math.Abs(number.Float()) <= math.MaxFloat64) {
			return encoder.WriteToken(jsontext.String(value.String())) // JSON has no NaN or infinity
		}
		return json.MarshalEncode(encoder, value.Value)
	}
	begin, end := jsontext.BeginObject, jsontext.EndObject
	if value.Kind == reflect.Slice {
		begin, end = jsontext.BeginArray, jsontext.EndArray
	}
	err := encoder.WriteToken(begin)
	for _, child := range value.Children {
		if err == nil && value.Kind != reflect.Slice {
			err = encoder.WriteToken(jsontext.String(child.Name()))
		}
		if err == nil {
			err = encodeValue(encoder, child)
		}
	}
	if err != nil {
		return err
	}
	return encoder.WriteToken(end)
}
