package collision

import (
	"math"
	"math/bits"

	"github.com/sequa-engine/sequa/core/geom"
)

// Proxy identifies a leaf of a Tree. It is never 0.
type Proxy int32

// Tree is a dynamic bounding volume hierarchy. The zero value is empty.
//
// Leaves are grouped into size classes, each an AVL-balanced tree, so a huge leaf never inflates the nodes of small
// ones. A leaf that moves gets a margin. Queries therefore return a superset, in an order that depends on the
// history: test each result exactly, and sort by a key.
type Tree[T any] struct {
	nodes       []treeNode // index 0 is unused
	values      []T
	freeNode    Proxy
	roots       [sizeClassCount]Proxy
	usedClasses uint32 // a bit for each nonzero root
}

const (
	sizeClassCount = 16 // each is 16 times the size of the previous
	maxTreeDepth   = 64
)

type treeNode struct {
	bounds    geom.Bounds
	parent    Proxy // for a free node, the next free node
	children  [2]Proxy
	height    int16 // 0 for a leaf
	sizeClass uint8 // of a leaf
}

// sumExtents is the cost of a node. Unlike the surface area, it is positive for a line.
func sumExtents(b *geom.Bounds) float32 {
	return (b.Max.X - b.Min.X) + (b.Max.Y - b.Min.Y) + (b.Max.Z - b.Min.Z)
}

func (t *Tree[T]) allocateNode() Proxy {
	if index := t.freeNode; index != 0 {
		t.freeNode = t.nodes[index].parent
		return index
	}
	if len(t.nodes) == 0 {
		t.nodes, t.values = make([]treeNode, 1), make([]T, 1)
	}
	t.nodes, t.values = append(t.nodes, treeNode{}), append(t.values, *new(T))
	return Proxy(len(t.nodes) - 1)
}

func (t *Tree[T]) releaseNode(index Proxy) {
	t.nodes[index], t.values[index], t.freeNode = treeNode{parent: t.freeNode}, *new(T), index
}

// Insert adds a leaf.
func (t *Tree[T]) Insert(bounds geom.Bounds, value T) Proxy {
	leaf := t.allocateNode()
	t.values[leaf] = value
	t.attachLeaf(leaf, bounds)
	return leaf
}

// Remove deletes a leaf.
func (t *Tree[T]) Remove(leaf Proxy) {
	t.detachLeaf(leaf)
	t.releaseNode(leaf)
}

// Move changes the bounds of a leaf. It takes constant time while they stay within the leaf's margin.
func (t *Tree[T]) Move(leaf Proxy, bounds geom.Bounds) {
	stored, size := &t.nodes[leaf].bounds, sumExtents(&bounds)
	outer, inner := convertBounds(*stored), convertBounds(bounds)
	if outer.contains(&inner) && sumExtents(stored) <= 4*size {
		return
	}
	t.detachLeaf(leaf)
	margin := geom.V(size, size, size).Scale(0.2)
	t.attachLeaf(leaf, geom.Bounds{Min: bounds.Min.Sub(margin), Max: bounds.Max.Add(margin)})
}

func (t *Tree[T]) attachLeaf(leaf Proxy, bounds geom.Bounds) {
	exponent := int(math.Float32bits(sumExtents(&bounds))>>23&0xff) - 127
	class := uint8(max(0, min(sizeClassCount-1, (exponent+18)/4)))
	t.nodes[leaf] = treeNode{bounds: bounds, sizeClass: class}
	sibling := t.roots[class]
	if sibling == 0 {
		t.roots[class] = leaf
		t.usedClasses |= 1 << class
		return
	}
	for t.nodes[sibling].height > 0 {
		children := t.nodes[sibling].children
		sibling = children[0]
		secondCost := computeInsertionCost(&t.nodes[children[1]].bounds, &bounds)
		if secondCost < computeInsertionCost(&t.nodes[sibling].bounds, &bounds) {
			sibling = children[1]
		}
	}
	parent := t.allocateNode()
	t.nodes[parent] = treeNode{children: [2]Proxy{sibling, leaf}}
	t.replaceNode(sibling, parent, class)
	t.nodes[sibling].parent, t.nodes[leaf].parent = parent, parent
	t.rebalance(parent)
}

// computeInsertionCost is the growth of a node, with the distance between the centers as a tie-breaker.
func computeInsertionCost(node, leaf *geom.Bounds) float32 {
	merged := mergeBounds(node, leaf)
	offset := node.Min.Add(node.Max).Sub(leaf.Min.Add(leaf.Max)).Abs()
	return sumExtents(&merged) - sumExtents(node) + geom.Mul(offset.X+offset.Y+offset.Z, 1.0/32)
}

func (t *Tree[T]) detachLeaf(leaf Proxy) {
	parent, class := t.nodes[leaf].parent, t.nodes[leaf].sizeClass
	if parent == 0 {
		t.roots[class] = 0
		t.usedClasses &^= 1 << class
		return
	}
	children := t.nodes[parent].children
	sibling := children[0] ^ children[1] ^ leaf
	t.replaceNode(parent, sibling, class)
	t.releaseNode(parent)
	t.rebalance(t.nodes[sibling].parent)
}

// replaceNode links replacement to the parent of old.
func (t *Tree[T]) replaceNode(old, replacement Proxy, class uint8) {
	parent := t.nodes[old].parent
	t.nodes[replacement].parent = parent
	switch children := &t.nodes[parent].children; {
	case parent == 0:
		t.roots[class] = replacement
	case children[0] == old:
		children[0] = replacement
	default:
		children[1] = replacement
	}
}

