package godot

import (
	"os"
	"syscall"
)

var errUnsupportedPlatform error

func createSocketPair() (parent, child *os.File, err error) {
	descriptors, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, nil, err
	}
	return os.NewFile(uintptr(descriptors[0]), "godot"), os.NewFile(uintptr(descriptors[1]), "adapter"), nil
}
