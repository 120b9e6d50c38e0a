package expectation

import (
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/sequa-engine/sequa/core/scene"
	"github.com/sequa-engine/sequa/core/sim"
)

// condition matches events, or tests a variable if it has an operator.
type condition struct {
	name      string // of the event or variable
	subject   string // empty matches any subject
	isPattern bool   // subject contains wildcards
	operator  string
	operand   scene.Value
}

func (c *condition) isVariableTest() bool { return c.operator != "" }

func (c *condition) matchesEvent(event sim.Event) bool {
	return event.Name == c.name && !c.isVariableTest() && c.matchesSubject(event.Subject)
}

func (c *condition) matchesSubject(subject string) bool {
	if c.isPattern {
		return subject != "" && matchWildcards(c.subject, subject)
	}
	return c.subject == "" || c.subject == subject
}

// matchWildcards matches name against pattern, in which * is any text and ? is one character. path.Match would give
// "/", "[" and "\" a meaning, and object names contain them.
func matchWildcards(pattern, name string) bool {
	var retryPattern, retryName string
	canRetry := false
	for name != "" {
		_, runeSize := utf8.DecodeRuneInString(name)
		switch {
		case strings.HasPrefix(pattern, "*"):
			pattern = pattern[1:]
			retryPattern, retryName, canRetry = pattern, name, true
		case strings.HasPrefix(pattern, "?"):
			pattern, name = pattern[1:], name[runeSize:]
		case strings.HasPrefix(pattern, name[:runeSize]):
			pattern, name = pattern[runeSize:], name[runeSize:]
		case canRetry:
			_, runeSize = utf8.DecodeRuneInString(retryName)
			retryName = retryName[runeSize:]
			pattern, name = retryPattern, retryName
		default:
			return false
		}
	}
	return strings.Trim(pattern, "*") == ""
}

// matchesValue is false for an absent value, and for one of another type than the operand.
func (c *condition) matchesValue(value scene.Value) bool {
	if value.Kind != c.operand.Kind {
		return false
	}
	number, limit := value.Number, c.operand.Number
	switch c.operator {
	case "==":
		return value == c.operand
	case "!=":
		return value != c.operand
	case "<":
		return number < limit
	case "<=":
		return number <= limit
	case ">":
		return number > limit
	default:
		return number >= limit
	}
}

var (
	plainNameSyntax    = regexp.MustCompile(`^[^\pZ\pC:"<>=!]+$`)
	plainSubjectSyntax = regexp.MustCompile(`^[^\pZ\pC"*?]+( [^\pZ\pC"*?]+)*$`)
	reservedNameSyntax = regexp.MustCompile(`^(?i:never|then|after|before|by|tick|\d+)$`)
	keywordSyntax      = regexp.MustCompile(` (?i:then|after|before|by|times?)( |$)`)
)

func (c condition) String() string {
	text := c.name
	if !plainNameSyntax.MatchString(text) || reservedNameSyntax.MatchString(text) {
		text = strconv.Quote(text)
	}
	switch {
	case c.isVariableTest():
		return text + " " + c.operator + " " + c.operand.String()
	case c.subject == "":
		return text
	case c.isPattern || plainSubjectSyntax.MatchString(c.subject) && !keywordSyntax.MatchString(c.subject):
		return text + ":" + c.subject
	default:
		return text + ":" + strconv.Quote(c.subject)
	}
}
