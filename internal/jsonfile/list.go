package jsonfile

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
)

// MaxListItems is the limit on the length of a List.
const MaxListItems = 1_000_000

// List is an array whose length is checked while it is decoded,
// since three bytes of JSON can take hundreds in memory.
type List[T any] []T

// UnmarshalJSONFrom implements json.UnmarshalerFrom.
func (l *List[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return errors.ErrUnsupported // the library then applies its default handling
	}
	_, err := decoder.ReadToken()
	*l = List[T]{}
	for err == nil && decoder.PeekKind() != ']' {
		if len(*l) == MaxListItems {
			cause := fmt.Errorf("may hold at most %d items", MaxListItems)
			return &json.SemanticError{JSONPointer: decoder.StackPointer().Parent(), Err: cause}
		}
		*l = append(*l, *new(T))
		err = json.UnmarshalDecode(decoder, &(*l)[len(*l)-1])
	}
	if err == nil {
		_, err = decoder.ReadToken()
	}
	return err
}
