package main

import (
	"testing"

	"github.com/sequa-engine/sequa/core/sequatest"
	"github.com/sequa-engine/sequa/examples/arena/rules"
)

func TestRecordings(t *testing.T) {
	sequatest.Replay(t, &rules.Game{}, []string{"recordings"}, content...)
}

func TestPortable(t *testing.T) { sequatest.Portable(t, "./rules") }
