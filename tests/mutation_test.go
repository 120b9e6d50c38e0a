package tests

import (
	"fmt"
	"image/color"
	"os"
	"strings"
	"testing"

	. "github.com/sequa-engine/sequa/internal/testkit"
	"github.com/sequa-engine/sequa/internal/testkit/glb"
)

// detector is the first command that must fail after a mutation.
type detector int

const (
	detectedByVerify detector = iota
	detectedByCheck           // verify passes
	detectedByNeither
)

// mutation changes the rink project. rule is the value of RINK_RULE, and apply may be nil.
type mutation struct {
	name     string
	detector detector
	rule     string
	apply    func(*user)
}

func listRuleMutations(random Random) (mutations []mutation) {
	for _, rule := range strings.Fields(`acceleration friction gust jumpSpeed gravity pickupRadius coinScore
		patrolPeriod patrolRange spinRate sparkTicks sparkSize cameraHeight hudSize goalDepth`) {
		setting := fmt.Sprintf("%s=%.3f", rule, random.Between(0.7, 0.85))
		mutations = append(mutations, mutation{name: "rule " + setting, rule: setting})
	}
	return append(mutations,
		mutation{name: "a rule changes in its sixth digit", rule: "acceleration=1.00001"},
		mutation{name: "an unread field", detector: detectedByNeither, rule: "statisticsWeight=2"},
		mutation{name: "a rule keeps its value", detector: detectedByNeither, rule: "gravity=1"})
}

func listLevelMutations(random Random) (mutations []mutation) {
	addMutation := func(expected detector, oldText, newText string) {
		mutations = append(mutations, mutation{
			name: fmt.Sprintf("level %q to %q", oldText, newText), detector: expected,
			apply: func(u *user) { u.replaceInFile("level.json", oldText, newText) },
		})
	}
	for _, position := range []string{"0.5, 0]", "-0.1, -4]", "0.5, -2]", "0.5, -5]", "1, -1]", "0, 90]"} {
		addMutation(detectedByVerify, position,
			fmt.Sprintf("%s.%03d]", strings.TrimSuffix(position, "]"), 1+random.IntN(999)))
	}
	for _, hex := range []string{"#ff7a45", "#cfe8ff", "#e5484d", "#808080"} {
		addMutation(detectedByVerify, hex, fmt.Sprintf("%s%02x", hex[:5], random.IntN(0x40)))
	}
	addMutation(detectedByVerify, `"puck", "primitive": "sphere"`, `"puck", "primitive": "capsule"`)
	addMutation(detectedByVerify, `[9, 0.2, 14]`, `[9, 0.21, 14]`)
	addMutation(detectedByVerify, `"tags": ["coin"]`, `"tags": []`)
	addMutation(detectedByVerify, `"coin-2"`, `"gem"`)
	addMutation(detectedByVerify, `"statue",`, `"statue", "visible": false,`)
	addMutation(detectedByVerify, `"objects": [`, `"objects": [{"primitive": "box", "position": [0, -50, 0]},`)
	addMutation(detectedByVerify, `"objects": [`, `"hud": [{"text": "Ready", "anchor": "bottom"}], "objects": [`)
	addMutation(detectedByNeither, `"objects": [`, "\n\n\"objects\"  :  [")
	addMutation(detectedByNeither, `[0, 0.5, -2]`, `[0.0, 5e-1, -2.00]`)
	addMutation(detectedByNeither, `"puck",`, `"puck", "scale": [1, 1, 1], "props": {"note": "unused"},`)
	return append(mutations, mutation{name: "the level is removed", apply: removeFile("level.json")})
}

func removeFile(name string) func(*user) {
	return func(u *user) { Check(os.Remove(u.resolvePath(name))) }
}

