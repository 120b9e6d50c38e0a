package cli

import (
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/sequa-engine/sequa/core/protocol"
	"github.com/sequa-engine/sequa/core/protocol/studio"
	"github.com/sequa-engine/sequa/internal/discovery"
	"github.com/sequa-engine/sequa/internal/exitcode"
)

func (p *program) newCtlCommand() *cli.Command {
	return &cli.Command{
		Name:      "ctl",
		Usage:     "send one Studio request to the running Core and print the result",
		ArgsUsage: "TYPE [JSON]",
		Description: p.formatDescription(
			"JSON is the request's payload; - reads it from standard input. The types are:\n   "+
				strings.Join(protocol.StudioRequests, "\n   "),
			"ctl session/status", `ctl session/step '{"ticks": 60}'`,
			`ctl render/start '{"adapter": "debug", "headless": true}'`, "ctl core/stop"),
		Flags: []cli.Flag{&cli.StringFlag{
			Name: "core", Usage: "the Core's `URL`, or the address or port of a local one",
			DefaultText: "the only one running",
		}},
		Action: runCtl,
	}
}

func readPayload(argument string) (payload jsontext.Value, err error) {
	switch argument {
	case "":
		return jsontext.Value("{}"), nil
	case "-":
		payload, err = io.ReadAll(io.LimitReader(os.Stdin, protocol.MaxMessageBytes))
		if err != nil {
			return nil, err
		}
		if len(payload) == protocol.MaxMessageBytes {
			return nil, exitcode.UsageErrorf("a request may take at most %d MB", protocol.MaxMessageBytes>>20)
		}
	default:
		payload = jsontext.Value(argument)
	}
	err = payload.Compact(jsontext.AllowDuplicateNames(false), jsontext.AllowInvalidUTF8(false))
	if err != nil {
		return nil, exitcode.UsageErrorf("the payload is not JSON: %s", strings.TrimPrefix(err.Error(), "jsontext: "))
	}
	return payload, nil
}

func runCtl(c *cli.Context) error {
	if c.NArg() < 1 || c.NArg() > 2 {
		return exitcode.UsageErrorf("ctl takes a request's TYPE and at most one JSON payload, " +
			`such as: ctl session/step '{"ticks": 60}'`)
	}
	requestType := c.Args().First()
	payload, err := readPayload(c.Args().Get(1))
	if err != nil {
		return err
	}
	if err := studio.CheckPayloadKeys(requestType, payload); err != nil {
		return exitcode.UsageErrorf("%w", err)
	}
	url, err := discovery.Find(c.String("core"))
	if err != nil {
		return err
	}
	client, err := studio.Dial(c.Context, url, "sequa-ctl")
	if err != nil {
		return err
	}
	defer client.Close()
	response, err := client.Request(c.Context, requestType, payload)
	if c.Err() != nil && err != nil {
		return errors.New("interrupted")
	} else if err != nil {
		return err
	}
	result := string(response.Payload)
	if term.IsTerminal(int(os.Stdout.Fd())) {
		result = formatTicksAsDecimal(result)
	}
	fmt.Println(result)
	var state protocol.RenderState
	if requestType == protocol.TypeRenderStart && response.Decode(&state) == nil && state.Error != "" {
		return errors.New(state.Error)
	}
	return nil
}

// These patterns cannot match inside a JSON string, where every quote is escaped.
var (
	tickMemberPattern = regexp.MustCompile(`[{,]"(tick|\w+Tick|divergedAt|marks)":\[?("[0-9a-f]{16}",?)*"[0-9a-f]{16}"`)
	hexStringPattern  = regexp.MustCompile(`"[0-9a-f]{16}"`)
)

// formatTicksAsDecimal replaces the hexadecimal ticks in a compact JSON result with numbers.
func formatTicksAsDecimal(result string) string {
	return tickMemberPattern.ReplaceAllStringFunc(result, func(member string) string {
		return hexStringPattern.ReplaceAllStringFunc(member, func(quoted string) string {
			tick, _ := strconv.ParseUint(strings.Trim(quoted, `"`), 16, 64)
			return strconv.FormatUint(tick, 10)
		})
	})
}
