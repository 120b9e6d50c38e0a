package sequatest

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// These match the lines of the compiler's -S listing.
var (
	symbolSyntax      = regexp.MustCompile(`^(\S.*?) S[A-Z]+ .*\bsize=\d+`)
	instructionSyntax = regexp.MustCompile(`^\s+0x\w+ \d+ \((.+:\d+)\)\s+(\S+)\s*(.*)`)
	relocationSyntax  = regexp.MustCompile(`^\s+rel \d+\+\d+ t=\S+ (.+)\+-?\d+$`)
	mathSourceSyntax  = regexp.MustCompile(`(?:^|/src/)math/(?:cmplx/)?\w+\.go:`)
	fusedSyntax       = regexp.MustCompile(`^FN?M(?:ADD|SUB)([SD])$`)
	// These functions are fused on some CPUs, or have assembly versions. An inlined math.Sin calls math.sin or archSin.
	inexactCallSyntax = regexp.MustCompile(`(?:^|[\s$])(math/cmplx\.\w+|math\.(?:arch)?(?i:` +
		`a?(?:sin|cos|tan)h?|s?atan2?|sincos|exp(?:2|m1)?|log(?:2|10|1p)?|pow|cbrt|hypot|erfc?(?:inv)?|l?gamma|` +
		`[jy][01n]))(?:·f)?\(SB\)`)
)

// symbol is a function or a datum of the listing.
type symbol struct {
	references []string
	faults     []string
	position   string // of the latest instruction outside package math: for an inlined call, the call site
}

// symbolGraph holds the symbols of the examined packages, and which of them are used in any case.
type symbolGraph struct {
	symbols map[string]*symbol
	roots   []string
}

// parseAssembly reads a listing. Every symbol of a named package is a root, as is any package's initializer.
func parseAssembly(listing string, isNamed map[string]bool) *symbolGraph {
	graph := &symbolGraph{symbols: map[string]*symbol{}}
	current, isInNamedPackage := &symbol{}, false
	for line := range strings.SplitSeq(listing, "\n") {
		if importPath, isHeading := strings.CutPrefix(line, "# "); isHeading {
			isInNamedPackage = isNamed[importPath]
		} else if !strings.HasPrefix(line, "\t") {
			groups := symbolSyntax.FindStringSubmatch(line)
			if groups == nil {
				continue
			}
			name := groups[1]
			if graph.symbols[name] == nil {
				graph.symbols[name] = &symbol{}
			}
			current = graph.symbols[name]
			if isInNamedPackage || strings.HasSuffix(name, "..inittask") {
				graph.roots = append(graph.roots, name)
			}
		} else {
			current.addLine(line)
		}
	}
	return graph
}

func (s *symbol) addLine(line string) {
	if strings.HasPrefix(line, "\trel ") {
		if groups := relocationSyntax.FindStringSubmatch(line); groups != nil {
			s.references = append(s.references, groups[1])
		}
		return
	}
	groups := instructionSyntax.FindStringSubmatch(line)
	if groups == nil {
		return
	}
	if s.position == "" || !mathSourceSyntax.MatchString(groups[1]) {
		s.position = groups[1]
	}
	position, mnemonic, operands := s.position, groups[2], groups[3]
	if fused := fusedSyntax.FindStringSubmatch(mnemonic); fused != nil {
		advice := "float64(x*y) + z"
		if fused[1] == "S" {
			advice = "float32(x*y) + z, or geom.Mul(x, y) + z"
		}
		s.faults = append(s.faults, fmt.Sprintf("%s: arm64 fuses this multiply and add; write %s", position, advice))
	} else if !strings.Contains(operands, "math") { // spares most lines the slower test
		return
	} else if call := inexactCallSyntax.FindStringSubmatch(operands); call != nil {
		s.faults = append(s.faults, describeInexactCall(position, call[1]))
	}
}

func describeInexactCall(position, symbolName string) string {
	packagePath, name, _ := strings.Cut(symbolName, ".")
	name = strings.TrimPrefix(name, "arch")
	name = strings.ToUpper(name[:1]) + name[1:]
	advice := "compute it with + - * / and math.Sqrt, rounding each product, or use a table"
	switch {
	case packagePath != "math":
	case name == "Sin" || name == "Cos":
		advice = fmt.Sprintf("write float64(geom.%s(x))", name)
	case name == "Sincos" || name == "Tan":
		advice = "use geom.SinCos(x), which returns float32 values"
	case name == "Hypot":
		advice = "write math.Sqrt(float64(x*x) + float64(y*y))"
	}
	return fmt.Sprintf("%s: %s.%s rounds differently from one CPU to another; %s", position, packagePath, name, advice)
}

// listReachableFaults returns the sorted, distinct faults of the symbols that the roots lead to.
func (g *symbolGraph) listReachableFaults() (faults []string) {
	for stack := slices.Clone(g.roots); len(stack) > 0; {
		name := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if reached := g.symbols[name]; reached != nil {
			delete(g.symbols, name)
			faults = append(faults, reached.faults...)
			stack = append(stack, reached.references...)
		}
	}
	slices.Sort(faults)
	return slices.Compact(faults)
}
