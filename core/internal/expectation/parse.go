package expectation

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/core/scene"
)

// MaxExpressionBytes is the length of the longest expression that Parse accepts.
const MaxExpressionBytes = 16 << 10

const (
	quotedPattern = `"(?:[^"\\]|\\.)*"`
	namePattern   = `(` + quotedPattern + `|[^\s:"<>=!]+)`
)

var (
	wordSyntax     = regexp.MustCompile(`(?:` + quotedPattern + `|\S)+`)
	countSyntax    = regexp.MustCompile(`(?is)^(.+?)\s+(?:(at\s+least|at\s+most|exactly)\s+)?(\d+)\s+times?$`)
	tickSyntax     = regexp.MustCompile(`(?i)^(?:tick\s+)?(\d+)$`)
	variableSyntax = regexp.MustCompile(`(?s)^` + namePattern + `\s*(==|!=|<=|>=|<|>|=)\s*(.*)$`)
	eventSyntax    = regexp.MustCompile(`(?s)^` + namePattern + `(?::(.+))?$`)
	// In literalSyntax only "never" and "by" are keywords, and no character of a name has a special meaning.
	literalSyntax = regexp.MustCompile(
		`^((?i:never)\s+)?([^\s:]+)(?::(.+?))?(?:\s+(?i:by)\s+(?:(?i:tick)\s+)?([1-9]\d{0,14}))?$`)
)

// clause is a keyword and the text up to the next one.
type clause struct{ keyword, text string }

// Parse reads an expression. It refuses one that no run could fail, or that no run could meet.
func Parse(expression string) (Expectation, error) {
	e, err := parseExpression(expression)
	if err != nil {
		return Expectation{}, fmt.Errorf("%.200q is not a valid expectation: %w", expression, err)
	}
	return e, nil
}

// parseLiteral reads "[never] EVENT[:OBJECT] [by TICK]", taking both names literally.
func parseLiteral(expression string) (e Expectation, ok bool) {
	groups := literalSyntax.FindStringSubmatch(strings.TrimSpace(expression))
	if groups == nil || !utf8.ValidString(expression) {
		return e, false
	}
	lastTick, _ := strconv.ParseUint(groups[4], 10, 64) // an absent group gives 0
	stored := storedExpectation{Never: groups[1] != "", Event: groups[2], Subject: groups[3], By: lastTick}
	return stored.toExpectation(), true
}

func parseExpression(expression string) (Expectation, error) {
	e := Expectation{minCount: 1, maxCount: unlimited}
	if len(expression) > MaxExpressionBytes || !utf8.ValidString(expression) {
		return e, fmt.Errorf("it must be UTF-8 of at most %d bytes", MaxExpressionBytes)
	}
	clauses := splitClauses(expression)
	if clauses[0].keyword == "never" {
		e.minCount, e.maxCount = 0, 0
	}
	hasCount := false
	for _, current := range clauses {
		var err error
		switch groups := countSyntax.FindStringSubmatch(current.text); {
		case current.text == "":
			err = errors.New(`a part is missing; write, for example, "goal by 900", "never died" or "score >= 500"`)
		case groups != nil && current.keyword != "":
			err = fmt.Errorf("a count cannot follow %q; write it directly after the first event", current.keyword)
		case groups != nil:
			hasCount = true
			err = errors.Join(e.setCount(groups[2], groups[3]), e.addStep(groups[1]))
		case current.keyword == "" || current.keyword == "never" || current.keyword == "then":
			err = e.addStep(current.text)
		default:
			err = e.addBound(current)
		}
		if err != nil {
			return e, err
		}
	}
	if hasCount && (len(e.steps) > 1 || e.steps[0].isVariableTest()) {
		return e, errors.New(`a count applies to one event, not to a variable or to "then"`)
	}
	return e, e.checkWindow()
}

// splitClauses returns at least one clause. The first one's keyword is "never" or empty.
func splitClauses(expression string) []clause {
	clauses := []clause{{}}
	textStart := -1
	for index, span := range wordSyntax.FindAllStringIndex(expression, -1) {
		switch word := strings.ToLower(expression[span[0]:span[1]]); {
		case index == 0 && word == "never":
			clauses[0].keyword = word
		case word == "then" || word == "after" || word == "before" || word == "by":
			clauses, textStart = append(clauses, clause{keyword: word}), -1
		default:
			if textStart < 0 {
				textStart = span[0]
			}
			clauses[len(clauses)-1].text = expression[textStart:span[1]]
		}
	}
	return clauses
}

func (e *Expectation) addStep(text string) error {
	if e.hasWindow() {
		return fmt.Errorf(`"then %s" must precede "after", "before" and "by"`, text)
	}
	step, err := parseCondition(text)
	e.steps = append(e.steps, step)
	return err
}

func (e *Expectation) setCount(qualifier, digits string) error {
	count, err := parseInteger(digits)
	qualifier = strings.ToLower(qualifier)
	switch {
	case strings.HasSuffix(qualifier, "least") && count == 0 && err == nil:
		return errors.New(`"at least 0 times" could never fail; use a count of 1 or more`)
	case strings.HasSuffix(qualifier, "least"):
		e.minCount = count
	case strings.HasSuffix(qualifier, "most"):
		e.minCount, e.maxCount = 0, count
	default:
		e.minCount, e.maxCount = count, count
	}
	return err
}

