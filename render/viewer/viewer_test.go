package viewer

import (
	"slices"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestANoticeIsShownForFourSeconds(t *testing.T) {
	start := time.Unix(0, 0)
	viewer := New(Config{}, start.Add(-time.Minute))
	transport := protocol.Transport{State: protocol.StateRunning, Speed: 1, Notice: "mark 1", Notices: 1}
	message := testkit.Must(protocol.Parse(protocol.Encode(protocol.TypeTransport, transport)))
	viewer.HandleMessage(message, start)
	viewer.HandleMessage(message, start.Add(3*time.Second)) // a repeat does not extend it
	for elapsed, expected := range map[time.Duration]bool{0: true, 3999 * time.Millisecond: true,
		4 * time.Second: false} {
		lines := viewer.buildLines(0, start.Add(elapsed))
		if actual := slices.Contains(lines, Line{Text: "mark 1", Style: StyleNotice}); actual != expected {
			t.Errorf("after %v, notice shown = %v, expected %v", elapsed, actual, expected)
		}
	}
}
