package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/studio"
	"github.com/sequa-engine/sequa/internal/process"
	"github.com/sequa-engine/sequa/internal/testkit"
)

// programResult is the output, duration and peak memory of a run.
type programResult struct {
	output   string
	duration time.Duration
	peakMB   int // of the largest of its processes
}

// parseNumber returns the number that a pattern's group finds in the output.
func (r programResult) parseNumber(pattern string) float64 {
	match := regexp.MustCompile(pattern).FindStringSubmatch(r.output)
	if match == nil {
		log.Fatalf("there is no %s in:\n%s", pattern, r.output)
	}
	return testkit.Must(strconv.ParseFloat(match[1], 64))
}

func measureProgram(program string, args ...string) programResult {
	var output bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Stdout, cmd.Stderr = &output, &output
	startTime := time.Now()
	if err := testkit.Must(process.Start(cmd, process.KillOnParentExit)).Wait(); err != nil {
		log.Fatalf("%s %v: %v\n%s", program, args, err, &output)
	}
	return programResult{output.String(), time.Since(startTime), getPeakMB(cmd.ProcessState)}
}

// studioClient is a Studio connection on which an error is fatal.
type studioClient struct{ client *studio.Client }

func dialStudio(url string) studioClient {
	return studioClient{testkit.Must(studio.Dial(context.Background(), url, "bench"))}
}

func (c studioClient) sendRequest(requestType string, payload any) protocol.Message {
	return testkit.Must(c.client.Request(context.Background(), requestType, payload))
}

// measureRequest returns the duration of a request, without that of encoding its payload.
func (c studioClient) measureRequest(requestType string, payload any) time.Duration {
	encoded := testkit.Must(protocol.Parse(protocol.Encode(requestType, payload))).Payload
	return measureMedianDuration(1, func() { c.sendRequest(requestType, encoded) })
}

// startDisplay gives the programs that follow an X server.
func startDisplay() (stop func()) {
	name, stop := testkit.StartDisplay("1280x720")
	testkit.Check(os.Setenv("DISPLAY", name))
	return stop
}

func computeMedian[T cmp.Ordered](count int, sample func(int) T) T {
	samples := make([]T, count)
	for i := range samples {
		samples[i] = sample(i)
	}
	slices.Sort(samples)
	return samples[count/2]
}

func formatMilliseconds(duration time.Duration) string {
	return fmt.Sprintf("%.2f ms", duration.Seconds()*1000)
}

var coreProgram = filepath.Join("build", "bin", "sequa-core")

func measureCore(args ...string) programResult {
	return measureProgram(coreProgram, args...)
}
