extends RefCounted
## Decides which CharacterBody3D is the player when no behaviour says so.

const NON_PLAYER_PATTERN: String = "(^|[^a-z])(enemy|enemies|npcs?|mobs?|monsters?)($|[^a-z])"


## Returns the most likely of [param bodies]. The player is evident if exactly one is returned.
static func find_candidates(bodies: Array[Node]) -> Array[Node]:
	var candidates: Array[Node] = bodies
	for test: Callable in [_has_label.bind("^player$"), _has_camera, _has_label.bind("player")]:
		var matches: Array[Node] = candidates.filter(test)
		if matches:
			candidates = matches
	if candidates.any(_has_camera) or candidates.any(_has_label.bind("^player$")):
		return candidates
	return candidates.filter(
		func(body: Node) -> bool: return not _has_label(body, NON_PLAYER_PATTERN)
	)


static func _has_camera(body: Node) -> bool:
	return not body.find_children("*", "Camera3D", true, false).is_empty()


# Labels are the node's name, its scene's file name and its groups, in snake case.
static func _has_label(body: Node, pattern: String) -> bool:
	var expression: RegEx = RegEx.create_from_string(pattern)
	for label: String in (
		[body.name, body.scene_file_path.get_file().get_basename()] + Array(body.get_groups())
	):
		if expression.search(label.to_snake_case()):
			return true
	return false
