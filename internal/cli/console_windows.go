package cli

import (
	"fmt"
	"os"

	"github.com/sequa-engine/sequa/internal/process"
)

// waitBeforeConsoleCloses keeps an error readable in a console that closes with this process.
func waitBeforeConsoleCloses() {
	if process.OwnsConsole() {
		fmt.Fprint(os.Stderr, "Press Enter to close this window.")
		_, _ = fmt.Scanln()
	}
}
