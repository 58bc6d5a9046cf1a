extends RigidBody3D
## One body that breaks into physcook's pieces where it is hit.
##
## The pieces form a tree, whose leaves are bonded to each other and perhaps anchored to the world. A blow breaks
## bonds, and each group of leaves that still holds together becomes a fragment: a RigidBody3D that can break again.
## This node stays as the anchored fragment, or else the heaviest. The others are its children, and move on their own.

## `pieces` are the bodies that one became. `point` is in the world, and `impulse` in N s.
signal broke(pieces: Array[RigidBody3D], point: Vector3, impulse: float)

## A bond gives way to an impulse of its strength times this. Seconds.
const BLOW_SECONDS: float = 1.0 / 60.0
## A contact that closes more slowly bears a weight, and is no blow. Metres a second.
const LEAST_BLOW_SPEED: float = 0.4
## Godot reports only so many contacts, and those with the floor must not crowd out a blow.
const CONTACTS_OF_SHAPE: int = 12
const MOST_CONTACTS: int = 2048
## The search for the nearest point of a hull takes a handful of steps.
const MOST_HULL_STEPS: int = 32
## A loose convex piece collides as this share of its size. At full size, shards wedge each other in their frame.
const LOOSE_SIZE: float = 0.98

## Multiplies the strength of every bond.
@export_range(0.01, 100.0, 0.01, "or_greater", "exp") var strength_scale: float = 1.0

## Drawn until the first break.
@export_storage var intact_art: NodePath
## Hidden. Its children are the leaves' meshes, in the order of the pieces.
@export_storage var piece_art: NodePath

# A value for each piece. The first is the whole object, and a parent comes before its children.
@export_storage var piece_parents: PackedInt32Array
@export_storage var piece_masses: PackedFloat32Array
@export_storage var piece_centers: PackedVector3Array
## Two for each piece: the low and the high corner of its bounds.
@export_storage var piece_corners: PackedVector3Array
## A piece has the shapes from its own entry up to the next.
@export_storage var piece_first_shapes: PackedInt32Array
@export_storage var shapes: Array[Shape3D]
@export_storage var shape_poses: Array[Transform3D]

## Two leaves for each bond. The second is -1 for an anchor.
@export_storage var bond_ends: PackedInt32Array
@export_storage var bond_areas: PackedFloat32Array
## Newtons.
@export_storage var bond_strengths: PackedFloat32Array
@export_storage var bond_centers: PackedVector3Array
## A crack is all the bonds between two siblings in the tree. An anchor's is -1.
@export_storage var bond_cracks: PackedInt32Array
## How many times as far a blow reaches each crack as one between two leaves.
@export_storage var crack_reaches: PackedFloat32Array
## The means over the leaves of the diagonal, and of the area of all their bonds.
@export_storage var leaf_size: float
@export_storage var leaf_bond_area: float


## Leaves that hold together. Every fragment's body has the frame of the whole object.
class Fragment:
	var body: RigidBody3D
	var leaves: Array[int] = []
	## Those that are whole.
	var bonds: Array[int] = []
	var colliders: Array[Node] = []
	var is_anchored: bool = false
	var mass: float = 0.0
	var center: Vector3


## The contacts of one tick with one other body.
class Blow:
	var other: RID
	var point: Vector3
	## From the other body into the fragment.
	var normal: Vector3
	## Along the normal, before the tick.
	var own_speed: float = 0.0
	var other_speed: float = 0.0
	var weight: float = 0.0


## A body that a blow can move.
class Party:
	var state: PhysicsDirectBodyState3D
	## From its centre of mass to the blow.
	var arm: Vector3
	## The way that it is pushed, and its speed that way before the tick.
	var normal: Vector3
	var speed_before: float
	## The speed that a unit impulse gives it there.
	var response: float

	func _init(body: PhysicsDirectBodyState3D, to_blow: Vector3, pushed: Vector3, speed: float) -> void:
		state = body
		arm = to_blow
		normal = pushed
		speed_before = speed
		var lever: Vector3 = arm.cross(normal)
		response = state.inverse_mass + lever.dot(state.inverse_inertia_tensor * lever)

	## No more than would stop the two from closing at this speed, since it may have met other things too.
	func impulse_taken(closing: float) -> float:
		var speed: float = normal.dot(state.linear_velocity + state.angular_velocity.cross(arm))
		return minf(speed - speed_before, closing) / response


