//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"runtime"

	debuggl "github.com/sequa-engine/sequa/debug_gl"
	godot "github.com/sequa-engine/sequa/godot_ext/adapter"
	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/software"
)

// Window systems require their calls on the main thread, and GL requires a single thread.
func init() { runtime.LockOSThread() }

func listBuiltInAdapters() map[string]adapter.Factory {
	executable, _ := os.Executable() // without it, the godot adapter says that it cannot find its addon
	return map[string]adapter.Factory{
		adapters.Debug:    debuggl.New,
		adapters.Godot:    godot.Factory(filepath.Dir(executable)),
		adapters.Software: software.New,
	}
}

func listGamepads() ([]string, error) { return debuggl.ListGamepads() }
