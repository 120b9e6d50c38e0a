package tests

import (
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/sequatest"
)

const module = "github.com/sequa-engine/sequa/"

// simulationPackages are those that a tick runs through.
var simulationPackages = []string{
	"core/geom", "core/input", "core/asset", "core/scene", "core/collision", "core/level", "core/sim", "core/stage",
	"core/internal/swarm", "core/internal/statecodec", "core/internal/gltf", "core/internal/scripting",
	"core/camera", "core/physics", "examples/sumo/rules", "examples/arena/rules",
}

// importRule forbids some imports. A pattern is a path within the module, or a full path outside it.
// One that ends in "/..." includes the packages below it. Every pattern must match a package.
type importRule struct {
	packages, except, forbidden, allowed []string
	isTransitive                         bool
	reason                               string
}

var (
	modulePackages = []string{"internal/...", "core/...", "render/...", "debug_gl/...", "godot_ext/...", "examples/..."}
	gamePackages   = []string{"core/sim", "core/level", "core/stage"}
	runPackages    = []string{"core/internal/session", "core/internal/replay", "core/internal/recording"}
)

var importRules = []importRule{
	{
		packages: []string{"internal/..."}, except: []string{"internal/testkit/..."},
		forbidden: modulePackages, allowed: []string{"internal/..."},
		reason: "every layer uses internal/, so it knows nothing of them",
	},
	{
		packages: []string{"core/..."}, except: []string{"core/internal/cmd/..."}, isTransitive: true,
		forbidden: []string{"render/...", "debug_gl/...", "godot_ext/...", "C"},
		reason:    "a game builds with no C compiler, and runs with no display",
	},
	{
		packages: []string{"render/..."}, except: []string{"render/cmd/..."},
		forbidden: []string{"debug_gl/...", "godot_ext/..."},
		reason:    "adapters are built on render/, and only the program lists them",
	},
	{
		packages: []string{"core/geom", "core/input"}, isTransitive: true,
		forbidden: modulePackages, allowed: []string{"core/geom"},
		reason: "both ends of the wire use them, so they are leaves",
	},
	{
		packages: []string{"core/collision"}, isTransitive: true,
		forbidden: modulePackages, allowed: []string{"core/geom"},
		reason: "renderers pick with it, so it knows no scene or game",
	},
	{
		packages:  simulationPackages,
		forbidden: []string{"time", "os/...", "net/...", "syscall"}, allowed: []string{"net/url"},
		reason: "the same entries must always give the same ticks",
	},
	{
		packages: []string{"core/level", "core/sim"}, isTransitive: true,
		forbidden: []string{"core/stage"},
		reason:    "the built-in game is one game among others, and decodes its own behaviors",
	},
	{
		packages: []string{"core/protocol/...", "core/presence/..."}, isTransitive: true,
		forbidden: slices.Concat(gamePackages, runPackages),
		reason:    "both ends of the wire share them",
	},
	{
		packages: []string{"core/presence/..."}, isTransitive: true,
		forbidden: modulePackages, allowed: []string{"core/geom", "core/presence/..."},
		reason: "cursors must not affect a run, so they cannot reach one",
	},
	{
		packages: slices.Concat(gamePackages, runPackages, []string{"core/internal/golden"}), isTransitive: true,
		forbidden: []string{"core/presence/..."},
		reason:    "cursors must not affect a run or its images",
	},
	{
		packages: []string{"render/...", "debug_gl/...", "godot_ext/..."}, isTransitive: true,
		except:    []string{"render/cmd/...", "render/internal/cli"},
		forbidden: slices.Concat(gamePackages, runPackages),
		reason:    "adapters and the Godot extension show a copy of the scene, and never simulate or record",
	},
	{
		packages: []string{"render/drawlist", "render/text"}, isTransitive: true,
		forbidden: []string{"C"},
		reason:    "every adapter shares them, with or without cgo",
	},
	{
		packages:  modulePackages,
		except:    []string{"internal/cli", "core/internal/cli", "render/internal/cli", "examples/..."},
		forbidden: []string{"github.com/urfave/cli/v2"},
		reason:    "a Core is assembled from options, with no command line",
	},
	{
		packages: []string{"examples/..."}, except: []string{"examples/orapa/bench"},
		forbidden: []string{"internal/..."},
		reason:    "an example shows what a user's own module can do",
	},
	{
		packages: modulePackages, except: []string{"examples/..."},
		forbidden: []string{"examples/..."},
		reason:    "an example can be copied or deleted",
	},
}

