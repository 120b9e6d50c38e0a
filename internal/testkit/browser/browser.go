// Package browser drives headless Chromium in tests.
package browser

import (
	"cmp"
	"context"
	"os"
	"os/exec"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/sequa-engine/sequa/internal/testkit"
)

// Open shows a page in a browser of its own.
func Open(t *testing.T, url string, width, height int64) context.Context {
	program, err := exec.LookPath(cmp.Or(os.Getenv("SEQUA_CHROMIUM"), "chromium"))
	if err != nil {
		t.Fatalf("pages are tested in Chromium; install it, or name it in SEQUA_CHROMIUM: %v", err)
	}
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(program), chromedp.UserDataDir(t.TempDir()),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.*"),
		chromedp.WSURLReadTimeout(2 * testkit.DefaultTimeout),
	}
	for _, flag := range []string{
		"headless", "disable-gpu", "disable-quic", "no-first-run", "no-proxy-server", "hide-scrollbars",
		"disable-background-networking", "disable-component-update", "disable-sync",
	} {
		options = append(options, chromedp.Flag(flag, true))
	}
	ctx, cancelTimeout := context.WithTimeout(context.Background(), 6*testkit.DefaultTimeout)
	t.Cleanup(cancelTimeout)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(stopBrowser)
	ctx, _ = chromedp.NewContext(ctx)
	t.Cleanup(func() { _ = chromedp.Cancel(ctx) }) // waits for the exit, so that the profile can be removed
	// An alert would block the load, and so fail here.
	if err := chromedp.Do(ctx, chromedp.EmulateViewport(width, height), chromedp.Navigate(url)); err != nil {
		t.Fatalf("cannot open the page: %v", err)
	}
	return ctx
}

// Evaluate returns the value of some JavaScript, or of its promise.
func Evaluate[T any](ctx context.Context, expression string) T {
	return testkit.Must(chromedp.Run(ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise)))
}
