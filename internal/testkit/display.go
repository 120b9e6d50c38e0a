package testkit

import (
	"bufio"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/sequa-engine/sequa/internal/process"
)

// StartDisplay starts an X server with a screen of a size such as 640x480, and returns its name.
func StartDisplay(size string) (name string, stop func()) {
	reader, writer, err := os.Pipe()
	Check(err)
	defer reader.Close()
	cmd := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", size+"x24", "-nolisten", "tcp", "-noreset")
	cmd.Stdout = writer
	server := Must(process.Start(cmd, process.KillOnParentExit))
	Check(writer.Close())
	return ":" + strings.TrimSpace(Must(bufio.NewReader(reader).ReadString('\n'))), func() {
		_ = cmd.Process.Signal(os.Interrupt)
		_ = server.Stop(5 * time.Second)
	}
}
