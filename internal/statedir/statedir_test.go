package statedir

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestKeepOldVersionCopiesEachVersionAndRemovesExpiredCopies(t *testing.T) {
	t.Setenv("XDG_STATE_HOME", t.TempDir())
	t.Setenv("LOCALAPPDATA", t.TempDir())
	path := filepath.Join(t.TempDir(), "run.sequa")
	keepVersion := func(contents string) string {
		if err := os.WriteFile(path, []byte(contents), 0o600); err != nil {
			t.Fatal(err)
		}
		copyPath, err := KeepOldVersion(path)
		if err != nil {
			t.Fatal(err)
		}
		return copyPath
	}
	expiredPath := keepVersion("expired")
	expiredTime := time.Now().Add(-oldVersionLifetime - time.Hour)
	if err := os.Chtimes(expiredPath, expiredTime, expiredTime); err != nil {
		t.Fatal(err)
	}
	copyPaths := map[string]string{"first": keepVersion("first"), "second": keepVersion("second")}
	for expected, copyPath := range copyPaths {
		actual, err := os.ReadFile(copyPath)
		if string(actual) != expected || filepath.Ext(copyPath) != ".sequa" {
			t.Errorf("%s holds %q (error %v), expected a .sequa file with %q", copyPath, actual, err, expected)
		}
	}
	if _, err := os.Stat(expiredPath); err == nil {
		t.Errorf("%s exists, expected it to be removed", expiredPath)
	}
}
