package report

import (
	"net/url"
	"path/filepath"
	"slices"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/browser"
)

func TestThePageInABrowser(t *testing.T) {
	suites := newMixedSuites()
	address := url.URL{Scheme: "file", Path: filepath.Join(writeReport(t, suites...), "index.html")}
	ctx := browser.Open(t, address.String(), 1200, 900)
	readTexts := func(selector string) []string {
		return browser.Evaluate[[]string](ctx, `[...document.querySelectorAll("`+selector+`")].map(e => e.innerText)`)
	}

	t.Run("puts a summary and the failures first", func(t *testing.T) {
		expected := []string{"2 of 3 recordings failed", "Failed " + markup, "Failed broken", "Passed fine"}
		if actual := readTexts("h1, h2"); !slices.Equal(actual, expected) {
			t.Errorf("headings = %q, expected %q", actual, expected)
		}
	})
	t.Run("shows names as text", func(t *testing.T) {
		if actual := readTexts("li strong"); !slices.Equal(actual, []string{markup}) {
			t.Errorf("object names = %q, expected %q", actual, markup)
		}
		if elements := readTexts("main script, [onerror]"); len(elements) > 0 {
			t.Errorf("names became %d elements, expected 0", len(elements))
		}
	})
	t.Run("holds images that decode", func(t *testing.T) {
		widths := browser.Evaluate[[]int](ctx, `Promise.all([...document.images].map(
			image => image.decode().then(() => image.src.startsWith("data:") ? image.naturalWidth : 0)))`)
		if expected := slices.Repeat([]int{320}, 5); !slices.Equal(widths, expected) {
			t.Errorf("image widths = %v, expected %v", widths, expected)
		}
	})
	t.Run("wipes from expected to actual", func(t *testing.T) {
		sources := browser.Evaluate[[]string](ctx, `[".under", ".over"].map(s => document.querySelector(s).src)`)
		images := suites[1].Frames[1].Images
		for index, png := range [][]byte{images.Expected, images.Actual} {
			if expected := string(encodeDataURL(png)); sources[index] != expected {
				t.Errorf("source of layer %d = %q, expected %q", index, sources[index], expected)
			}
		}
		center := browser.Evaluate[[]float64](ctx, `{
			const slider = document.querySelector("input");
			slider.focus();
			const box = slider.getBoundingClientRect();
			[box.x + box.width / 2, box.y + box.height / 2]
		}`)
		for _, step := range []struct {
			input           chromedp.Action[chromedp.Void]
			expectedPercent string
		}{
			{chromedp.KeyEvent(kb.ArrowRight), "51%"},
			{chromedp.KeyEvent(kb.End), "100%"},
			{chromedp.MouseClickXY(center[0], center[1]), "50%"},
		} {
			testkit.Check(chromedp.Do(ctx, step.input))
			clip := browser.Evaluate[string](ctx, `getComputedStyle(document.querySelector(".over")).clipPath`)
			if expected := "inset(0px 0px 0px " + step.expectedPercent + ")"; clip != expected {
				t.Errorf("clip path = %s, expected %s", clip, expected)
			}
		}
	})
	t.Run("fits a phone", func(t *testing.T) {
		testkit.Check(chromedp.Do(ctx, chromedp.EmulateViewport(320, 640)))
		if width := browser.Evaluate[int](ctx, `document.documentElement.scrollWidth`); width > 320 {
			t.Errorf("page width = %d, expected at most 320", width)
		}
	})
}
