package viewer

import (
	"encoding/json/v2"
	"fmt"
	"slices"
	"testing"

	"github.com/sequa-engine/sequa/render/adapter"
)

func ExamplePlayback() {
	playback := NewPlayback(func(requestType string, _ any) { fmt.Println(requestType) })
	playback.ScrubTo(120)
	playback.Execute(adapter.TogglePause)
	// Output:
	// session/pause
	// session/seek
	// session/resume
}

func TestCommandsBuildOnEachOtherBeforeTheCoreAnswers(t *testing.T) {
	var actual []string
	playback := NewPlayback(func(requestType string, payload any) {
		encoded, _ := json.Marshal(payload)
		actual = append(actual, requestType+" "+string(encoded))
	})
	playback.SetSpeed(4)
	for _, command := range []adapter.Command{
		adapter.Faster, adapter.Faster, adapter.Faster, adapter.StepBack, adapter.TogglePause, adapter.ToggleOverlay,
	} {
		playback.Execute(command)
	}
	expected := []string{
		`session/speed {"speed":4}`, `session/speed {"speed":8}`, `session/speed {"speed":16}`,
		`session/speed {"speed":16}`, "session/pause null", `session/seek {"by":-1}`, "session/resume null",
	}
	if !slices.Equal(actual, expected) {
		t.Errorf("requests = %q, expected %q", actual, expected)
	}
}
