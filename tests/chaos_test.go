package tests

import (
	"flag"
	"fmt"
	"testing"
)

var (
	faultCount = flag.Int("faults", 16, "the number of faults that the chaos test injects")
	faultSeed  = flag.Uint64("seed", 1, "the seed that selects those faults")
)

// The test itself is under core/internal, because it holds a Core in its own process to count goroutines.
func TestChaosLosesNothingAndLeaksNothing(t *testing.T) {
	t.Log(runGo(t, "test", "-v", "-tags=chaos", "-count=1", "-timeout=0", "./core/internal/chaos", "-args",
		"-bin", bin, "-godot", godot, fmt.Sprint("-faults=", *faultCount), fmt.Sprint("-seed=", *faultSeed)))
}
