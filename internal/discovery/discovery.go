// Package discovery lets a user's programs find that user's running Cores,
// through files that other users cannot read.
package discovery

import (
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"
)

func getDirectory() (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "sequa", "cores"), err
}

// Announce makes a Core's URL findable until withdraw is called or the process
// dies. A lock distinguishes a live entry from the stale one of a killed Core.
func Announce(coreURL string) (withdraw func(), err error) {
	directory, err := getDirectory()
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(directory, 0o700); err != nil {
		return nil, err
	}
	file, err := os.CreateTemp(directory, "*.url")
	if err != nil {
		return nil, err
	}
	lock := flock.New(file.Name() + ".lock")
	withdraw = func() {
		removeEntry(file.Name())
		_ = lock.Close()
	}
	// Find skips an empty file, so the lock is held before any reader tests it.
	err = lock.Lock()
	if err == nil {
		_, err = file.WriteString(coreURL)
	}
	err = errors.Join(err, file.Close())
	if err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

func removeEntry(entry string) {
	_ = os.Remove(entry)
	_ = os.Remove(entry + ".lock")
}

func listRunningCores() ([]*url.URL, error) {
	directory, err := getDirectory()
	if err != nil {
		return nil, err
	}
	entries, _ := os.ReadDir(directory) // a missing directory means that no Core is running
	var found []*url.URL
	for _, entry := range entries {
		path := filepath.Join(directory, entry.Name())
		contents, err := os.ReadFile(path)
		if err != nil || len(contents) == 0 {
			continue
		}
		lock := flock.New(path + ".lock")
		isAbandoned, _ := lock.TryRLock()
		if isAbandoned {
			removeEntry(path)
		} else if address, err := url.Parse(string(contents)); err == nil {
			found = append(found, address)
		}
		_ = lock.Close()
	}
	return found, nil
}

// Find returns the URL of the Core that selector names: a URL, the address or
// port of a local Core, or with "" the only one that is running.
func Find(selector string) (string, error) {
	if strings.Contains(selector, "://") {
		return selector, nil
	}
	cores, err := listRunningCores()
	if err != nil {
		return "", err
	}
	var addresses []string
	for _, core := range cores {
		isSelected := selector == core.Host || selector == core.Port() || selector == "localhost:"+core.Port()
		if isSelected || selector == "" && len(cores) == 1 {
			return core.String(), nil
		}
		addresses = append(addresses, core.Host)
	}
	switch {
	case len(cores) == 0:
		return "", errors.New("no Core is running; start one with `sequa-core run`")
	case selector == "":
		return "", fmt.Errorf("%d Cores are running (%s); choose one with --core ADDRESS",
			len(cores), strings.Join(addresses, ", "))
	}
	return "", fmt.Errorf("no Core is running at that address; the running ones are at %s",
		strings.Join(addresses, ", "))
}
