//go:build !cgo

package main

import (
	"errors"

	"github.com/sequa-engine/sequa/internal/adapters"
	"github.com/sequa-engine/sequa/render/adapter"
	"github.com/sequa-engine/sequa/render/software"
)

func listBuiltInAdapters() map[string]adapter.Factory {
	return map[string]adapter.Factory{adapters.Software: software.New}
}

func listGamepads() ([]string, error) {
	return nil, errors.New("this sequa-render was built without cgo")
}
