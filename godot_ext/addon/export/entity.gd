extends RefCounted
## The art, colliders and behaviour that become one object of the scene file.

enum Kind { ART, SOLID, TRIGGER }

const Behaviour := preload("../behaviour.gd")
const Part := preload("part.gd")

## The node that the object stands for.
var node: Node3D
## In world space.
var transform: Transform3D
## The default name of the object.
var name: String
## What its meshes are called in the .glb.
var mesh_name: String
var kind: Kind = Kind.ART
var art: Array[Part] = []
var colliders: Array[Part] = []
var behaviour: Behaviour
var is_player: bool = false
## The node that makes it dynamic, or null.
var rigid_body: RigidBody3D
## Whether the meshes under [member node] are its art.
var merges_art: bool = true
## Whether the bodies or areas of its kind under [member node] are its colliders.
var merges_bodies: bool = false
## The enclosing entity whose behaviour moves or spins this one, or null.
var carrier: RefCounted
## If not empty, one object is written at each of these world positions, by name.
var instances: Dictionary[String, Vector3] = {}


func has_role() -> bool:
	return behaviour != null and behaviour.role != Behaviour.Role.SCENERY


func has_behaviour_motion() -> bool:
	return behaviour != null and (behaviour.move_by != Vector3.ZERO or behaviour.spin_speed != 0)