var _fragments: Array[Fragment] = []
var _leaf_counts: PackedInt32Array
var _meshes: Dictionary[int, Node3D] = {}
var _bonds_of: Dictionary[int, PackedInt32Array] = {}
var _is_broken: PackedByteArray
var _is_intact: bool = true


func _ready() -> void:
	_is_broken.resize(bond_areas.size())
	_leaf_counts.resize(piece_parents.size())
	var leaves: Array[int] = []
	for piece: int in range(piece_parents.size() - 1, -1, -1):
		if _leaf_counts[piece] == 0:
			_leaf_counts[piece] = 1
			leaves.append(piece)
		if piece > 0:
			_leaf_counts[piece_parents[piece]] += _leaf_counts[piece]
	leaves.reverse()
	var meshes: Array[Node] = get_node(piece_art).get_children()
	for index: int in leaves.size():
		_meshes[leaves[index]] = meshes[index] as Node3D
		_bonds_of[leaves[index]] = PackedInt32Array()
	for end: int in bond_ends.size():
		if bond_ends[end] >= 0:
			_bonds_of[bond_ends[end]].append(end >> 1)

	var whole: Fragment = _make_fragment(leaves)
	whole.body = self
	for child: Node in get_children():
		# Those that a game has added to its instance have another owner.
		if child is CollisionShape3D and (child.owner == self or child.owner == null):
			whole.colliders.append(child)
	_fragments = [whole]
	_listen(whole)


func _physics_process(_delta: float) -> void:
	for fragment: Fragment in _living_fragments():
		if fragment.bonds.is_empty() or (fragment.body.sleeping and not fragment.body.freeze):
			continue
		var state: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(fragment.body.get_rid())
		if state == null or state.get_contact_count() == 0:
			continue
		for blow: Blow in _read_blows(state):
			if _take_blow(fragment, state, blow):
				break


## Breaks it as a blow of so many N s at this point of the world would, such as a bullet's, but does not push it.
## Returns whether a bond gave way.
func strike(point: Vector3, impulse: float) -> bool:
	var nearest: Fragment = null
	var least: float = INF
	for fragment: Fragment in _living_fragments():
		var local: Vector3 = fragment.body.to_local(point)
		var gap: float = _gap_to(_nearest_leaf(fragment, local), local)
		if gap < least:
			least = gap
			nearest = fragment
	if nearest == null:
		return false
	var leaf: int = _nearest_leaf(nearest, nearest.body.to_local(point))
	if nearest.bonds.is_empty() or impulse <= _impulse_to_free(leaf):
		return false
	_break_bonds(nearest, leaf, nearest.body.to_local(point), impulse)
	_split(nearest, point, impulse)
	return true


## Breaks every bond and anchor.
func shatter() -> void:
	_is_broken.fill(1)
	for fragment: Fragment in _living_fragments():
		if not fragment.bonds.is_empty():
			_split(fragment, fragment.body.to_global(fragment.center), 0.0)


## The bodies that it consists of, this one first. Free any of the others to clear debris.
func fragments() -> Array[RigidBody3D]:
	var bodies: Array[RigidBody3D] = []
	for fragment: Fragment in _living_fragments():
		bodies.append(fragment.body)
	return bodies


## The body that a leaf of the tree is part of, or null.
func body_of(leaf: int) -> RigidBody3D:
	if not _meshes.has(leaf) or not is_instance_valid(_meshes[leaf]):
		return null
	return self if _is_intact else _meshes[leaf].get_parent() as RigidBody3D


func _living_fragments() -> Array[Fragment]:
	var living: Array[Fragment] = []
	for fragment: Fragment in _fragments:
		if is_instance_valid(fragment.body) and fragment.body.is_inside_tree():
			living.append(fragment)
	return living


