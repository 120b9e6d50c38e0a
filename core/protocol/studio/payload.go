package studio

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/jsonfile"
)

// payloadTypes holds the payload type of each request that has one.
var payloadTypes = map[string]reflect.Type{
	protocol.TypeSessionStep:  reflect.TypeFor[protocol.Step](),
	protocol.TypeSessionSeek:  reflect.TypeFor[protocol.Seek](),
	protocol.TypeSessionSpeed: reflect.TypeFor[protocol.Speed](),
	protocol.TypeSessionInput: reflect.TypeFor[protocol.InputPayload](),
	protocol.TypeSessionNote:  reflect.TypeFor[protocol.Mark](),
	protocol.TypeSessionMark:  reflect.TypeFor[protocol.Mark](),
	protocol.TypeSceneApply:   reflect.TypeFor[protocol.Edit](),
	protocol.TypeRenderStart:  reflect.TypeFor[protocol.RenderStart](),
}

// CheckPayloadKeys returns an error if payload has a top-level key that the request does not define. The Core ignores
// such keys, for compatibility with newer clients, so check a payload that a person typed. Every other fault is left
// for the Core to report.
func CheckPayloadKeys(requestType string, payload jsontext.Value) error {
	var members map[string]jsontext.Value
	if !slices.Contains(protocol.StudioRequests, requestType) || json.Unmarshal(payload, &members) != nil {
		return nil //nolint:nilerr // the Core reports a payload that is not an object
	}
	validKeys := listKeys(payloadTypes[requestType])
	for _, key := range slices.Sorted(maps.Keys(members)) {
		if len(validKeys) == 0 {
			return fmt.Errorf("%s has no key %q; it takes no payload", requestType, key)
		}
		if !slices.Contains(validKeys, key) {
			return fmt.Errorf("%s has no key %q; %s", requestType, key, jsonfile.Suggest(key, validKeys))
		}
	}
	return nil
}

func listKeys(payloadType reflect.Type) (keys []string) {
	if payloadType == nil {
		return nil
	}
	for _, field := range reflect.VisibleFields(payloadType) {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if key != "" && key != "-" {
			keys = append(keys, key)
		}
	}
	return keys
}
