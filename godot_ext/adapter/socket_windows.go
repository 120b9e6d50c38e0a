package godot

import (
	"errors"
	"os"
)

var errUnsupportedPlatform = errors.New("the godot adapter runs only on Linux; " +
	"on Windows, put the addon's SequaView in a Godot project")

func createSocketPair() (parent, child *os.File, err error) { return nil, nil, errUnsupportedPlatform }
