package output

import (
	"os"
	"slices"
	"testing"
)

func TestEveryPlaceholderNumbersTheFrames(t *testing.T) {
	for path, expected := range map[string]string{
		"f_%d.png": "f_7.png", "%d_left.png": "7_left.png", "%dx.npy": "7x.npy", "%3d.png": "007.png",
		"100%-%05d.png": "100%-00007.png", "%d/plain.png": "%d/plain.png", "50%d.mp4": "50%d.mp4",
	} {
		target, err := Parse(path)
		if actual := target.FormatFramePath(7); err != nil || actual != expected {
			t.Errorf("frame 7 of %s = %s (%v), expected %s", path, actual, err, expected)
		}
	}
}

func TestOnlyTheFilesOfASequenceAreListed(t *testing.T) {
	t.Chdir(t.TempDir())
	expected := []string{"a.(001).png", "a.(1234).png"}
	others := []string{"a.(1).png", "a.(0001).png", "ab(001).png", "a.(001).png.bak", "a.(x).png"}
	for _, name := range slices.Concat(expected, others) {
		if err := os.WriteFile(name, nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	target, _ := Parse("a.(%03d).png")
	actual, err := target.ListFrameFiles()
	if err != nil || !slices.Equal(actual, expected) {
		t.Errorf("files = %q (%v), expected %q", actual, err, expected)
	}
}
