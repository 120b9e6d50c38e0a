package statecodec

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/sequa-engine/sequa/internal/testkit"
)

type shape interface{ area() float64 }

type square struct{ side float64 }

type circle struct{ radius float32 }

type triangle struct{}

func (s square) area() float64  { return s.side * s.side }
func (c *circle) area() float64 { return float64(c.radius) }
func (triangle) area() float64  { return 0 }

func init() {
	Register(reflect.TypeFor[square]())
	Register(reflect.TypeFor[*circle]())
}

type listNode struct {
	next  *listNode
	value int16
}

type sample struct {
	flag    bool
	small   int8
	large   uint64
	text    string
	grid    [2][2]int32
	numbers []int
	byName  map[string][]float32
	first   *listNode
	alias   *listNode
	self    *sample
	shapes  []shape
	cache   int `sim:"-"`
}

func generateSample(seed uint64) *sample {
	random := testkit.NewRandom(seed)
	s := &sample{
		flag: seed%2 == 0, small: int8(random.Uint32()), large: random.Uint64(), text: fmt.Sprint(random.IntN(9)),
		grid: [2][2]int32{{random.Int32(), -1}}, numbers: [][]int{nil, {}, {-70000, 3}}[random.IntN(3)],
	}
	if random.IntN(4) > 0 {
		s.self, s.byName = s, map[string][]float32{}
		for range random.IntN(9) {
			s.byName[fmt.Sprint(random.IntN(99))] = []float32{random.Float32()}
			s.first = &listNode{s.first, int16(random.Uint32())}
		}
		s.alias = s.first
		s.shapes = []shape{square{random.Float64()}, nil, &circle{random.Float32()}}[random.IntN(3):]
	}
	return s
}

func encodeState(state any) []byte { return new(Encoder).Append(nil, state) }

func TestStatesRoundTripThroughOneDecoderOnManyGoroutines(t *testing.T) {
	var workers sync.WaitGroup
	for worker := range uint64(4) {
		workers.Go(func() {
			var decoder Decoder
			var actual sample
			for seed := range uint64(100) {
				expected := generateSample(100*worker + seed)
				testkit.Check(decoder.Decode(encodeState(expected), &actual))
				isShared := actual.alias == actual.first && (actual.self == nil || actual.self == &actual)
				if !reflect.DeepEqual(&actual, expected) || !isShared {
					t.Errorf("seed %d: state = %+v, expected %+v", seed, actual, expected)
				}
			}
		})
	}
	workers.Wait()
}

func TestDecodingLeavesUnsavedFieldsAndAliasedMemoryAlone(t *testing.T) {
	table := []int{1, 2}
	actual := sample{numbers: table, cache: 5}
	testkit.Check(new(Decoder).Decode(encodeState(&sample{numbers: []int{8, 9}, cache: 6}), &actual))
	if actual.cache != 5 || !slices.Equal(table, []int{1, 2}) {
		t.Errorf("cache = %d and table = %v, expected 5 and [1 2]", actual.cache, table)
	}
}

func TestDecodingASimilarStateAllocatesNothing(t *testing.T) {
	source := sample{text: "a", numbers: []int{1}, byName: map[string][]float32{"b": {2}}, first: &listNode{}}
	source.shapes = []shape{&circle{1}}
	encoded := encodeState(&source)
	var decoder Decoder
	destination := new(sample)
	if count := testing.AllocsPerRun(10, func() { testkit.Check(decoder.Decode(encoded, destination)) }); count > 0 {
		t.Errorf("allocations = %v, expected 0", count)
	}
}

func TestEveryNaNHasOneEncoding(t *testing.T) {
	first, second := square{math.NaN()}, square{math.Float64frombits(0xfff8000000000123)}
	if a, b := encodeState(&first), encodeState(&second); !bytes.Equal(a, b) || Diff("", &first, &second, 1) != nil {
		t.Errorf("encodings = %x and %x, expected them equal", a, b)
	}
}

func TestAnUnregisteredTypeIsRefusedByName(t *testing.T) {
	err := Check(reflect.TypeFor[struct{ writer interface{ flush() } }]())
	if err == nil || !strings.Contains(err.Error(), ".writer holds the interface") {
		t.Errorf("error = %v, expected one about the field writer", err)
	}
	defer func() {
		if message := fmt.Sprint(recover()); !strings.Contains(message, "RegisterType[statecodec.triangle]") {
			t.Errorf("panic = %q, expected advice to register triangle", message)
		}
	}()
	encodeState(&sample{shapes: []shape{triangle{}}})
}

func TestDiffNamesEachPath(t *testing.T) {
	first := sample{numbers: []int{1}, byName: map[string][]float32{"a": nil}, shapes: []shape{square{1}}}
	second := sample{numbers: []int{2, 3}, first: &listNode{value: 4}, shapes: []shape{square{2}}}
	expected := []string{
		"len(game.numbers): 1, then 2",
		"game.numbers[0]: 1, then 2",
		"game.byName[a]: present, then missing",
		"game.first: <nil>, then {next: <nil>, value: 4}",
		"game.shapes[0].(statecodec.square).side: 1, then 2",
	}
	if actual := Diff("game", &first, &second, 9); !slices.Equal(actual, expected) {
		t.Errorf("differences = %q, expected %q", actual, expected)
	}
}

func FuzzDecodeState(f *testing.F) {
	for seed := range uint64(4) {
		f.Add(encodeState(generateSample(seed)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		var first, second sample
		if new(Decoder).Decode(data, &first) != nil {
			return
		}
		testkit.Check(new(Decoder).Decode(encodeState(&first), &second))
		if differences := Diff("", &first, &second, 3); len(differences) > 0 {
			t.Fatalf("a round trip changes the state: %q", differences)
		}
	})
}