func parseInteger(digits string) (uint64, error) {
	const maxInteger = 1e15
	value, err := strconv.ParseUint(digits, 10, 64)
	if err != nil || value > maxInteger {
		return 0, fmt.Errorf("%.40s is above the limit of %d", digits, uint64(maxInteger))
	}
	return value, nil
}

func (e *Expectation) addBound(bound clause) error {
	if groups := tickSyntax.FindStringSubmatch(bound.text); groups != nil {
		return e.addTickBound(bound.keyword, groups[1])
	}
	parsed, err := parseCondition(bound.text)
	switch {
	case bound.keyword == "by":
		return fmt.Errorf(`"by" takes a tick, not %q; for an event, use "before"`, bound.text)
	case bound.keyword == "after" && e.after == nil:
		e.after = &parsed
	case bound.keyword == "before" && e.before == nil:
		e.before = &parsed
	default:
		return fmt.Errorf(`%q is repeated; use "then" for a longer sequence`, bound.keyword)
	}
	return err
}

func (e *Expectation) addTickBound(keyword, digits string) error {
	tick, err := parseInteger(digits)
	switch {
	case err != nil:
		return err
	case keyword == "after" && e.firstTick == 0:
		e.firstTick = tick + 1
	case keyword == "after" || e.lastTick != 0:
		return fmt.Errorf(`"%s %d" repeats an earlier limit`, keyword, tick)
	case tick == 0 || keyword == "before" && tick == 1:
		return fmt.Errorf(`"%s %d" leaves no tick; the first is tick 1`, keyword, tick)
	case keyword == "before":
		e.lastTick = tick - 1
	default:
		e.lastTick = tick
	}
	return nil
}

func (e *Expectation) checkWindow() error {
	if e.lastTick != 0 && e.firstTick > e.lastTick {
		return fmt.Errorf("no tick is both after %d and by %d", e.firstTick-1, e.lastTick)
	}
	for _, step := range e.steps {
		if e.before != nil && e.before.includes(step) {
			return fmt.Errorf("%s cannot occur before the first %s", step, e.before)
		}
	}
	return nil
}

// includes reports whether every occurrence of other is evidently one of c.
func (c *condition) includes(other condition) bool {
	if *c == other {
		return true
	}
	if c.isVariableTest() || other.isVariableTest() || c.name != other.name {
		return false
	}
	return c.subject == "" || !other.isPattern && other.subject != "" && c.matchesSubject(other.subject)
}

func parseCondition(text string) (condition, error) {
	if groups := variableSyntax.FindStringSubmatch(text); groups != nil {
		return parseVariableTest(groups[1], groups[2], groups[3])
	}
	groups := eventSyntax.FindStringSubmatch(text)
	if groups == nil || strings.EqualFold(groups[1], "never") {
		return condition{}, fmt.Errorf(`%q is neither EVENT[:OBJECT] nor a test such as "score >= 500"`, text)
	}
	name, err := unquoteName(groups[1])
	if err != nil {
		return condition{}, err
	}
	parsed := condition{name: name, subject: groups[2]}
	if strings.Contains(parsed.subject, `"`) {
		parsed.subject, err = unquoteName(parsed.subject)
		return parsed, err
	}
	parsed.isPattern = strings.ContainsAny(parsed.subject, "*?")
	if parsed.isPattern && keywordSyntax.MatchString(strings.Join(strings.Fields(parsed.subject), " ")) {
		err = fmt.Errorf("the pattern %q contains a keyword; write ? for the space before it", parsed.subject)
	}
	return parsed, err
}

func unquoteName(text string) (string, error) {
	if !strings.Contains(text, `"`) {
		return text, nil
	}
	name, err := strconv.Unquote(text)
	if err != nil || text[0] != '"' || name == "" || !utf8.ValidString(name) {
		return "", fmt.Errorf("%s is not one non-empty name in double quotes", text)
	}
	return name, nil
}

func parseVariableTest(nameText, operator, operandText string) (condition, error) {
	name, err := unquoteName(nameText)
	if err != nil {
		return condition{}, err
	}
	if operator == "=" {
		return condition{}, fmt.Errorf(`"=" is not an operator; write "%s == %s"`, nameText, operandText)
	}
	parsed := condition{name: name, operator: operator}
	number, numberErr := strconv.ParseFloat(operandText, 64)
	text, textErr := strconv.Unquote(operandText)
	switch {
	case numberErr == nil && !math.IsNaN(number) && !math.IsInf(number, 0):
		parsed.operand = scene.Number(number)
		return parsed, nil
	case operator != "==" && operator != "!=":
		return parsed, fmt.Errorf("%q needs a finite number, not %q", operator, operandText)
	case operandText == "true" || operandText == "false":
		parsed.operand = scene.Bool(operandText == "true")
	case textErr == nil && operandText[0] == '"':
		parsed.operand = scene.String(text)
	default:
		return parsed, fmt.Errorf("%q is not a number, true, false or text in double quotes", operandText)
	}
	return parsed, nil
}

// Find returns the index of the expectation that expression stands for, or -1.
func Find(expectations []Expectation, expression string) int {
	if literal, ok := parseLiteral(expression); ok && slices.ContainsFunc(expectations, literal.Equal) {
		return slices.IndexFunc(expectations, literal.Equal)
	}
	parsed, err := Parse(expression)
	if err != nil {
		return -1
	}
	return slices.IndexFunc(expectations, parsed.Equal)
}
