// Package build identifies the version and the executable.
package build

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/zeebo/xxh3"
)

// Version is the version of the programs.
const Version = "0.1.0"

// ID identifies this executable, including its game, by a hash of its contents. If the file
// cannot be read, the ID is random.
var ID = sync.OnceValue(func() string {
	file, err := os.Open(getExecutablePath())
	if err != nil {
		return rand.Text()
	}
	defer file.Close()
	hash := xxh3.New()
	if _, err := io.Copy(hash, file); err != nil {
		return rand.Text()
	}
	return fmt.Sprintf("%016x", hash.Sum64())
})