// orderByHeight returns the children of a node, the taller one first.
func (t *Tree[T]) orderByHeight(index Proxy) (taller, shorter Proxy) {
	children := t.nodes[index].children
	if t.nodes[children[1]].height > t.nodes[children[0]].height {
		return children[1], children[0]
	}
	return children[0], children[1]
}

func (t *Tree[T]) setChildren(index, first, second Proxy) {
	node, a, b := &t.nodes[index], &t.nodes[first], &t.nodes[second]
	a.parent, b.parent = index, index
	node.children, node.bounds = [2]Proxy{first, second}, mergeBounds(&a.bounds, &b.bounds)
	node.height = 1 + max(a.height, b.height)
}

// rebalance refits the nodes from index to the root. It rotates each whose children differ in height by more than 1.
func (t *Tree[T]) rebalance(index Proxy) {
	for ; index != 0; index = t.nodes[index].parent {
		taller, shorter := t.orderByHeight(index)
		if t.nodes[taller].height > 0 {
			taller, shorter = t.regroup(taller, shorter)
		}
		t.setChildren(index, taller, shorter)
	}
}

// computePairCost returns the surface area and the height of a parent of two nodes. The area is +Inf if that parent
// would not be balanced.
func (t *Tree[T]) computePairCost(first, second Proxy) (area float64, height int16) {
	a, b := &t.nodes[first], &t.nodes[second]
	height = 1 + max(a.height, b.height)
	if height-min(a.height, b.height) > 2 {
		return infinity, height
	}
	size := VectorOf(mergeBounds(&a.bounds, &b.bounds).Size())
	return size.Dot(Vector{size.Y, size.Z, size.X}), height
}

// regroup rearranges two siblings and their children into the balanced pair of least area, and returns that pair.
func (t *Tree[T]) regroup(taller, shorter Proxy) (first, second Proxy) {
	a, b := t.orderByHeight(taller)
	tallerCost, _ := t.computePairCost(a, b)
	heightDifference := t.nodes[taller].height - t.nodes[shorter].height
	if heightDifference > 0 {
		// Rotate: shorter trades its level with a child of taller.
		cost, _ := t.computePairCost(b, shorter)
		if t.nodes[a].height == t.nodes[b].height {
			if otherCost, _ := t.computePairCost(a, shorter); otherCost < cost {
				a, b, cost = b, a, otherCost
			}
		}
		if heightDifference > 1 || cost < tallerCost && t.nodes[a].height >= t.nodes[shorter].height {
			t.setChildren(taller, b, shorter)
			return taller, a
		}
	}
	if t.nodes[shorter].height == 0 {
		return taller, shorter
	}
	c, d := t.orderByHeight(shorter)
	shorterCost, _ := t.computePairCost(c, d)
	bestCost := tallerCost + shorterCost
	for _, group := range [2][4]Proxy{{a, c, b, d}, {a, d, b, c}} {
		firstCost, firstHeight := t.computePairCost(group[0], group[1])
		secondCost, secondHeight := t.computePairCost(group[2], group[3])
		if firstCost+secondCost < bestCost && max(firstHeight-secondHeight, secondHeight-firstHeight) <= 1 {
			bestCost = firstCost + secondCost
			t.setChildren(taller, group[0], group[1])
			t.setChildren(shorter, group[2], group[3])
		}
	}
	return taller, shorter
}

func (t *Tree[T]) pushRoots(stack *[maxTreeDepth + sizeClassCount]Proxy) (depth int) {
	for classes := t.usedClasses; classes != 0; classes &= classes - 1 {
		stack[depth] = t.roots[bits.TrailingZeros32(classes)]
		depth++
	}
	return depth
}

// AppendOverlaps appends the values of the leaves that may overlap bounds.
func (t *Tree[T]) AppendOverlaps(values []T, bounds geom.Bounds) []T {
	var stack [maxTreeDepth + sizeClassCount]Proxy
	for depth := t.pushRoots(&stack); depth > 0; {
		depth--
		switch node := &t.nodes[stack[depth]]; {
		case !node.bounds.Overlaps(bounds):
		case node.height == 0:
			values = append(values, t.values[stack[depth]])
		default:
			stack[depth], stack[depth+1] = node.children[0], node.children[1]
			depth += 2
		}
	}
	return values
}

// CastBox calls visit for the leaves that a box may touch while its center follows origin + t·direction, for t in
// [0, limit]. Zero half extents make it a ray. visit returns the new limit, and must not change the tree.
func (t *Tree[T]) CastBox(origin, direction, halfExtents Vector, limit float64, visit func(T) float64) {
	var stack [maxTreeDepth + sizeClassCount]Proxy
	ray := newSlabRay(origin, direction, halfExtents)
	for depth := t.pushRoots(&stack); depth > 0; {
		depth--
		switch node := &t.nodes[stack[depth]]; {
		case ray.intersect(&node.bounds, limit) == infinity:
		case node.height == 0:
			limit = visit(t.values[stack[depth]])
		default:
			near, far := node.children[0], node.children[1]
			a, b := &t.nodes[near].bounds, &t.nodes[far].bounds
			if VectorOf(b.Min.Add(b.Max).Sub(a.Min.Add(a.Max))).Dot(direction) < 0 {
				near, far = far, near
			}
			stack[depth], stack[depth+1] = far, near
			depth += 2
		}
	}
}
