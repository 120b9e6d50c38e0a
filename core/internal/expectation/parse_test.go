package expectation

import (
	"encoding/json/v2"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

// canonicalForms maps expressions to their canonical form. An empty value means the expression itself.
var canonicalForms = map[string]string{
	"goal":                               "",
	" Never  died BY tick 900 ":          "never died by 900",
	"pickup:gold coin by 10":             "",
	"pickup:a:b":                         "",
	"pickup:coin-* 4 times":              "pickup:coin-* exactly 4 times",
	"jump at least 2 times after 5":      "",
	"jump at least 1 time":               "jump",
	"died at most 0 times":               "never died",
	"died at most 1 time by 60":          "",
	"goal before 900 after tick 0":       "goal after 0 by 899",
	"never goal before pickup:key":       "",
	"jump after pickup:key before goal":  "",
	"pickup:a then pickup:b then goal":   "",
	"score>=5e2":                         "score >= 500",
	"never health <= -0.5 after died":    "",
	`phase == "boss then end" then goal`: "",
	"open != true":                       "",
	`pickup:"ever after"`:                "",
	`"by":"a*"`:                          "",
	`pickup:"plain"`:                     "pickup:plain",
}

func TestParseGivesTheCanonicalForm(t *testing.T) {
	for expression, expected := range canonicalForms {
		if expected == "" {
			expected = expression
		}
		parsed, err := Parse(expression)
		if err != nil || parsed.String() != expected {
			t.Errorf("Parse(%q) = %q, %v, expected %q", expression, parsed, err, expected)
		}
	}
}

func TestParseRefusesInvalidExpressionsWithTheCause(t *testing.T) {
	for expression, expected := range map[string]string{
		"":                                   "a part is missing",
		"never":                              "a part is missing",
		"by":                                 "a part is missing",
		"goal by":                            "a part is missing",
		"goal by soon":                       `"by" takes a tick, not "soon"`,
		"goal by 0":                          "leaves no tick",
		"goal by 1 by 2":                     "repeats an earlier limit",
		"goal by 99999999999999999999":       "above the limit",
		"goal after 500 by 300":              "no tick is both after 500 and by 300",
		"goal after a after b":               "is repeated",
		"goal by 5 then died":                "must precede",
		"jump at least 0 times":              "could never fail",
		"never jump 2 times":                 `a count cannot follow "never"`,
		"jump 2 times then goal":             "a count applies to one event",
		"never died:lava before died":        "cannot occur before the first died",
		"score = 5":                          `write "score == 5"`,
		"score >= NaN":                       "needs a finite number",
		"phase == boss":                      "text in double quotes",
		"reach the goal":                     "neither EVENT[:OBJECT] nor a test",
		`pickup:"open`:                       "double quotes",
		"\xff":                               "UTF-8",
		strings.Repeat("a then ", 1e4) + "a": "at most 16384 bytes",
	} {
		if _, err := Parse(expression); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("Parse(%.40q) error = %v, expected %q", expression, err, expected)
		}
	}
}

func TestStoredExpectationsOfTheFirstFormatKeepTheirLiteralNames(t *testing.T) {
	const stored = `[{"never":true,"event":"died","subject":"lava*","by":9},{"event":"a>=1"},` +
		`{"event":"pickup","subject":"x then y"}]`
	var loaded []Expectation
	testkit.Check(json.Unmarshal([]byte(stored), &loaded))
	for index, expected := range []string{`never died:"lava*" by 9`, `"a>=1"`, `pickup:"x then y"`} {
		if actual := loaded[index].String(); actual != expected {
			t.Errorf("expectation %d = %q, expected %q", index, actual, expected)
		}
	}
	if actual := string(testkit.Must(json.Marshal(loaded))); actual != stored {
		t.Errorf("stored again as %s, expected %s", actual, stored)
	}
	if index := Find(loaded, "pickup:x then y"); index != 2 {
		t.Errorf("index of the literal expression = %d, expected 2", index)
	}
}

func TestRenameObjectChangesEveryLiteralUse(t *testing.T) {
	const expression = "hit:a then hit:a* then hit:b after spawn:a"
	original := testkit.Must(Parse(expression))
	const expected = `hit:"x by y" then hit:a* then hit:b after spawn:"x by y"`
	if actual := original.RenameObject("a", "x by y").String(); actual != expected || original.String() != expression {
		t.Errorf("renamed = %q and original = %q, expected %q and %q", actual, original, expected, expression)
	}
}

func TestWildcardsAgreeWithRegularExpressions(t *testing.T) {
	random := testkit.NewRandom(1)
	generate := func(alphabet []rune) string {
		text := make([]rune, random.IntN(7))
		for index := range text {
			text[index] = alphabet[random.IntN(len(alphabet))]
		}
		return string(text)
	}
	for range 3000 {
		pattern, name := generate([]rune("aé/**?")), generate([]rune("aaé/*"))
		oracle := regexp.MustCompile("^" + strings.NewReplacer("*", ".*", "?", ".").Replace(pattern) + "$")
		if actual, expected := matchWildcards(pattern, name), oracle.MatchString(name); actual != expected {
			t.Fatalf("matchWildcards(%q, %q) = %t, expected %t", pattern, name, actual, expected)
		}
	}
}

func FuzzParseExpectation(f *testing.F) {
	for expression := range canonicalForms {
		f.Add(expression)
	}
	f.Fuzz(checkRoundTrip)
}

func TestRandomSequencesOfTokensRoundTrip(t *testing.T) {
	tokens := []string{
		"a", "b", "a:b", ":", "*", "?", `"`, `"x y"`, `\`, "never", "then", "after", "before", "by", "tick", "3", "0",
		"times", "2 times", "at least", "at most", "exactly", ">=", "==", "true", "-", "\t", "\u00a0", "\n",
	}
	random := testkit.NewRandom(2)
	for range 20_000 {
		expression := []string{"a", "a:", "never a:", "a:*", "a "}[random.IntN(5)]
		for range random.IntN(5) {
			expression += []string{"", " ", " "}[random.IntN(3)] + tokens[random.IntN(len(tokens))]
		}
		checkRoundTrip(t, expression)
	}
}

// checkRoundTrip requires each reading of expression to survive its canonical form and its stored form.
func checkRoundTrip(t *testing.T, expression string) {
	var readings []Expectation
	if parsed, err := Parse(expression); err == nil {
		readings = append(readings, parsed)
	}
	if literal, ok := parseLiteral(expression); ok {
		readings = append(readings, literal)
	}
	for _, original := range readings {
		if len(original.String()) > MaxExpressionBytes {
			continue
		}
		reparsed, err := Parse(original.String())
		if err != nil || !reflect.DeepEqual(reparsed, original) {
			t.Fatalf("Parse(%q) = %#v, %v, expected %#v", original, reparsed, err, original)
		}
		var loaded Expectation
		err = json.Unmarshal(testkit.Must(json.Marshal(original)), &loaded)
		if err != nil || !reflect.DeepEqual(loaded, original) {
			t.Fatalf("loaded %#v, %v, expected %#v", loaded, err, original)
		}
	}
}
