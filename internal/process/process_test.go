package process_test

import (
	"os/exec"
	"runtime"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func TestAChildOutlivesTheThreadThatStartedItAndStopEndsItsWholeTree(t *testing.T) {
	started := make(chan *process.Process)
	go func() {
		runtime.LockOSThread() // never unlocked, so the thread ends with the goroutine
		started <- testkit.Must(process.Start(exec.Command("sh", "-c", "sleep 60 & wait"), process.KillOnParentExit))
	}()
	child := <-started
	var tree []int
	testkit.WaitUntil(t, "the grandchild runs", func() bool {
		tree = testkit.ListDescendants(child.PID())
		return len(tree) > 0
	})
	select {
	case <-child.Done():
		t.Fatal("the child exited with the thread that started it, expected it to keep running")
	case <-time.After(200 * time.Millisecond):
	}
	if child.Stop(0) == nil {
		t.Error("Stop(0) = nil, expected the kill to be reported")
	}
	testkit.WaitUntil(t, "the grandchild has exited", func() bool { return !testkit.IsAlive(tree[0]) })
}
