package kernel

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

var isUpdating = flag.Bool("update", false, "write the package fallback")

const fallbackHeader = `// Code generated from package kernel by "go generate". DO NOT EDIT.

//go:build goexperiment.simd && amd64

package fallback
`

// A program with AVX2 kernels needs scalar ones too, for older CPUs. Go compiles a file only once for a program, and
// does not inline the methods of a type parameter, so the package fallback is a copy with the scalar lane types.
func TestFallbackPackageIsCurrent(t *testing.T) {
	packageClause := regexp.MustCompile(`(?ms)\A.*?^package kernel\n`)
	directive := regexp.MustCompile(`\n//go:generate.*\n`)
	expected, actual := map[string]string{}, map[string]string{}
	for _, name := range testkit.Must(filepath.Glob("*.go")) {
		if !strings.HasSuffix(name, "_test.go") && (!strings.HasPrefix(name, "lanes_") || name == "lanes_scalar.go") {
			source := directive.ReplaceAllString(string(testkit.Must(os.ReadFile(name))), "")
			expected[filepath.Join("fallback", name)] = packageClause.ReplaceAllLiteralString(source, fallbackHeader)
		}
	}
	if *isUpdating {
		testkit.Check(os.RemoveAll("fallback"))
		testkit.Check(os.Mkdir("fallback", 0o755))
		for path, source := range expected {
			testkit.Check(os.WriteFile(path, []byte(source), 0o644))
		}
	}
	for _, path := range testkit.Must(filepath.Glob("fallback/*.go")) {
		actual[path] = string(testkit.Must(os.ReadFile(path)))
	}
	if !maps.Equal(actual, expected) {
		t.Error("the package fallback differs from its source, expected a copy; run go generate ./render/software/...")
	}
}
