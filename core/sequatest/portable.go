package sequatest

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// enginePrefix starts the import paths of SEQUA's packages, which are tested already and import much that no tick runs.
const enginePrefix = "github.com/sequa-engine/sequa/"

// Portable builds packages for arm64, and fails naming each source line whose result differs from one CPU to another:
// a fused multiply-add, or a call of a function such as math.Sin. Packages are named as for go build. The functions
// that they use from other packages are examined too, except those of the standard library and of SEQUA.
func Portable(t testing.TB, packages ...string) {
	t.Helper()
	named, imported := listPackages(t, packages)
	arguments := []string{"build", "-o", os.DevNull}
	isNamed := map[string]bool{}
	for _, examined := range named {
		isNamed[examined.ImportPath] = true
	}
	for _, examined := range append(named, imported...) {
		arguments = append(arguments, "-gcflags="+examined.ImportPath+"=-S")
		_, _ = os.ReadDir(examined.Dir) // go test caches a pass until a file that the test itself opened changes
	}
	_, assembly := runGoForArm64(t, append(arguments, packages...))
	if !strings.Contains(assembly, " STEXT") {
		t.Fatalf("there is no code to examine in %q\n%s", packages, assembly)
	}
	for _, fault := range parseAssembly(assembly, isNamed).listReachableFaults() {
		t.Error(fault)
	}
}

type goPackage struct {
	ImportPath, Dir   string
	Standard, DepOnly bool
	Imports           []string
}

func isEnginePackage(importPath string) bool {
	path, isInModule := strings.CutPrefix(importPath, enginePrefix)
	return isInModule && !strings.HasPrefix(path, "examples/")
}

// listPackages returns the packages that patterns name, and those that they import at any depth.
func listPackages(t testing.TB, patterns []string) (named, imported []goPackage) {
	t.Helper()
	listing, _ := runGoForArm64(t,
		append([]string{"list", "-e", "-deps", "-json=ImportPath,Dir,Standard,DepOnly,Imports"}, patterns...))
	unvisited := map[string]goPackage{}
	for decoder := jsontext.NewDecoder(strings.NewReader(listing)); decoder.PeekKind() == '{'; {
		var listed goPackage
		if err := json.UnmarshalDecode(decoder, &listed); err != nil {
			t.Fatalf("cannot read the output of go list %q: %v", patterns, err)
		}
		if !listed.DepOnly {
			named = append(named, listed)
		} else if !listed.Standard && !isEnginePackage(listed.ImportPath) {
			unvisited[listed.ImportPath] = listed
		}
	}
	queue := append([]goPackage(nil), named...)
	for index := 0; index < len(queue); index++ {
		if isEnginePackage(queue[index].ImportPath) {
			continue
		}
		for _, importPath := range queue[index].Imports {
			if dependency, isUnvisited := unvisited[importPath]; isUnvisited {
				delete(unvisited, importPath)
				queue = append(queue, dependency)
			}
		}
	}
	return named, queue[len(named):]
}

func runGoForArm64(t testing.TB, arguments []string) (standardOutput, standardError string) {
	t.Helper()
	var output, diagnostics strings.Builder
	command := exec.CommandContext(t.Context(), "go", arguments...)
	command.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	command.Stdout, command.Stderr = &output, &diagnostics
	if err := command.Run(); err != nil {
		t.Fatalf("go %s: %v\n%s%.20000s", strings.Join(arguments, " "), err, &output, &diagnostics)
	}
	return output.String(), diagnostics.String()
}
