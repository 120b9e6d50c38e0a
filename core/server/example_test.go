package server_test

import (
	"fmt"
	"net/http/httptest"
	"strings"
	"sync"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/server"
)

func ExampleGallery() {
	gallery := server.NewGallery()
	httpServer := httptest.NewServer(gallery)
	defer httpServer.Close()
	defer gallery.Close()

	var lock sync.Mutex
	view := gallery.Open(&lock, func(*scene.Sketch) { /* describe this player's scene */ })
	defer view.Close()

	// Pass this URL to sequa-render --watch --core.
	url := view.URL(strings.Replace(httpServer.URL, "http", "ws", 1))
	fmt.Println(strings.Contains(url, "?token="))

	lock.Lock()
	view.Redraw() // after each change to what the function describes
	lock.Unlock()
	// Output: true
}
