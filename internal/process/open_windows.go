package process

import "golang.org/x/sys/windows"

// OpenDirectory shows an absolute path in Explorer.
func OpenDirectory(path string) error {
	directory, err := windows.UTF16PtrFromString(path)
	if err != nil {
		return err
	}
	return windows.ShellExecute(0, windows.StringToUTF16Ptr("explore"), directory, nil, nil, windows.SW_SHOWNORMAL)
}