## Even what cannot break reports a contact, since Jolt then keeps those of its shapes apart and rests it more exactly.
func _listen(fragment: Fragment) -> void:
	var wanted: int = 1 if fragment.bonds.is_empty() else CONTACTS_OF_SHAPE * (fragment.colliders.size() + 2)
	fragment.body.max_contacts_reported = maxi(fragment.body.max_contacts_reported, mini(wanted, MOST_CONTACTS))


## Both of Godot's engines report a contact's velocities as they were before the tick.
func _read_blows(state: PhysicsDirectBodyState3D) -> Array[Blow]:
	var by_body: Dictionary[RID, Blow] = {}
	for index: int in state.get_contact_count():
		var normal: Vector3 = state.get_contact_local_normal(index)
		var own_speed: float = normal.dot(state.get_contact_local_velocity_at_position(index))
		var other_speed: float = normal.dot(state.get_contact_collider_velocity_at_position(index))
		var speed: float = other_speed - own_speed
		if speed < LEAST_BLOW_SPEED or _is_gone(state.get_contact_collider_id(index)):
			continue
		var blow: Blow = by_body.get_or_add(state.get_contact_collider(index), Blow.new())
		blow.other = state.get_contact_collider(index)
		blow.point += (state.get_contact_local_position(index) - state.transform.origin) * speed
		blow.normal += normal * speed
		blow.own_speed += own_speed * speed
		blow.other_speed += other_speed * speed
		blow.weight += speed
	var blows: Array[Blow] = by_body.values()
	for blow: Blow in blows:
		blow.point = state.transform.origin + blow.point / blow.weight
		blow.normal = blow.normal.normalized()
		blow.own_speed /= blow.weight
		blow.other_speed /= blow.weight
	return blows


## Whether the game has taken a body away since the tick. One that has no node has the id 0.
func _is_gone(id: int) -> bool:
	var node: Node = instance_from_id(id) as Node
	return id != 0 and (node == null or not node.is_inside_tree())


## Returns whether it broke anything.
func _take_blow(fragment: Fragment, state: PhysicsDirectBodyState3D, blow: Blow) -> bool:
	# A contact lies where the bodies were before the tick, unless a sweep found it where they are now.
	var local: Vector3 = _pose_before(state).affine_inverse() * blow.point
	var leaf: int = _nearest_leaf(fragment, local)
	var swept: Vector3 = state.transform.affine_inverse() * blow.point
	if 2.0 * _misfit(_nearest_leaf(fragment, swept), swept) < _misfit(leaf, local):
		local = swept
		leaf = _nearest_leaf(fragment, local)
	var parties: Array[Party] = []
	if not fragment.body.freeze:
		var own_arm: Vector3 = state.transform.basis * local - state.center_of_mass
		parties.append(Party.new(state, own_arm, blow.normal, blow.own_speed))
	if PhysicsServer3D.body_get_mode(blow.other) >= PhysicsServer3D.BODY_MODE_RIGID:
		var other: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(blow.other)
		var arm: Vector3 = blow.point - other.transform.origin - other.center_of_mass
		var arm_before: Vector3 = arm + other.linear_velocity * other.step
		arm = arm_before if arm_before.length() < arm.length() else arm
		parties.append(Party.new(other, arm, -blow.normal, -blow.other_speed))
	if parties.is_empty():
		return false

	var closing: float = blow.other_speed - blow.own_speed
	var response: float = 0.0
	for party: Party in parties:
		response += party.response
	# A projectile takes more than one of two free bodies would, if the floor backs its target.
	var impulse: float = maxf(closing / response, parties[-1].impulse_taken(closing))
	var borne: float = _impulse_to_free(leaf)
	if impulse <= borne:
		return false

	# The engine has stopped the two as if nothing gave way. What the bonds could not bear is given back, so that a
	# projectile goes on through.
	for party: Party in parties:
		var excess: float = maxf(party.impulse_taken(closing) - borne, 0.0)
		party.state.apply_impulse(-party.normal * excess, party.arm + party.state.center_of_mass)
	_break_bonds(fragment, leaf, local, impulse)
	_split(fragment, blow.point, impulse)
	return true


