package scripting

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

func formatRows(prefix string, definitions []definition) (rows []string) {
	for _, d := range definitions {
		rows = append(rows, fmt.Sprintf("| `%s%s` | %s |", prefix, d.formatSignature(), d.description))
	}
	return rows
}

func TestReferencePageListsExactlyTheAPI(t *testing.T) {
	var attributeRows []string
	for _, a := range attributeDefinitions {
		attributeRows = append(attributeRows, fmt.Sprintf("| `object.%s` | %s |", a.name, a.description))
	}
	expected := slices.Concat(formatRows("", callbackDefinitions[:]), attributeRows,
		formatRows("world.", readDefinitions), formatRows("world.", writeDefinitions),
		formatRows("world.", cameraDefinitions),
		formatRows("world.", bodyDefinitions),
		formatRows("", mathDefinitions), formatRows("vector.", vectorDefinitions))
	page := string(testkit.Must(os.ReadFile("../../../docs/scripts.md")))
	actual := regexp.MustCompile("(?m)^\\| `[a-z].*$").FindAllString(page, -1)
	if !slices.Equal(actual, expected) {
		t.Errorf("docs/scripts.md has the rows\n%s\nexpected\n%s",
			strings.Join(actual, "\n"), strings.Join(expected, "\n"))
	}
}
