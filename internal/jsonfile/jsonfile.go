// Package jsonfile reads hand-written JSON, with comments and trailing commas, and reports an error
// by file, line, column and field.
package jsonfile

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/jsonc"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Text is JSON whose comments and trailing commas are replaced by spaces, or one line of it.
type Text struct {
	name      string
	firstLine int // 0 for a value that is in no file
	data      []byte
}

// Open prepares the contents of the file called name: UTF-8, or whatever its byte-order mark says.
func Open(name string, contents []byte) (Text, error) {
	decoded, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), contents)
	if err != nil {
		return Text{}, fmt.Errorf("%s: %w", name, err)
	}
	if !bytes.ContainsRune(decoded, '\n') { // its lines end in CR, and a comment must end with its line
		decoded = bytes.ReplaceAll(decoded, []byte("\r"), []byte("\n"))
	}
	return Text{name: name, firstLine: 1, data: jsonc.ToJSON(decoded)}, nil
}

// Value prepares plain JSON that is in no file. Its errors name only the field.
func Value(name string, value []byte) Text { return Text{name: name, data: value} }

// Lines yields each line that is not blank, as JSON Lines has them.
func (t Text) Lines(yield func(Text) bool) {
	lineNumber := t.firstLine
	for line := range bytes.Lines(t.data) {
		isBlank := len(bytes.TrimSpace(line)) == 0
		if !isBlank && !yield(Text{t.name, lineNumber, bytes.TrimRight(line, "\r\n")}) {
			return
		}
		lineNumber++
	}
}

// Decode fills target. An unknown or repeated key is an error.
func (t Text) Decode(target any) error {
	return t.decode(target, json.RejectUnknownMembers(true))
}

// DecodeKnown fills target and ignores keys for which it has no field.
func (t Text) DecodeKnown(target any) error {
	return t.decode(target, json.RejectUnknownMembers(false))
}

func (t Text) decode(target any, option json.Options) error {
	err := json.Unmarshal(t.data, target, option, json.WithUnmarshalers(Numbers))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		return t.formatError(int(syntax.ByteOffset), syntax.JSONPointer, t.explainSyntaxError(syntax))
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		return t.formatError(t.findOffset(semantic.JSONPointer), semantic.JSONPointer, explainSemanticError(semantic))
	}
	return err
}

// DecodeFragment is Decode for a part of a file that is known to be valid JSON.
// The error has no location; pointer identifies the invalid field within the fragment.
func DecodeFragment(fragment []byte, target any) (pointer string, err error) {
	err = json.Unmarshal(fragment, target, json.RejectUnknownMembers(true), json.WithUnmarshalers(Numbers))
	if semantic, isSemantic := errors.AsType[*json.SemanticError](err); isSemantic {
		return string(semantic.JSONPointer), explainSemanticError(semantic)
	}
	return "", err
}

func (t Text) explainSyntaxError(err *jsontext.SyntacticError) error {
	switch {
	case len(bytes.TrimSpace(t.data)) == 0:
		return errors.New("there is no JSON here")
	case errors.Is(err.Err, io.ErrUnexpectedEOF):
		return errors.New("the text ends before every bracket and quote is closed")
	case errors.Is(err.Err, jsontext.ErrDuplicateName):
		return errors.New("this key is given twice")
	// The decoder exports none of these errors.
	case strings.Contains(err.Err.Error(), "invalid UTF-8"), strings.Contains(err.Err.Error(), `'\x00'`):
		return fmt.Errorf("%w; save the file as UTF-8", err.Err)
	case strings.Contains(err.Err.Error(), "max depth"):
		return errors.New("brackets are nested past the limit of 10,000 levels")
	}
	return err.Err
}

// Errorf returns an error about the field at a JSON pointer such as
// "/objects/3/size". A missing field is reported at the object that lacks it.
func (t Text) Errorf(pointer, format string, args ...any) error {
	field := jsontext.Pointer(pointer)
	return t.formatError(t.findOffset(field), field, fmt.Errorf(format, args...))
}

func (t Text) formatError(offset int, field jsontext.Pointer, cause error) error {
	var parts []string
	if t.firstLine > 0 {
		before := t.data[:min(offset, len(t.data))]
		line := t.firstLine + bytes.Count(before, []byte("\n"))
		column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
		parts = append(parts, fmt.Sprintf("%s:%d:%d", t.name, line, column))
	} else if t.name != "" {
		parts = append(parts, t.name)
	}
	if field != "" {
		parts = append(parts, FieldPath(field))
	}
	if len(parts) == 0 {
		return cause
	}
	return fmt.Errorf("%s: %w", strings.Join(parts, ": "), cause)
}

// findOffset returns the byte offset of a field's key or an array's element, or else of its nearest ancestor.
func (t Text) findOffset(field jsontext.Pointer) int {
	decoder := jsontext.NewDecoder(bytes.NewReader(t.data))
	offset := 0
	findNextToken := func() int {
		rest := t.data[decoder.InputOffset():]
		return len(t.data) - len(bytes.TrimLeft(rest, " \t\r\n,:"))
	}
	for token := range field.Tokens() {
		opening, err := decoder.ReadToken()
		if err != nil {
			return offset
		}
		inObject := opening.Kind() == '{'
		for index := 0; ; index++ {
			start, name := findNextToken(), strconv.Itoa(index)
			if inObject {
				key, err := decoder.ReadToken()
				if err != nil || key.Kind() != '"' {
					return offset
				}
				name = key.String()
			}
			if name == token {
				offset = start
				break
			}
			if decoder.SkipValue() != nil {
				return offset
			}
		}
	}
	return offset
}

// FieldPath formats a JSON pointer as a path, such as objects[3].size.
func FieldPath(field jsontext.Pointer) string {
	const maxLength = 120
	var path strings.Builder
	for token := range field.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			quoted := strconv.Quote(token) // a key may hold a terminal's control codes
			path.WriteString("." + quoted[1:len(quoted)-1])
		}
		if path.Len() > maxLength {
			return strings.ToValidUTF8(strings.TrimPrefix(path.String()[:maxLength], "."), "") + "…"
		}
	}
	return strings.TrimPrefix(path.String(), ".")
}
