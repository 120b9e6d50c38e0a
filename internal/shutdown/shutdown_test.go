package shutdown

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestAnExtensionDelaysTheTimeoutUpToALimit(t *testing.T) {
	for extension, expected := range map[time.Duration]time.Duration{
		0: timeout, 10*time.Second + 1: 10*time.Second + timeout, time.Hour: extendedTimeout,
	} {
		synctest.Test(t, func(t *testing.T) {
			time.AfterFunc(extension, ExtendTimeout())
			if actual := WaitForTimeout(); actual != expected {
				t.Errorf("with an extension of %v, timeout = %v, expected %v", extension, actual, expected)
			}
			time.Sleep(2 * time.Hour) // releases the extension
		})
	}
}