func runGo(t *testing.T, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir = root
	output, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("go %v: %v\n%s", args, err, output)
	}
	return string(output)
}

// importGraph maps each package to its imports. Those of the standard library are not followed.
type importGraph map[string][]string

func loadImportGraph(t *testing.T) importGraph {
	graph := importGraph{"C": nil}
	format := `{{.ImportPath}} {{if not .Standard}}{{join .Imports " "}}{{end}}`
	for line := range strings.Lines(runGo(t, "list", "-deps", "-f", format, "./...")) {
		paths := strings.Fields(strings.ReplaceAll(line, module, ""))
		isStandardInternal := strings.HasPrefix(line, "internal/")
		if !isStandardInternal {
			graph[paths[0]] = paths[1:]
		}
	}
	return graph
}

func matchesAny(patterns []string, path string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		prefix, isTree := strings.CutSuffix(pattern, "/...")
		return path == prefix || isTree && strings.HasPrefix(path, prefix+"/")
	})
}

// findViolation returns a chain of imports from path that breaks the rule, or nil.
func (g importGraph) findViolation(rule importRule, path string, visited map[string]bool) []string {
	for _, imported := range g[path] {
		if matchesAny(rule.forbidden, imported) && !matchesAny(rule.allowed, imported) {
			return []string{path, imported}
		}
		if rule.isTransitive && !visited[imported] {
			visited[imported] = true
			if chain := g.findViolation(rule, imported, visited); chain != nil {
				return append([]string{path}, chain...)
			}
		}
	}
	return nil
}

func TestImportsFollowTheLayers(t *testing.T) {
	t.Parallel()
	graph := loadImportGraph(t)
	paths := slices.Sorted(maps.Keys(graph))
	for _, rule := range importRules {
		for _, pattern := range slices.Concat(rule.packages, rule.except, rule.forbidden, rule.allowed) {
			if !slices.ContainsFunc(paths, func(path string) bool { return matchesAny([]string{pattern}, path) }) {
				t.Errorf("%s matches no package; update the rule %q", pattern, rule.reason)
			}
		}
		for _, path := range paths {
			if !matchesAny(rule.packages, path) || matchesAny(rule.except, path) {
				continue
			}
			if chain := graph.findViolation(rule, path, map[string]bool{}); chain != nil {
				t.Errorf("%s is forbidden: %s", strings.Join(chain, " imports "), rule.reason)
			}
		}
	}
}

func TestNoPublicSignatureShowsAnInternalType(t *testing.T) {
	t.Parallel()
	graph, checkedCount := loadImportGraph(t), 0
	for path, imports := range graph {
		if !matchesAny([]string{"core/...", "render/..."}, path) ||
			regexp.MustCompile(`/(internal|cmd)/`).MatchString(path) {
			continue
		}
		checkedCount++
		var names []string
		for _, imported := range imports {
			if strings.Contains("/"+imported, "/internal/") {
				names = append(names, imported[strings.LastIndex(imported, "/")+1:])
			}
		}
		if len(names) == 0 {
			continue
		}
		internalType := regexp.MustCompile(
			`(?m)^(func|type|var|\t)[^/=\n]*\b(` + strings.Join(names, "|") + `)\.[A-Z].*`)
		for _, declaration := range internalType.FindAllString(runGo(t, "doc", "-all", "./"+path), -1) {
			t.Errorf("%s exposes an internal type: %s", path, declaration)
		}
	}
	if checkedCount < 10 {
		t.Errorf("public package count = %d, expected at least 10", checkedCount)
	}
}

func TestNoArithmeticInTheSimulationIsFusedOnArm64(t *testing.T) {
	t.Parallel()
	var packages []string
	for _, name := range simulationPackages {
		packages = append(packages, module+name)
	}
	sequatest.Portable(t, packages...)
}
