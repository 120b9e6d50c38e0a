package process_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
)

const roleVariable = "PROCESS_TEST_ROLE"

func newRoleCommand(role string, stdout *os.File) *exec.Cmd {
	cmd := exec.Command(testkit.Must(os.Executable()))
	cmd.Env, cmd.Stdout = append(os.Environ(), roleVariable+"="+role), stdout
	return cmd
}

// The test binary is also the child and the grandchild, so that the test runs on every system.
func TestMain(m *testing.M) {
	switch os.Getenv(roleVariable) {
	case "child":
		testkit.Check(newRoleCommand("grandchild", os.Stdout).Run())
	case "grandchild":
		fmt.Println("running")
		time.Sleep(2 * testkit.DefaultTimeout)
	default:
		m.Run()
	}
}

func TestStopEndsAGrandchildThatWasNotStartedByThisPackage(t *testing.T) {
	reader, writer, err := os.Pipe()
	testkit.Check(err)
	defer reader.Close()
	child := testkit.Must(process.Start(newRoleCommand("child", writer), process.KillOnParentExit))
	testkit.Check(writer.Close())
	testkit.Must(bufio.NewReader(reader).ReadString('\n'))
	_ = child.Stop(0)
	closed := make(chan struct{})
	go func() {
		_, _ = io.Copy(io.Discard, reader) // returns once no process holds the pipe
		close(closed)
	}()
	select {
	case <-closed:
	case <-time.After(testkit.DefaultTimeout):
		t.Fatal("the grandchild still holds its stdout, expected it to have been killed")
	}
}
