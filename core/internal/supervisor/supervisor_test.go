package supervisor

import (
	"context"
	"io"
	"log"
	"os"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/sequa-engine/sequa/core/internal/server"
	"github.com/sequa-engine/sequa/core/internal/session"
	"github.com/sequa-engine/sequa/core/level"
	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/wire"
	"github.com/sequa-engine/sequa/core/sim"
	"github.com/sequa-engine/sequa/core/stage"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// The test binary is also the renderer, and performs the steps in its adapter's name.
func TestMain(m *testing.M) {
	if len(os.Args) > 4 && os.Args[1] == "--core" {
		runFakeRenderer(os.Args[2], os.Args[4])
	}
	testkit.Check(os.Setenv("SEQUA_RENDER", os.Args[0]))
	goleak.VerifyTestMain(m)
}

func runFakeRenderer(url, behavior string) {
	hello := protocol.Hello{ProtocolVersion: protocol.RenderVersion, Client: protocol.ClientRender}
	socket, _, err := wire.Dial(context.Background(), url, hello)
	testkit.Check(err)
	for step := range strings.SplitSeq(behavior, "-") {
		switch step {
		case "ready":
			ready := protocol.Ready{Capabilities: &protocol.Capabilities{}, Width: 1, Height: 1}
			_ = socket.WriteMessage(1, protocol.Encode(protocol.TypeReady, ready))
			_, _, _ = socket.ReadMessage()
		case "fails":
			_ = socket.WriteMessage(1, protocol.Encode(protocol.TypeFailed, protocol.Errorf("test", "no engine")))
		case "closes":
			_ = socket.WriteMessage(1, protocol.Encode(protocol.TypeClosed, nil))
		case "disconnects":
			_ = socket.Close()
		case "hangs":
			time.Sleep(time.Minute)
		}
	}
	os.Exit(1)
}

func startSupervisor(t *testing.T, policy Policy) *Supervisor {
	t.Parallel()
	setup := sim.Setup{Game: &stage.Game{}, Level: level.Empty()}
	testSession := testkit.Must(session.New(session.Config{Setup: setup}))
	coreServer := testkit.Must(server.Listen("127.0.0.1:0", server.Config{Session: testSession}))
	s := New(coreServer, policy, log.New(io.Discard, "", 0))
	coreServer.Serve(s)
	t.Cleanup(func() {
		_ = s.Close()
		coreServer.Close()
	})
	return s
}

func TestWhichEndingsAreFollowedByARestart(t *testing.T) {
	for behavior, expected := range map[string]struct {
		restarts int
		cause    string
	}{
		"fails":                   {0, "no engine"},
		"ready-closes":            {0, ""},
		"ready-fails":             {3, "no engine"},
		"ready-crashes":           {3, "crashed"},
		"crashes":                 {3, "crashed"},
		"ready-disconnects-hangs": {3, "crashed"},
		"ready-hangs":             {3, "silent"},
		"hangs":                   {3, "not ready"},
	} {
		t.Run(behavior, func(t *testing.T) {
			policy := DefaultPolicy()
			policy.RestartDelay = time.Millisecond
			switch expected.cause {
			case "silent":
				policy.SilenceTimeout = 100 * time.Millisecond
			case "not ready":
				policy.ReadyTimeout = 100 * time.Millisecond
			}
			s := startSupervisor(t, policy)
			_ = s.Launch(t.Context(), adapters.Launch{Adapter: behavior})
			testkit.WaitUntil(t, "it is stopped", func() bool { return s.State().State == protocol.StateStopped })
			state := s.State()
			if state.Restarts != expected.restarts || !strings.Contains(state.Error, expected.cause) ||
				(state.Error == "") != (expected.cause == "") {
				t.Fatalf("state = %+v, expected %+v", state, expected)
			}
		})
	}
}

func TestARendererThatIgnoresStopIsKilled(t *testing.T) {
	policy := DefaultPolicy()
	policy.StopGracePeriod = 50 * time.Millisecond
	s := startSupervisor(t, policy)
	testkit.Check(s.Launch(t.Context(), adapters.Launch{Adapter: "ready-hangs"}))
	pid := s.State().PID
	state := s.Stop()
	if state.State != protocol.StateStopped || pid == 0 || testkit.IsAlive(pid) {
		t.Fatalf("state = %+v, expected it to be stopped and process %d to have exited", state, pid)
	}
}

func TestAtMostThreeRestartsComeInAnyMinuteEachASecondAfterItsCrash(t *testing.T) {
	var restarts restartHistory
	for _, c := range []struct {
		second        int64
		shouldRestart bool
	}{{0, true}, {30, true}, {50, true}, {60, true}, {89, false}, {90, true}} {
		next, shouldRestart := restarts.scheduleRestart(DefaultPolicy(), time.Unix(c.second, 0))
		if shouldRestart != c.shouldRestart || shouldRestart && next.Unix() != c.second+1 {
			t.Fatalf("after a crash at %d s, restart = %v at %d s, expected %v one second later",
				c.second, shouldRestart, next.Unix(), c.shouldRestart)
		}
	}
}