func listArtMutations(random Random) (mutations []mutation) {
	addMutation := func(name string, expected detector, change func(*glb.Mesh)) {
		statue := newStatue()
		change(&statue)
		mutations = append(mutations, mutation{
			name: "art " + name, detector: expected,
			apply: func(u *user) { u.writeFile("statue.glb", string(glb.Encode(statue))) },
		})
	}
	for range 2 {
		fill := color.RGBA{40, uint8(random.IntN(170)), 60, 255}
		addMutation(fmt.Sprint("texture ", fill), detectedByCheck,
			func(m *glb.Mesh) { m.PNG = encodeStatueTexture(fill) })
	}
	addMutation("without its texture", detectedByCheck, func(m *glb.Mesh) { m.PNG = nil })
	addMutation("base color", detectedByCheck, func(m *glb.Mesh) {
		m.BaseColor = [4]float32{1, random.Between(0.3, 0.7), 1, 1}
	})
	addMutation("without triangles", detectedByCheck, func(m *glb.Mesh) { m.Indices = m.Indices[:6] })
	addMutation("stretched", detectedByCheck, func(m *glb.Mesh) {
		factor := random.Between(1.1, 1.3)
		for index := range m.Positions {
			m.Positions[index][1] *= factor
		}
	})
	addMutation("with a renamed node", detectedByNeither, func(m *glb.Mesh) { m.Name = "Renamed" })
	const firstImage = "golden/software-160x90/win/000001.png"
	return append(mutations,
		mutation{name: "art removed", detector: detectedByCheck, apply: removeFile("statue.glb")},
		mutation{name: "an image removed", detector: detectedByCheck, apply: removeFile(firstImage)})
}

func listRecordingMutations(random Random) (mutations []mutation) {
	addMutation := func(name string, change func(contents []byte) []byte) {
		mutations = append(mutations, mutation{name: "recording " + name, apply: func(u *user) {
			u.writeFile(rinkRecording, string(change(u.readFile(rinkRecording))))
		}})
	}
	for range 5 {
		fraction, bit := random.Between(0, 0.999), byte(1)<<random.IntN(8)
		addMutation(fmt.Sprintf("cut at %.3f", fraction), func(contents []byte) []byte {
			return contents[:int(fraction*float32(len(contents)))]
		})
		addMutation(fmt.Sprintf("bit %#x flipped at %.3f", bit, fraction), func(contents []byte) []byte {
			contents[int(fraction*float32(len(contents)))] ^= bit
			return contents
		})
	}
	addMutation("without its last byte", func(contents []byte) []byte { return contents[:len(contents)-1] })
	addMutation("emptied", func([]byte) []byte { return nil })
	addMutation("left as an LFS pointer",
		func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1\n") })
	addExpectation := func(expression string) func(*user) {
		return func(u *user) { u.startCommand("rink expect runs", expression).expectExit(0) }
	}
	return append(mutations,
		mutation{name: "recording removed", apply: removeFile(rinkRecording)},
		mutation{name: "an unmet expectation", apply: addExpectation("score > 500")},
		mutation{name: "a met expectation", detector: detectedByNeither, apply: addExpectation("score == 500")},
		mutation{name: "recorded again, shorter", detector: detectedByCheck, apply: func(u *user) {
			removeFile(rinkRecording)(u)
			u.startRinkRecording("", rinkRecording, 89).expectExit(0)
		}})
}

func TestEveryMutationFailsVerifyOrCheckAndEveryNeutralChangePasses(t *testing.T) {
	base := newUser(t)
	base.createRinkProject()
	base.startCommand(checkRink + "--update").expectExit(0)
	random := NewRandom(12)
	harmfulCount := 0
	for _, listMutations := range []func(Random) []mutation{
		listRuleMutations, listLevelMutations, listArtMutations, listRecordingMutations,
	} {
		for _, current := range listMutations(random) {
			if current.detector != detectedByNeither {
				harmfulCount++
			}
			t.Run(current.name, func(t *testing.T) { newUser(t).runMutation(base.dir, current) })
		}
	}
	if harmfulCount < 40 {
		t.Errorf("harmful mutation count = %d, expected at least 40", harmfulCount)
	}
}

func (u *user) runMutation(projectDirectory string, current mutation) {
	Check(os.CopyFS(u.dir, os.DirFS(projectDirectory)))
	if current.apply != nil {
		current.apply(u)
	}
	u.env = append(u.env, "RINK_RULE="+current.rule)
	verifying := u.startCommand("rink verify runs")
	switch {
	case current.detector == detectedByVerify && current.rule != "":
		verifying.expectExit(1, "is the first that differs")
	case current.detector == detectedByVerify:
		verifying.expectExit(1)
	case current.detector == detectedByCheck:
		verifying.expectExit(0)
		u.startCommand(checkRink).expectExit(1, "FAIL")
	default:
		verifying.expectExit(0)
		u.startCommand(checkRink).expectExit(0)
	}
}
