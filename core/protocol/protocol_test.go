package protocol_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/input"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func decodeJSON(frame []byte) (protocol.Delta, error) {
	_, delta, err := protocol.ParseText(frame)
	return delta, err
}

func generateDelta(seed uint64) protocol.Delta {
	random := testkit.NewRandom(seed)
	return protocol.Delta{
		WorldVersion: random.Uint64(), Tick: seed, SentAtUs: random.Uint64(), Full: seed%2 == 0,
		Commands: random.GenerateFullBatch(scene.NewState(), 1+random.IntN(80)),
	}
}

func TestBothEncodingsRoundTrip(t *testing.T) {
	for seed := range uint64(100) {
		expected := generateDelta(seed)
		text := expected.AppendJSON(nil, true)
		if actual := testkit.Must(decodeJSON(text)); !reflect.DeepEqual(actual, expected) || !json.Valid(text) {
			t.Fatalf("seed %d: %s decodes to %v, expected %v", seed, text, actual, expected)
		}
		if actual := testkit.Must(protocol.ParseFlat(expected.AppendFlat(nil))); !reflect.DeepEqual(actual, expected) {
			t.Fatalf("seed %d: flat delta = %v, expected %v", seed, actual, expected)
		}
		if unlabeled := expected.AppendJSON(nil, false); bytes.Contains(unlabeled, []byte("label")) {
			t.Fatalf("seed %d: a peer that did not ask gets labels: %s", seed, unlabeled)
		}
	}
}

func TestInputRoundTripsAndTheReleasedPayloadIsPlayerZero(t *testing.T) {
	decode := func(frame []byte) (protocol.PlayerInput, error) {
		return testkit.Must(protocol.Parse(frame)).DecodeInput()
	}
	expected := protocol.PlayerInput{Player: 3, State: input.State{Buttons: 9, MoveY: -4, LookX: 7, Joined: true}}
	frame := protocol.Encode(protocol.TypeInput, protocol.NewInputPayload(expected.Player, expected.State, 1))
	if actual, err := decode(frame); err != nil || actual != expected {
		t.Errorf("%s decodes to %+v with error %v, expected %+v", frame, actual, err, expected)
	}
	const released = `{"type": "session/input", "payload": {"buttons": 1, "moveX": 2, "moveY": 3}}`
	expected = protocol.PlayerInput{State: input.State{Buttons: 1, MoveX: 2, MoveY: 3}}
	if actual, err := decode([]byte(released)); err != nil || actual != expected {
		t.Errorf("input = %+v with error %v, expected %+v", actual, err, expected)
	}
	_, err := decode([]byte(strings.Replace(released, `"buttons"`, `"player": 8, "buttons"`, 1)))
	if err == nil || !strings.Contains(err.Error(), "player: 8") {
		t.Errorf("error = %v, expected one about player 8", err)
	}
}

func TestHexIsWrittenInFullAndReadLeniently(t *testing.T) {
	if text := testkit.Must(protocol.Hex(0xAB).MarshalText()); string(text) != "00000000000000ab" {
		t.Errorf("text = %s, expected 00000000000000ab", text)
	}
	for text, isValid := range map[string]bool{
		"aB": true, "FFFFFFFFFFFFFFFF": true, "": false, "0x1": false, "-1": false, "+1": false,
		"00000000000000001": false,
	} {
		if err := new(protocol.Hex).UnmarshalText([]byte(text)); (err == nil) != isValid {
			t.Errorf("%q gives error %v, expected validity %v", text, err, isValid)
		}
	}
}

func TestVersionsAgreeByMajorOrWhileThatIsZeroByMinor(t *testing.T) {
	for pair, expected := range map[[2]string]bool{
		{"0.2.0", "0.2.9"}: true, {"0.2.0", "0.3.0"}: false, {"0.2.0", "1.2.0"}: false,
		{"1.0.0", "1.4.0"}: true, {"0.2.0", "new"}: false,
	} {
		if actual := protocol.IsCompatible(pair[0], pair[1]); actual != expected {
			t.Errorf("IsCompatible%q = %v, expected %v", pair, actual, expected)
		}
	}
}

func FuzzMessage(f *testing.F) {
	for seed := range uint64(3) {
		delta := generateDelta(seed)
		f.Add(delta.AppendJSON(nil, true))
		f.Add(delta.AppendJSON(nil, false))
		f.Add(delta.AppendFlat(nil))
	}
	f.Add([]byte(`{"type": "render/input", "payload": {"buttons": 1, "moveX": 2, "moveY": 3, "capturedAtUs": "f"}}`))
	f.Fuzz(func(t *testing.T, frame []byte) {
		_, _ = protocol.ParsePixels(frame)
		_, _ = protocol.ParseAssetFrame(frame)
		delta, err := protocol.ParseFlat(frame)
		if message, parseErr := protocol.Parse(frame); parseErr == nil {
			if !json.Valid(frame) {
				t.Fatalf("%q was accepted, and encoding/json refuses it", frame)
			}
			_, _ = message.DecodeInput()
			_ = message.Decode(new(protocol.RenderStart))
			delta, err = message.DecodeDelta()
		}
		if err != nil {
			return
		}
		text := delta.AppendJSON(nil, true)
		again := testkit.Must(decodeJSON(text))
		if actual := again.AppendJSON(nil, true); !bytes.Equal(actual, text) {
			t.Fatalf("after a round trip, delta = %s, expected %s", actual, text)
		}
	})
}

func ExampleEncode() {
	fmt.Printf("%s\n", protocol.Encode(protocol.TypeSessionStep, protocol.Step{Ticks: 60}))
	// Output: {"type":"session/step","payload":{"ticks":60}}
}
