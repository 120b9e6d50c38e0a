package input

import "fmt"

// FormatTime returns a tick's time as minutes, seconds and tenths.
func FormatTime(tick uint64) string {
	tenths := tick * 10 / TicksPerSecond
	return fmt.Sprintf("%d:%02d.%d", tenths/600, tenths/10%60, tenths%10)
}
