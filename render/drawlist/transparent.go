package drawlist

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/sequa-engine/sequa/core/geom"
)

// TransparentItem is a primitive, or one surface of a mesh instance with that surface's bounding box as its Item.
type TransparentItem struct {
	Item
	// Surface and Instance are nil for a primitive.
	Surface  *Surface
	Instance *MeshInstance
}

func newSurfaceItem(instance *MeshInstance, surface *Surface) TransparentItem {
	item := TransparentItem{instance.Item, surface, instance}
	item.Center = instance.Matrix.TransformPoint(surface.bounds.center)
	item.Shape.Half = surface.bounds.half.Mul(instance.Object.Scale.Abs())
	item.Radius = item.Shape.Half.Len()
	return item
}

const (
	// The distance to the center misorders items in proportion to their size. So the largest items are compared
	// with every other one: as many as fit in maxPairCount pairs, and at least minLargeItemCount.
	maxPairCount      = 1 << 14
	minLargeItemCount = 4
	// dominantSizeRatio is how much larger an item must be for the distance to its center to be meaningless. Where
	// not all pairs fit, only items that much larger than the mean are compared.
	dominantSizeRatio = 3
	// minLargePixelRadius is the radius on screen below which an item is never one of those.
	minLargePixelRadius = 4
	// minSeparation is the fraction of its own support distance by which an item's center must be beyond a face of
	// another to count as being on that side. 1 is contact, and a ball that floats in water has less.
	minSeparation = 0.5
)

type sortKey struct {
	distance float32
	index    int32
}

// orderConstraint says that the item of rank first must be drawn before that of rank second.
type orderConstraint struct{ first, second int32 }

// transparentSorter orders items by distance, then sorts them topologically under the constraints that
// separating planes give.
type transparentSorter struct {
	items []TransparentItem
	keys  []sortKey // from far to near; the position here is an item's rank

	largeRanks  []int32
	bounds      []screenBounds // by rank
	constraints []orderConstraint
	// The ranks that must follow rank r are successors[offsets[r]:offsets[r+1]].
	offsets, successors []int32
	inDegrees           []int32  // by rank: the predecessors that are not yet drawn; negative once it is drawn
	readyRanks          []uint64 // a bit for each rank whose in-degree is 0
}

func (s *transparentSorter) reset() { s.items = s.items[:0] }

func (s *transparentSorter) add(item TransparentItem) { s.items = append(s.items, item) }

func (s *transparentSorter) itemAt(rank int32) *TransparentItem { return &s.items[s.keys[rank].index] }

// resize returns a zeroed slice of that length, reusing the memory of values.
func resize[T any](values []T, length int) []T {
	values = slices.Grow(values[:0], length)[:length]
	clear(values)
	return values
}

func (s *transparentSorter) appendSorted(sorted []TransparentItem, view *View) []TransparentItem {
	s.keys = s.keys[:0]
	for index := range s.items {
		center := s.items[index].Center
		distance := center.Dot(center)
		if view.Orthographic {
			distance = -center.Z
		}
		s.keys = append(s.keys, sortKey{distance, int32(index)})
	}
	slices.SortFunc(s.keys, s.compareFarToNear)
	s.findConstraints(view)
	s.indexConstraints()
	return s.appendInTopologicalOrder(sorted)
}

// compareFarToNear breaks ties by appearance, so that the order of creation has no effect.
func (s *transparentSorter) compareFarToNear(first, second sortKey) int {
	if first.distance != second.distance {
		return cmp.Compare(second.distance, first.distance)
	}
	a, b := &s.items[first.index], &s.items[second.index]
	if a.Instance != nil && a.Instance == b.Instance && a.Radius == b.Radius {
		return cmp.Compare(a.Surface.Index, b.Surface.Index)
	}
	appearanceA, appearanceB := a.listAppearance(), b.listAppearance()
	return cmp.Or(slices.Compare(appearanceA[:], appearanceB[:]), cmp.Compare(first.index, second.index))
}

func (i *Item) listAppearance() [7]float32 {
	color := i.Object.Color
	return [...]float32{i.Shape.Half.Dot(i.Shape.Half), color.R, color.G, color.B, color.A, i.Center.X, i.Center.Y}
}

