package cli

import (
	"math"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/replay"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/runtime"
	"github.com/sequa-engine/sequa/core/sim"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func newRangeFlags() []cli.Flag {
	return []cli.Flag{
		cliapp.NewCountFlag("ticks", "capture `N` frames", "to the source's end"),
		cliapp.NewCountFlag("from", "start with `TICK`", "1"),
		cliapp.NewCountFlag("mark", "capture the seconds around a recording's mark number `N`", "none"),
		&cli.Float64Flag{Name: "before", Value: 5, Usage: "start that many `SECONDS` before the mark"},
		&cli.Float64Flag{Name: "after", Value: 2, Usage: "end that many `SECONDS` after the mark"},
	}
}

// readTickRange returns the first and last tick that newRangeFlags select.
func (p *program) readTickRange(c *cli.Context, plan *runtime.Plan) (first, last uint64, err error) {
	for _, name := range []string{"mark", "before", "after"} {
		if c.IsSet(name) && plan.Replay == nil {
			return 0, 0, exitcode.UsageErrorf("--%s is only for a recording", name)
		}
	}
	if c.IsSet("mark") {
		return readMarkRange(c, plan.Replay)
	}
	if c.IsSet("before") || c.IsSet("after") {
		return 0, 0, exitcode.UsageErrorf("--before and --after need --mark N")
	}
	first, end := max(c.Uint64("from"), 1), plan.FindSourceEnd()
	if plan.Replay != nil {
		if !c.IsSet("from") { // a continuation file starts after its snapshot
			first = plan.Replay.Recording.FirstTick + 1
		}
		span := plan.Replay.SpanAt(first)
		if c.IsSet("from") && first < span.First {
			return 0, 0, exitcode.UsageErrorf("the scene of tick %d was not kept; the next that was is tick %d's",
				first, span.First)
		}
		if span.Last < end && !c.IsSet("from") {
			p.log.Print("capturing the first range of ticks that was kept; --mark N captures another")
		}
		first, end = max(first, span.First), span.Last
	}
	last = first + c.Uint64("ticks") - 1
	switch {
	case c.IsSet("ticks") && plan.Replay != nil && last > end:
		return 0, 0, exitcode.UsageErrorf("--ticks %d goes on to tick %d, and the recording ends at %d",
			c.Uint64("ticks"), last, end)
	case c.IsSet("ticks"):
		return first, last, nil
	case end == 0 && plan.Replay == nil:
		return 0, 0, exitcode.UsageErrorf("this source has no end, so capture needs --ticks N")
	case first > end:
		return 0, 0, exitcode.UsageErrorf("--from %d is past the source's end, tick %d", first, end)
	}
	return first, end, nil
}

func readMarkRange(c *cli.Context, player *replay.Player) (first, last uint64, err error) {
	marks, markNumber := player.Recording.Marks, c.Uint64("mark")
	before, after := c.Float64("before"), c.Float64("after")
	switch {
	case c.IsSet("from") || c.IsSet("ticks"):
		return 0, 0, exitcode.UsageErrorf("--mark cannot go with --from or --ticks; use --before and --after")
	case markNumber > uint64(len(marks)):
		return 0, 0, exitcode.UsageErrorf("--mark %d: the recording has %s", markNumber,
			report.FormatCount(len(marks), "mark"))
	case !(before >= 0 && after >= 0):
		return 0, 0, exitcode.UsageErrorf("--before and --after are seconds, from 0 up, not %v and %v", before, after)
	}
	mark := marks[markNumber-1]
	span := player.SpanAt(mark)
	offsetMark := func(seconds float64) uint64 {
		tick := float64(mark) + math.Round(seconds*sim.TicksPerSecond)
		return uint64(min(max(tick, float64(span.First), 1), float64(span.Last)))
	}
	return offsetMark(-before), offsetMark(after), nil
}
