//go:build !windows

package cli

func waitBeforeConsoleCloses() {}
