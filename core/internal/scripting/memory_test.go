package scripting_test

import (
	"runtime"
	"strings"
	"testing"

	"github.com/sequa-engine/sequa/core/geom"
	"github.com/sequa-engine/sequa/internal/testkit"
)

func formatStepBody(body string) string { return formatStep(strings.Split(body, "\n")...) }

func TestGrowingValuesAreRefusedWithinBoundedMemory(t *testing.T) {
	const (
		lengthLimit, tickLimit, integerLimit = "limit of 1000000", "limit of 128 MB", "limit of 1024"
		big                                  = "s = 'x' * 900000\nl = [s] * 20000\n"
		nested                               = "l = [1]\nfor _ in range(60): l = [l, l]\n"
	)
	for body, expected := range map[string]string{
		"'x' * 1000000000":                        lengthLimit,
		"DT = 'x'\nDT * 1000000000":               lengthLimit,
		"sin = str\nsin(1) * 1000000000":          lengthLimit,
		"(1.5 and 'x') * 1000000000":              lengthLimit,
		"1000000000 * [0]":                        lengthLimit,
		"s = 'x'\ns *= 1000000000":                lengthLimit,
		"s = 'x'\nwhile True: s += s":             lengthLimit,
		"s = b'x'\nwhile True: s = s[:] * 2":      lengthLimit,
		"d = {0: (1,)}\nwhile True: d[0] += d[0]": lengthLimit,
		"l = [1]\nwhile True: l += l":             lengthLimit,
		"l = [1]\nwhile True: l.extend(l)":        lengthLimit,
		"n = 3\nwhile True: n *= n":               integerLimit,
		"n = 3\nwhile True: n <<= 500":            integerLimit,
		"n = 3\nwhile True: n = n - (-n)":         integerLimit,
		"int('9' * 1000)":                         integerLimit,
		strings.Repeat("9", 1000):                 integerLimit,
		big + "''.join(l)":                        lengthLimit,
		big + "getattr('', 'join')(l)":            lengthLimit,
		big + "s.replace('x', s)":                 lengthLimit,
		big + "('{0}' * 20000).format(s)":         lengthLimit,
		big + "('%(a)s' * 20000) % {'a': s}":      lengthLimit,
		big + "print(sep = s, *range(20000))":     lengthLimit,
		big + "zip(*([l] * 20000))":               lengthLimit,
		big + "str([s.elems()] * 20000)":          lengthLimit,
		big + "[s.upper() for _ in l]":            tickLimit,
		big + "[l[:] for _ in l]":                 tickLimit,
		big + "[list(l) for _ in l]":              tickLimit,
		big + "[(lambda *a: a)(*l) for _ in l]":   tickLimit,
		"[{} for _ in range(1000000)]":            tickLimit,
		nested + "str(l)":                         lengthLimit,
		nested + "'%s' % l":                       lengthLimit,
		nested + "world.emit(l)":                  "a very large list",
		"l = []\nl.append(l)\nfail(l)":            lengthLimit,
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, _, err := playLevel(testLevel, formatStepBody(body), 1)
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), expected) || !strings.Contains(err.Error(), "a.star:") {
			t.Errorf("%.80q: error = %.200v, expected a position and %q", body, err, expected)
		}
		if megabytes := (after.TotalAlloc - before.TotalAlloc) >> 20; megabytes > 400 {
			t.Errorf("%.80q allocated %d MB in total, expected at most 400", body, megabytes)
		}
	}
}

func TestGuardsKeepTheMeaningOfAScript(t *testing.T) {
	const script = `
TOTALS = {"a": 1}
for step_size in [2, 3]:
    TOTALS["a"] += step_size

def collect(first, second = [1] + [2], *rest, **named):
    return [first, second, rest, named]

def start(self, world):
    calls, shared = [], [1]
    alias = shared
    shared += [2]
    def get_key():
        calls.append(0)
        return "k"
    table = {"k": "a"}
    (table[get_key()]) += "b"
    table |= {"j": 2 * 3 - 1 << 1}
    [x, (y, z)] = [7 % 4, "p,q".split(",")]
    pairs = {k: v for [k, v] in table.items() if k[0:1] != ""}
    world.emit("%s %s %d %s" % (TOTALS, alias, len(calls), pairs))
    world.emit("{} {}".format(collect(x, *[y, z], **{"n": 1}), sorted(["B", "a"], key = lambda s: s.lower())))
    world.destroy(world.find("key"))
    world.destroy(world.find("gate"))
`
	expectEvents(t, testLevel, script,
		`{"a": 6} [1, 2] 1 {"k": "ab", "j": 10}`, `[3, "p", ("q",), {"n": 1}] ["a", "B"]`)
}

func TestMemoryLimitAppliesToEachTickAlone(t *testing.T) {
	if _, _, err := playLevel(testLevel, formatStepBody("[0] * 1000000"), 6); err != nil {
		t.Errorf("error = %v, expected none", err)
	}
}

func TestScriptChoosesTheCamera(t *testing.T) {
	script := formatStepBody(`if world.tick() == 1: world.first_person_camera(world.player())
if world.tick() == 3: world.orbit_camera(world.player(), 4)
if world.tick() == 5: world.group_camera([world.player(), self])
if world.tick() == 7: world.set_camera([0, 9, 0], [0, 0, 0], 12)
if world.tick() == 9: world.follow_camera(world.player())`)
	run, _, err := playLevel(testLevel, script, 0)
	testkit.Check(err)
	expectAtTick := func(tick uint64, description string, isExpected func(offset geom.Vec3, isHidden bool) bool) {
		for run.Tick() < tick {
			testkit.Must(run.Step(walkForwards))
		}
		player, view := run.Scene().Object(1), run.Scene().Camera()
		if !isExpected(view.Position.Sub(player.Position), player.Hidden) {
			t.Errorf("tick %d: camera = %+v, expected it %s", tick, view, description)
		}
	}
	expectAtTick(2, "in the hidden player", func(v geom.Vec3, isHidden bool) bool { return v.Len() < 1 && isHidden })
	expectAtTick(4, "4 m away", func(v geom.Vec3, isHidden bool) bool {
		return geom.Abs(v.Len()-4) < 0.01 && !isHidden
	})
	expectAtTick(6, "between both", func(v geom.Vec3, _ bool) bool { return geom.Abs(v.X-2.5) < 0.01 })
	expectAtTick(90, "above the player", func(v geom.Vec3, _ bool) bool { return v.Y > 7.9 && geom.Abs(v.Z) < 1 })
	if height := run.Scene().Camera().OrthographicHeight; height != 12 || !run.InputScheme().Look {
		t.Errorf("orthographic height = %v and scheme = %+v, expected 12 and look", height, run.InputScheme())
	}
}
