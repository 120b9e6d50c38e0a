// Package conformance tests any adapter against the contract. It needs no display.
// `sequa-render --adapter NAME --conformance` runs it.
package conformance

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/sequa-engine/sequa/render/adapter"
)

const unlitOnBlack = `{"unlit": true, "background": [0, 0, 0]}`

// Run passes the outcome of each check to report, with a nil error for one that passed. An adapter.AssetLoader
// gets further checks, of meshes, orthographic cameras and the HUD.
func Run(factory adapter.Factory, report func(check string, err error)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	report("invalid options are refused with a reason", checkInvalidOptions(factory))
	report("it can be destroyed without being started",
		runWithAdapter(factory, func(adapter.Adapter) error { return nil }))
	report("it starts and stops", runWithFixture(factory, func(f *fixture) error {
		checks := commonChecks
		if f.loadsAssets {
			checks = slices.Concat(checks, assetLoaderChecks)
		}
		for _, check := range checks {
			report(check.name, check.run(f))
		}
		return nil
	}))
	report("a second adapter works after the first is gone", runWithFixture(factory, checkDefaultCamera))
}

// Report runs the checks, prints a line for each, and returns an error if any failed.
func Report(out io.Writer, factory adapter.Factory) error {
	failedCount, totalCount := 0, 0
	Run(factory, func(check string, err error) {
		totalCount++
		if err == nil {
			fmt.Fprintf(out, "ok    %s\n", check)
			return
		}
		failedCount++
		fmt.Fprintf(out, "FAIL  %s: %v\n", check, err)
	})
	if failedCount > 0 {
		return fmt.Errorf("%d of %d checks failed", failedCount, totalCount)
	}
	return nil
}

func runWithAdapter(factory adapter.Factory, use func(adapter.Adapter) error) error {
	created, err := factory(unlitOnBlack)
	if err != nil {
		return err
	}
	return errors.Join(use(created), created.Close())
}

func runWithFixture(factory adapter.Factory, use func(*fixture) error) error {
	return runWithAdapter(factory, func(created adapter.Adapter) error {
		declared := created.Capabilities()
		if declared.EngineName == "" || declared.EngineVersion == "" || !declared.Buffers.Has(adapter.Color) {
			return fmt.Errorf("capabilities are %+v, expected an engine name, a version and a color buffer", declared)
		}
		if err := adapter.Start(created, adapter.Config{Width: width, Height: height, Headless: true}); err != nil {
			return err
		}
		return use(newFixture(created))
	})
}

func checkInvalidOptions(factory adapter.Factory) error {
	const options = "not JSON"
	created, err := factory(options)
	if err == nil {
		return errors.Join(fmt.Errorf("the options %q were accepted, expected an error", options), created.Close())
	}
	return nil
}
