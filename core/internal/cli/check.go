package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/check"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/worker"
	cliapp "github.com/sequa-engine/sequa/internal/cli"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func (p *program) newCheckCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "verify recordings, and compare their frames with golden images",
		ArgsUsage: "RECORDING|DIRECTORY...",
		Description: p.formatDescription(
			"It plays today's level file, and draws tick 1, each mark, one tick in every N and the last.",
			"check recordings --golden golden --update",
			"check recordings --golden golden --report report --shard 1/4"),
		Flags: slices.Concat([]cli.Flag{
			cliapp.NewFileFlag("golden", "the golden images are in `DIRECTORY`"),
			&cli.BoolFlag{Name: "update", Usage: "write the golden images that are missing or do not match"},
			newReportFlag(),
			&cli.StringFlag{Name: "shard", Value: "1/1", Usage: "do only part `I/N` of the frames"},
			cliapp.NewCountFlag("every", "draw one tick in every `N`",
				"that of the last --update, or "+strconv.Itoa(check.DefaultInterval)),
			cliapp.NewLevelFlag(source.Today),
			newRenderFlag("", "the one whose golden images DIRECTORY has, or software"),
			&cli.BoolFlag{Name: "headless", Hidden: true}, // a check always is
		}, cliapp.NewImageFlags()),
		Action: func(c *cli.Context) error { return runJob(c, p.newCheckJob) },
	}
}

func parseShard(text string) (check.Shard, error) {
	const maxShardCount = 1 << 20
	indexText, countText, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(indexText) // invalid text gives 0, which is refused
	count, _ := strconv.Atoi(countText)
	if index < 1 || index > count || count > maxShardCount {
		return check.Shard{}, exitcode.UsageErrorf("--shard %q is not I/N with I from 1 to N, such as 2/4", text)
	}
	return check.Shard{Index: index, Count: count}, nil
}

func (p *program) newCheckJob(c *cli.Context) (worker.Job, error) {
	launch, err := cliapp.ReadLaunch(c, c.String("render"))
	if err != nil {
		return worker.Job{}, err
	}
	shard, err := parseShard(c.String("shard"))
	if err != nil {
		return worker.Job{}, err
	}
	if c.String("golden") == "" {
		return worker.Job{}, exitcode.UsageErrorf("check needs --golden DIRECTORY")
	}
	return check.NewJob(check.Config{
		Catalog: p.catalog, Paths: c.Args().Slice(), Level: c.String("level"), GoldenRoot: c.String("golden"),
		Launch: launch, Interval: c.Uint64("every"), Shard: shard, Update: c.Bool("update"),
	}), requireRecordingArguments(c)
}
