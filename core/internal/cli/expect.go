package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/sequa-engine/sequa/core/internal/expectation"
	"github.com/sequa-engine/sequa/core/internal/report"
	"github.com/sequa-engine/sequa/core/internal/source"
	"github.com/sequa-engine/sequa/core/internal/verify"
	"github.com/sequa-engine/sequa/core/internal/watchdog"
	"github.com/sequa-engine/sequa/internal/atomicfile"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

const expectDescription = `verify and check fail when an expectation does, and no update changes one. An expression is

   [never] CONDITION {then CONDITION} [COUNT] [after TICK|CONDITION] [before TICK|CONDITION] [by TICK]

A CONDITION is EVENT[:OBJECT], where OBJECT may have the wildcards * and ?, or a test such as score >= 500.
A COUNT is "exactly N times", "at least N times" or "at most N times".`

func (p *program) newExpectCommand() *cli.Command {
	return &cli.Command{
		Name:      "expect",
		Usage:     "add to recordings what must happen in them, or must not",
		ArgsUsage: `RECORDING|DIRECTORY ["EXPRESSION"...]`,
		Description: p.formatDescription(expectDescription,
			`expect run.sequa "goal by 900" "pickup:coin-* at least 3 times"`, `expect recordings "never died"`,
			`expect run.sequa --remove "never died"`, `expect recordings --rename coin-1 gem`),
		Flags: []cli.Flag{
			&cli.BoolFlag{Name: "remove", Usage: "remove these expectations"},
			&cli.BoolFlag{Name: "rename", Usage: "rename an object in the expectations; give OLD and NEW names"},
		},
		Action: p.editExpectations,
	}
}

// plannedEdit is a validated change to one recording, and the text that reports its result.
type plannedEdit struct {
	path       string
	edit       verify.Edit
	isChange   bool
	existing   []expectation.Expectation
	statusText string
}

func checkExpectArguments(c *cli.Context) error {
	isKeyword := func(word string) bool {
		return slices.Contains([]string{"by", "never", "then", "after", "before", "times"}, strings.ToLower(word))
	}
	switch arguments := c.Args().Tail(); {
	case c.NArg() == 0:
		return exitcode.UsageErrorf(`expect needs a recording or a directory, such as: expect run.sequa "goal by 900"`)
	case c.Bool("remove") && c.Bool("rename"):
		return exitcode.UsageErrorf("--remove cannot go with --rename")
	case c.Bool("rename") && (len(arguments) != 2 || slices.Contains(arguments, "")):
		return exitcode.UsageErrorf("--rename needs an object's old and new names, not %q", arguments)
	case !c.Bool("rename") && len(arguments) > 1 && slices.ContainsFunc(arguments, isKeyword):
		return exitcode.UsageErrorf("put each expectation in quotes, as in %q", strings.Join(arguments, " "))
	default:
		return nil
	}
}

// editExpectations validates the edit of every recording before it writes any.
func (p *program) editExpectations(c *cli.Context) error {
	if err := checkExpectArguments(c); err != nil {
		return err
	}
	paths, err := source.ListRecordings([]string{c.Args().First()})
	if err != nil {
		return err
	}
	plans := make([]*plannedEdit, len(paths))
	for index, path := range paths {
		plans[index] = &plannedEdit{path: path}
		err := watchdog.Run(c.Context, path, func() error { return p.planEdit(c, plans[index]) })
		if err != nil {
			return err
		}
	}
	if err := requireEditTargets(c, plans); err != nil {
		return err
	}
	if err := requireWritableTargets(plans); err != nil {
		return err
	}
	for _, plan := range plans {
		if plan.isChange {
			if err := verify.ApplyEdit(plan.path, plan.edit); err != nil {
				return err
			}
		}
		fmt.Print(plan.statusText)
	}
	return nil
}

// requireWritableTargets refuses the whole edit if a recording that it changes is read-only or in use.
func requireWritableTargets(plans []*plannedEdit) error {
	for _, plan := range plans {
		if !plan.isChange {
			continue
		}
		lock, err := atomicfile.Acquire(plan.path)
		if err != nil {
			return err
		}
		lock.Release()
	}
	return nil
}

// requireEditTargets refuses to remove or rename what no recording has.
func requireEditTargets(c *cli.Context, plans []*plannedEdit) error {
	target, arguments := c.Args().First(), c.Args().Tail()
	if c.Bool("rename") && !slices.ContainsFunc(plans, func(plan *plannedEdit) bool { return plan.isChange }) {
		return fmt.Errorf("no expectation of %s names the object %q", target, arguments[0])
	}
	for _, expression := range arguments {
		hasExpression := func(plan *plannedEdit) bool { return expectation.Find(plan.existing, expression) >= 0 }
		if c.Bool("remove") && !slices.ContainsFunc(plans, hasExpression) {
			return fmt.Errorf("%s does not expect %q", target, expression)
		}
	}
	return nil
}

func (p *program) planEdit(c *cli.Context, plan *plannedEdit) error {
	judge, err := verify.NewExpectationJudge(c.Context, p.catalog, plan.path)
	if err != nil {
		return err
	}
	plan.existing = judge.Recording.Expectations
	plan.edit, err = parseEdit(c, judge)
	if err != nil {
		return err
	}
	edited := plan.edit(plan.existing)
	plan.isChange = !slices.EqualFunc(edited, plan.existing, expectation.Expectation.Equal)
	for _, candidate := range edited {
		if slices.ContainsFunc(plan.existing, candidate.Equal) {
			continue
		}
		if err := judge.Validate(candidate); err != nil {
			return exitcode.UsageErrorf("%s: %w", plan.path, err)
		}
		if judge.SimulationErr != nil {
			p.log.Printf("%s: the names in %q are not validated until verify: %v",
				plan.path, candidate, judge.SimulationErr)
		}
	}
	plan.statusText, err = describeExpectations(c.Context, plan.path, judge, edited)
	return err
}

func parseEdit(c *cli.Context, judge *verify.ExpectationJudge) (verify.Edit, error) {
	arguments := c.Args().Tail()
	switch {
	case c.Bool("rename"):
		return verify.RenameObject(arguments[0], arguments[1]), nil
	case c.Bool("remove"):
		return verify.RemoveExpectations(arguments), nil
	}
	var added []expectation.Expectation
	for _, expression := range arguments {
		parsed, err := judge.ParseExpression(expression)
		if err != nil {
			return nil, exitcode.UsageErrorf("%w", err)
		}
		added = append(added, parsed)
	}
	return verify.AddExpectations(added), nil
}

func describeExpectations(
	ctx context.Context, path string, judge *verify.ExpectationJudge, expectations []expectation.Expectation,
) (string, error) {
	results, basis, err := judge.Evaluate(ctx, expectations)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	var text strings.Builder
	for index, result := range results {
		if result != nil {
			text.WriteString(report.FormatEntry("unmet", result.Error()+": verify and check will fail until it is met"))
		} else {
			text.WriteString(report.FormatEntry("met", expectations[index].String()))
		}
	}
	events := cmp.Or(countEvents(&judge.Recording.Events), "none")
	text.WriteString(printable(fmt.Sprintf("%s has %s, judged here by %s; its recorded events: %s",
		path, report.FormatCount(len(expectations), "expectation"), basis, events)) + "\n")
	return text.String(), nil
}
