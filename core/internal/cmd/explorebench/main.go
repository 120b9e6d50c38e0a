// Command explorebench measures explore, shrink and repair beside simple peers. The bench section "explore" runs it.
package main

import (
	"context"
	"flag"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"

	"github.com/sequa-engine/sequa/core/internal/search"
)

// firstSeed selects the generated levels. The search is tuned on seeds below 1000, and measured on others.
var firstSeed = flag.Uint64("seed", 1000, "the seed of the first generated level")

var background = context.Background()

func main() {
	flag.Parse()
	parts := []struct {
		name string
		run  func()
	}{
		{"memory", measureMemory}, // first, since the peak of a process never falls
		{"goal", measureTicksToGoal}, {"speed", measureSpeed}, {"bugs", measureBugs},
		{"shrink", measureShrinking}, {"repair", measureRepairs},
	}
	for _, part := range parts {
		if flag.NArg() == 0 || slices.Contains(flag.Args(), part.name) {
			part.run()
			fmt.Println()
		}
	}
}

func printRow(cells ...any) {
	for _, cell := range cells {
		fmt.Print("| ", cell, " ")
	}
	fmt.Println("|")
}

func printHeading(cells ...any) {
	printRow(cells...)
	fmt.Println("|" + strings.Repeat("---|", len(cells)))
}

func formatTarget(figure, target string, isMet bool) string {
	if !isMet {
		target = "MISSED: " + target
	}
	return fmt.Sprintf("%s (%s)", figure, target)
}

func formatRatio(ratio, target float64) string {
	return formatTarget(fmt.Sprintf("%.1fx", ratio), fmt.Sprint(target, "x"), ratio >= target)
}

func computeGeometricMean(values []float64) float64 {
	sum := 0.0
	for _, value := range values {
		sum += math.Log(value)
	}
	return math.Exp(sum / float64(len(values)))
}

// runOnEveryCore calls work for each index below count.
func runOnEveryCore(count int, work func(index int)) {
	search.RunInParallel(make([]struct{}, runtime.GOMAXPROCS(0)), count, func(_ struct{}, index int) { work(index) })
}