// selectLargeItems sets largeRanks, in ascending order.
func (s *transparentSorter) selectLargeItems() {
	limit := max(maxPairCount/max(len(s.keys), 1), minLargeItemCount)
	s.largeRanks = s.largeRanks[:0]
	minRadius := float32(0)
	if limit < len(s.keys) {
		for index := range s.items {
			minRadius += s.items[index].Radius
		}
		minRadius *= dominantSizeRatio / float32(len(s.items))
	}
	compareSize := func(rank int32, item *TransparentItem) int {
		other := s.itemAt(rank)
		if other.PixelRadius > item.PixelRadius ||
			other.PixelRadius == item.PixelRadius && other.Radius >= item.Radius {
			return -1
		}
		return 1
	}
	for rank := range int32(len(s.keys)) {
		item := s.itemAt(rank)
		isFull := len(s.largeRanks) == limit
		if !item.InView || item.PixelRadius < minLargePixelRadius || item.Radius < minRadius ||
			isFull && compareSize(s.largeRanks[limit-1], item) < 0 {
			continue
		}
		position, _ := slices.BinarySearchFunc(s.largeRanks, item, compareSize)
		s.largeRanks = slices.Insert(s.largeRanks[:min(len(s.largeRanks), limit-1)], position, rank)
	}
	slices.Sort(s.largeRanks)
}

func (s *transparentSorter) findConstraints(view *View) {
	s.constraints = s.constraints[:0]
	s.selectLargeItems()
	if len(s.largeRanks) == 0 {
		return
	}
	s.bounds = resize(s.bounds, len(s.keys))
	for _, large := range s.largeRanks {
		s.bounds[large], _ = view.computeScreenBounds(&s.itemAt(large).Item)
	}
	for rank := range int32(len(s.keys)) {
		item := &s.itemAt(rank).Item
		others := s.largeRanks
		if position, isLarge := slices.BinarySearch(others, rank); isLarge {
			others = others[:position] // each pair once
		} else if item.InView {
			s.bounds[rank] = view.estimateScreenBounds(item)
		}
		for _, large := range others {
			if s.bounds[rank].overlaps(&s.bounds[large]) {
				s.addConstraint(min(rank, large), max(rank, large), view)
			}
		}
	}
}

func (s *transparentSorter) addConstraint(farRank, nearRank int32, view *View) {
	far, near := &s.itemAt(farRank).Item, &s.itemAt(nearRank).Item
	switch findOcclusion(far, near, view) {
	case firstIsInFront:
		s.constraints = append(s.constraints, orderConstraint{nearRank, farRank})
	case secondIsInFront:
		s.constraints = append(s.constraints, orderConstraint{farRank, nearRank})
	case occlusionUnknown: // items of similar size keep their order by distance
		if max(far.Radius, near.Radius) < dominantSizeRatio*min(far.Radius, near.Radius) {
			s.constraints = append(s.constraints, orderConstraint{farRank, nearRank})
		}
	case noOcclusion:
	}
}

// indexConstraints is a counting sort by the first rank.
func (s *transparentSorter) indexConstraints() {
	s.offsets, s.inDegrees = resize(s.offsets, len(s.keys)+2), resize(s.inDegrees, len(s.keys))
	for _, constraint := range s.constraints {
		s.offsets[constraint.first+2]++
		s.inDegrees[constraint.second]++
	}
	for index := 2; index < len(s.offsets); index++ {
		s.offsets[index] += s.offsets[index-1]
	}
	s.successors = resize(s.successors, len(s.constraints))
	for _, constraint := range s.constraints {
		s.successors[s.offsets[constraint.first+1]] = constraint.second
		s.offsets[constraint.first+1]++
	}
}

// appendInTopologicalOrder is Kahn's algorithm, always taking the farthest item that is ready. In a cycle none is
// ready, and it takes the farthest that remains.
func (s *transparentSorter) appendInTopologicalOrder(sorted []TransparentItem) []TransparentItem {
	s.readyRanks = resize(s.readyRanks, (len(s.keys)+63)/64)
	for rank, inDegree := range s.inDegrees {
		if inDegree == 0 {
			s.readyRanks[rank/64] |= 1 << (rank % 64)
		}
	}
	firstRemaining, word := 0, 0 // no word before this one has a bit set
	for range s.keys {
		for s.inDegrees[firstRemaining] < 0 {
			firstRemaining++
		}
		for word < len(s.readyRanks) && s.readyRanks[word] == 0 {
			word++
		}
		rank := firstRemaining
		if word < len(s.readyRanks) {
			rank = 64*word + bits.TrailingZeros64(s.readyRanks[word])
			s.readyRanks[word] &= s.readyRanks[word] - 1
		}
		sorted, s.inDegrees[rank] = append(sorted, *s.itemAt(int32(rank))), -1
		for _, successor := range s.successors[s.offsets[rank]:s.offsets[rank+1]] {
			s.inDegrees[successor]--
			if s.inDegrees[successor] == 0 {
				s.readyRanks[successor/64] |= 1 << (successor % 64)
				word = min(word, int(successor/64))
			}
		}
	}
	return sorted
}