func _pose_before(state: PhysicsDirectBodyState3D) -> Transform3D:
	var turn: Vector3 = -state.angular_velocity * state.step
	var back: Basis = Basis() if turn.is_zero_approx() else Basis(turn.normalized(), turn.length())
	var center: Vector3 = state.transform.origin + state.center_of_mass - state.linear_velocity * state.step
	return Transform3D(back * state.transform.basis, center - back * state.center_of_mass)


## How badly a point fits as a contact with a leaf. The share of the centre outweighs an error of a few millimetres.
func _misfit(leaf: int, point: Vector3) -> float:
	return _gap_to(leaf, point) + 0.1 * point.distance_to(piece_centers[leaf])


## By its shapes, since the bounds of a frame, or of a crate's corner, also hold what lies within it.
func _nearest_leaf(fragment: Fragment, point: Vector3) -> int:
	# No leaf is nearer than its bounds, so most need no closer look.
	var by_bounds: Array[Vector2] = []
	for leaf: int in fragment.leaves:
		by_bounds.append(Vector2(_gap_to_bounds(leaf, point), leaf))
	by_bounds.sort()
	var nearest: int = fragment.leaves[0]
	var least: float = INF
	for entry: Vector2 in by_bounds:
		if entry.x >= least:
			break
		var leaf: int = int(entry.y)
		# The centre decides among shapes that overlap.
		var gap: float = _gap_to(leaf, point) + 0.001 * point.distance_to(piece_centers[leaf])
		if gap < least:
			least = gap
			nearest = leaf
	return nearest


func _gap_to_bounds(leaf: int, point: Vector3) -> float:
	return point.distance_to(point.clamp(piece_corners[2 * leaf], piece_corners[2 * leaf + 1]))


## From the nearest of its shapes, and zero inside one.
func _gap_to(leaf: int, point: Vector3) -> float:
	var least: float = INF
	for index: int in range(piece_first_shapes[leaf], piece_first_shapes[leaf + 1]):
		least = minf(least, _gap_to_shape(shapes[index], shape_poses[index].affine_inverse() * point))
	return maxf(least, 0.0) if least < INF else _gap_to_bounds(leaf, point)


## The engine answers only for shapes that are in the world, and a leaf's are not until it is loose.
static func _gap_to_shape(shape: Shape3D, point: Vector3) -> float:
	if shape is BoxShape3D:
		return (point.abs() - (shape as BoxShape3D).size / 2.0).maxf(0.0).length()
	if shape is SphereShape3D:
		return point.length() - (shape as SphereShape3D).radius
	if shape is CapsuleShape3D:
		var capsule: CapsuleShape3D = shape
		var reach: float = capsule.height / 2.0 - capsule.radius
		return point.distance_to(Vector3.UP * clampf(point.y, -reach, reach)) - capsule.radius
	if shape is ConvexPolygonShape3D:
		return _gap_to_hull(Transform3D(Basis(), -point) * (shape as ConvexPolygonShape3D).points)
	return INF


## From the origin, by the GJK algorithm: a triangle of the corners steps towards it for as long as that brings it nearer.
static func _gap_to_hull(corners: PackedVector3Array) -> float:
	var triangle: PackedVector3Array = [corners[0], corners[0], corners[0]]
	var nearest: Vector3 = corners[0]
	var gap: float = 0.0
	for _step: int in MOST_HULL_STEPS:
		var toward: Vector3 = nearest.normalized()
		var foremost: Vector3 = corners[0]
		for corner: Vector3 in corners:
			if corner.dot(toward) < foremost.dot(toward):
				foremost = corner
		# The whole hull lies beyond this plane. With the origin inside, no plane parts them, and the gap stays zero.
		gap = maxf(gap, foremost.dot(toward))
		var before: PackedVector3Array = triangle
		var has_moved: bool = false
		for side: int in 3:
			var tried: PackedVector3Array = [foremost, before[side], before[(side + 1) % 3]]
			var found: Vector3 = _nearest_on_triangle(tried)
			if found.length_squared() < nearest.length_squared():
				nearest = found
				triangle = tried
				has_moved = true
		if not has_moved:
			break
	return gap


