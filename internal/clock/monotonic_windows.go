package clock

import (
	"sync"
	"unsafe"

	"golang.org/x/sys/windows"
)

var (
	kernel          = windows.NewLazySystemDLL("kernel32.dll")
	counter         = kernel.NewProc("QueryPerformanceCounter")
	countsPerSecond = sync.OnceValue(func() uint64 {
		return queryCounter(kernel.NewProc("QueryPerformanceFrequency"))
	})
)

func queryCounter(function *windows.LazyProc) (value uint64) {
	_, _, _ = function.Call(uintptr(unsafe.Pointer(&value))) // documented never to fail since Windows XP
	return value
}

// NowUs returns the performance counter in microseconds.
// Unlike Go's own clock, it has the same origin in every process.
func NowUs() uint64 {
	counts, perSecond := queryCounter(counter), countsPerSecond()
	return counts/perSecond*1e6 + counts%perSecond*1e6/perSecond
}
