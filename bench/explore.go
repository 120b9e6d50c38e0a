package main

import (
	"os"
	"os/exec"

	"github.com/sequa-engine/sequa/internal/testkit"
)

// benchExplore runs a program of its own, since its peers need the Core's internal packages.
func benchExplore() {
	command := exec.Command("go", "run", "./core/internal/cmd/explorebench")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	testkit.Check(command.Run())
}