// occlusion says which of two items is in front wherever they overlap on screen.
type occlusion int

const (
	occlusionUnknown occlusion = iota // they intersect deeply
	noOcclusion
	firstIsInFront
	secondIsInFront
)

// orientedShape is an item with its axes in view space.
type orientedShape struct {
	*Item
	axes [3]geom.Vec3
}

func newOrientedShape(item *Item) orientedShape {
	x, y, z := item.Rotation.Axes()
	return orientedShape{item, [3]geom.Vec3{x, y, z}}
}

func (o *orientedShape) computeSupportDistance(direction geom.Vec3) float32 {
	return o.Shape.Reach(geom.V(direction.Dot(o.axes[0]), direction.Dot(o.axes[1]), direction.Dot(o.axes[2])))
}

// findOcclusion looks for a plane between two items. The one on the camera's side of it is in front.
func findOcclusion(first, second *Item, view *View) occlusion {
	offset := second.Center.Sub(first.Center)
	if distance := offset.Len(); distance > first.Radius+second.Radius {
		return orderByPlane(first, second, offset.Scale(1/distance), first.Radius, second.Radius, view)
	}
	a, b := newOrientedShape(first), newOrientedShape(second)
	normals := [16]geom.Vec3{offset.Unit(), a.axes[0], a.axes[1], a.axes[2], b.axes[0], b.axes[1], b.axes[2]}
	bestSeparation, bestOrder := float32(minSeparation), occlusionUnknown
	firstContains, secondContains := !first.Shape.Round, !second.Shape.Round
	for index := range normals {
		normal := normals[index]
		if index >= 7 {
			normal = a.axes[(index-7)/3].Cross(b.axes[(index-7)%3])
		}
		distance := normal.Dot(offset)
		if distance < 0 {
			normal, distance = normal.Scale(-1), -distance
		}
		supportA, supportB := a.computeSupportDistance(normal), b.computeSupportDistance(normal)
		if distance > supportA+supportB && normal.Dot(normal) > 1e-6 {
			return orderByPlane(first, second, normal, supportA, supportB, view)
		}
		// Where the two intersect, a face of a box still orders an item that is mostly outside it.
		switch {
		case index >= 1 && index < 4 && !first.Shape.Round:
			firstContains = firstContains && distance+supportB <= supportA
			if distance-supportA > geom.Mul(bestSeparation, supportB) {
				bestSeparation = (distance - supportA) / supportB
				bestOrder = orderByPlane(first, second, normal, supportA, distance-supportA, view)
			}
		case index >= 4 && index < 7 && !second.Shape.Round:
			secondContains = secondContains && distance+supportA <= supportB
			if distance-supportB > geom.Mul(bestSeparation, supportA) {
				bestSeparation = (distance - supportB) / supportA
				bestOrder = orderByPlane(first, second, normal, distance-supportB, supportB, view)
			}
		}
	}
	switch { // only the outside of a box is drawn, so it is in front of its contents
	case firstContains && !secondContains:
		return firstIsInFront
	case secondContains && !firstContains:
		return secondIsInFront
	case bestOrder == noOcclusion:
		return occlusionUnknown
	}
	return bestOrder
}

// orderByPlane takes a normal that points from first to second, and each item's support distance along it.
func orderByPlane(first, second *Item, normal geom.Vec3, firstSupport, secondSupport float32, view *View) occlusion {
	// These are the camera's signed distances from the two ends of the gap. An orthographic camera is infinitely far.
	pastFirst, pastSecond := -normal.Dot(first.Center)-firstSupport, secondSupport-normal.Dot(second.Center)
	if view.Orthographic {
		pastFirst, pastSecond = normal.Z, normal.Z
	}
	switch {
	case pastFirst < 0:
		return firstIsInFront
	case pastSecond > 0:
		return secondIsInFront
	}
	return noOcclusion
}