## To the origin. The triangle may have no area.
static func _nearest_on_triangle(corners: PackedVector3Array) -> Vector3:
	var normal: Vector3 = (corners[1] - corners[0]).cross(corners[2] - corners[0]).normalized()
	var nearest: Vector3 = corners[0]
	var is_over_face: bool = true
	for side: int in 3:
		var from: Vector3 = corners[side]
		var to: Vector3 = corners[(side + 1) % 3]
		is_over_face = is_over_face and from.cross(to - from).dot(normal) > 0.0
		var on_edge: Vector3 = Geometry3D.get_closest_point_to_segment(Vector3.ZERO, from, to)
		if on_edge.length_squared() < nearest.length_squared():
			nearest = on_edge
	return normal * normal.dot(corners[0]) if is_over_face else nearest


func _impulse_to_free(leaf: int) -> float:
	var strength: float = 0.0
	for bond: int in _bonds_of[leaf]:
		if not _is_broken[bond]:
			strength += bond_strengths[bond]
	return strength * strength_scale * BLOW_SECONDS


## The area over which a blow's force has spread at this distance.
func _spread_at(away: float) -> float:
	return leaf_bond_area * (1.0 + (away / leaf_size) ** 2)


## The leaf that was hit comes free. Near it each bond fails by itself; farther off only whole cracks open.
func _break_bonds(fragment: Fragment, leaf: int, point: Vector3, impulse: float) -> void:
	var force: float = impulse / (BLOW_SECONDS * strength_scale)
	# The sums over each crack of the area, the strength, and the distance times the area.
	var faces: Dictionary[int, Vector3] = {}
	for bond: int in fragment.bonds:
		var area: float = bond_areas[bond]
		var sums: Vector3 = faces.get(bond_cracks[bond], Vector3.ZERO)
		var away: float = point.distance_to(bond_centers[bond])
		faces[bond_cracks[bond]] = sums + Vector3(area, bond_strengths[bond], area * away)
	for bond: int in fragment.bonds:
		var stress: float = force / _spread_at(point.distance_to(bond_centers[bond]))
		var breaks: bool = bond in _bonds_of[leaf] or stress * bond_areas[bond] > bond_strengths[bond]
		var crack: int = bond_cracks[bond]
		if not breaks and crack >= 0:
			var face: Vector3 = faces[crack]
			# The blow must also load the front along which the crack opens.
			var spread: float = _spread_at(face.z / face.x / crack_reaches[crack]) + sqrt(face.x * leaf_bond_area)
			breaks = force / spread * face.x > face.y
		if breaks:
			_is_broken[bond] = 1


func _make_fragment(leaves: Array[int]) -> Fragment:
	var fragment: Fragment = Fragment.new()
	fragment.leaves = leaves
	for leaf: int in leaves:
		fragment.mass += piece_masses[leaf]
		fragment.center += piece_centers[leaf] * piece_masses[leaf]
		for bond: int in _bonds_of[leaf]:
			if not _is_broken[bond] and bond_ends[2 * bond] == leaf:
				fragment.bonds.append(bond)
				fragment.is_anchored = fragment.is_anchored or bond_ends[2 * bond + 1] < 0
	fragment.center /= fragment.mass
	return fragment


## The groups that still hold together: the anchored ones as one and first, and then from the heaviest down.
func _find_fragments(leaves: Array[int]) -> Array[Fragment]:
	var found: Array[Fragment] = []
	var anchored: Array[int] = []
	var seen: Dictionary[int, bool] = {-1: true}
	for first: int in leaves:
		if seen.has(first):
			continue
		seen[first] = true
		var group: Array[int] = [first]
		var next: int = 0
		while next < group.size():
			for bond: int in _bonds_of[group[next]]:
				var neighbour: int = bond_ends[2 * bond] + bond_ends[2 * bond + 1] - group[next]
				if not _is_broken[bond] and not seen.has(neighbour):
					seen[neighbour] = true
					group.append(neighbour)
			next += 1
		var fragment: Fragment = _make_fragment(group)
		if fragment.is_anchored:
			anchored.append_array(group)
		else:
			found.append(fragment)
	found.sort_custom(func(a: Fragment, b: Fragment) -> bool: return a.mass > b.mass)
	if not anchored.is_empty():
		found.push_front(_make_fragment(anchored))
	return found


