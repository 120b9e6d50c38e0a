package level

import (
	"fmt"
	"path"
	"strings"
)

// MaxScriptBytes is the limit on the size of a script's file.
const MaxScriptBytes = 1 << 20

// Script is a Starlark file that the level or an object names. The built-in game compiles and runs it.
type Script struct {
	Path   string // relative to the scene file
	Source []byte

	firstPointer string // the JSON pointer of the first field that names it
}

// internScript returns the one Script of a path. Its source is read after the text is validated.
func (p *parser) internScript(reference string, ownerPointer string) (*Script, *fieldError) {
	if !strings.EqualFold(path.Ext(reference), ".star") {
		return nil, newFieldError("/script", "%.200q is not a .star file", reference)
	}
	filePath, err := joinRelativePath(".", reference)
	if err != nil {
		return nil, &fieldError{"/script", err}
	}
	script := p.scriptsByPath[filePath]
	if script == nil {
		script = &Script{Path: filePath, firstPointer: ownerPointer + "/script"}
		p.scriptsByPath[filePath] = script
		p.level.scripts = append(p.level.scripts, script)
	}
	return script, nil
}

func (l *Level) resolveScripts(readScript func(path string) ([]byte, error)) *fieldError {
	for _, script := range l.scripts {
		source, err := readScript(script.Path)
		if err != nil {
			return &fieldError{script.firstPointer, err}
		}
		script.Source = source
	}
	return nil
}

func (l *fileLoader) readScript(filePath string) ([]byte, error) {
	return l.readFile(filePath, MaxScriptBytes)
}

func (r *recordedDependencies) getScript(filePath string) ([]byte, error) {
	source, isRecorded := r.scriptsByPath[filePath]
	if !isRecorded {
		return nil, fmt.Errorf("the recorded dependencies lack the script %.200q", filePath)
	}
	return source, nil
}