## Every point keeps its velocity.
func _split(whole: Fragment, point: Vector3, impulse: float) -> void:
	var parts: Array[Fragment] = _find_fragments(whole.leaves)
	if parts.size() == 1 and parts[0].is_anchored == whole.is_anchored:
		whole.bonds = parts[0].bonds
		return
	var state: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(whole.body.get_rid())
	var pose: Transform3D = whole.body.global_transform
	var velocity: Vector3 = state.get_velocity_at_local_position(Vector3.ZERO)
	var spin: Vector3 = state.angular_velocity
	# The game may have changed the mass.
	var mass_scale: float = whole.body.mass / whole.mass
	if _is_intact:
		_is_intact = false
		(get_node(intact_art) as Node3D).hide()
	for collider: Node in whole.colliders:
		whole.body.remove_child(collider)
		collider.queue_free()

	var bodies: Array[RigidBody3D] = []
	for part: Fragment in parts:
		var body: RigidBody3D = whole.body if part == parts[0] else _make_body(pose)
		part.body = body
		_add_colliders(part)
		_listen(part)
		body.mass = part.mass * mass_scale
		body.center_of_mass_mode = CENTER_OF_MASS_MODE_CUSTOM
		body.center_of_mass = part.center
		# Zero has the engine work it out from the shapes.
		body.inertia = Vector3.ZERO
		body.freeze = part.is_anchored
		if not body.is_inside_tree():
			add_child(body, true)
		for leaf: int in part.leaves:
			if _meshes[leaf].get_parent() != body:
				_meshes[leaf].reparent(body, false)
		if not part.is_anchored:
			body.sleeping = false
			body.linear_velocity = velocity + spin.cross(pose.basis * part.center)
			body.angular_velocity = spin
		bodies.append(body)
	_fragments[_fragments.find(whole)] = parts[0]
	_fragments.append_array(parts.slice(1))
	broke.emit(bodies, point, impulse)


func _make_body(pose: Transform3D) -> RigidBody3D:
	var body: RigidBody3D = RigidBody3D.new()
	body.name = "Fragment"
	body.top_level = true
	body.transform = pose
	for property: String in [
		"collision_layer", "collision_mask", "physics_material_override", "continuous_cd", "gravity_scale",
		"linear_damp", "linear_damp_mode", "angular_damp", "angular_damp_mode"
	]:
		body.set(property, get(property))
	return body


## A fragment collides as the fewest pieces of the tree that make it up.
func _add_colliders(fragment: Fragment) -> void:
	var counts: Dictionary[int, int] = {}
	for leaf: int in fragment.leaves:
		var piece: int = leaf
		while piece >= 0:
			counts[piece] = counts.get(piece, 0) + 1
			piece = piece_parents[piece]
	var cover: Dictionary[int, bool] = {}
	for leaf: int in fragment.leaves:
		var largest: int = leaf
		var piece: int = leaf
		while piece >= 0 and counts[piece] == _leaf_counts[piece]:
			if piece_first_shapes[piece] < piece_first_shapes[piece + 1]:
				largest = piece
			piece = piece_parents[piece]
		cover[largest] = true
	for piece: int in cover:
		for index: int in range(piece_first_shapes[piece], piece_first_shapes[piece + 1]):
			var collider: CollisionShape3D = CollisionShape3D.new()
			collider.shape = shapes[index]
			collider.transform = shape_poses[index]
			fragment.body.add_child(collider)
			fragment.colliders.append(collider)
	if fragment.colliders.size() == 1 and not fragment.is_anchored:
		var only: CollisionShape3D = fragment.colliders[0]
		only.transform = only.transform.scaled(Vector3.ONE * LOOSE_SIZE).translated(fragment.center * (1.0 - LOOSE_SIZE))
