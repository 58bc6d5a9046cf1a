extends VehicleWheel3D
## One wheel of a vehicle, with what Godot's own node has no place for. It starts at the top of its travel.

## The shares of an overlap with the bump stop, and of a braked wheel's speed, that a tick takes away. More shakes.
const STOPPING: float = 0.25
const HOLDING: float = 0.5
## Below this a tyre sticks. m/s.
const STANDING: float = 0.5

## How far it can rise from ride height, in metres.
@export var bump: float = 0.12
## Its part of the vehicle's mass, in kilograms.
@export var sprung_mass: float = 350.0
## About its axle, in kg m².
@export var inertia: float = 1.0
## Its angles to the left at full right lock, with the steering straight, and at full left lock. Radians.
@export var steering_angles: Vector3
## Of the gearbox's torque.
@export_range(0.0, 1.0) var drive_share: float = 0.0
@export_custom(PROPERTY_HINT_NONE, "suffix:N m") var brake_torque: float = 1500.0
@export_custom(PROPERTY_HINT_NONE, "suffix:N m") var handbrake_torque: float = 0.0
## Times the ground's friction, it gives the grip.
@export var tire_friction: float = 1.0
## The wheel at the other end of its anti-roll bar, and that bar's stiffness in N/m.
@export var bar_mate: VehicleWheel3D
@export var bar_stiffness: float = 0.0

@export_group("Art")
## What turns with it: nodes, and for each a bone's name if it is a Skeleton3D.
@export var art_nodes: Array[NodePath]
@export var art_bones: PackedStringArray
## The same for what steers and rises with it but does not spin, such as a brake caliper.
@export var carried_nodes: Array[NodePath]
@export var carried_bones: PackedStringArray
## Where the art has this wheel, in the vehicle's frame.
@export var saved_pose: Transform3D

## How far it has risen from ride height, in metres; and how hard it presses on the ground, in newtons.
var travel: float = 0.0
var ground_force: float = 0.0

var _vehicle: VehicleBody3D
var _top: Vector3
var _held: float = 0.0

## Of the art, in the wheel's frame.
var _places: Array[Transform3D] = []
var _carried_places: Array[Transform3D] = []


func _enter_tree() -> void:
	if _vehicle == null:
		_vehicle = get_parent()
		_top = position


func _exit_tree() -> void:
	# Godot takes the wheel's mounting from its transform whenever it enters the tree.
	transform = Transform3D(Basis(), _top)


func _ready() -> void:
	_places = _places_of(art_nodes, art_bones)
	_carried_places = _places_of(carried_nodes, carried_bones)


## Where the wheel is now, in the vehicle's frame. Godot puts its own node too low, by a share of the spring's squeeze.
func pose() -> Transform3D:
	return Transform3D(basis, _top + Vector3.UP * (minf(travel, bump) - bump))


## The same without its spin.
func carried_pose() -> Transform3D:
	return Transform3D(Basis(Vector3.UP, steering), pose().origin)


func measure(delta: float) -> void:
	if is_in_contact():
		travel = _vehicle.to_local(get_contact_point()).y + wheel_radius - (_top.y - bump)
	else:
		# In the air it hangs out in about a tenth of a second.
		travel = move_toward(travel, bump - wheel_rest_length, 10.0 * wheel_rest_length * delta)


## Adds the anti-roll bar and the bump stop to Godot's spring, and works out the load and the grip.
func bear(state: PhysicsDirectBodyState3D, mate_travel: float) -> void:
	ground_force = 0.0
	if not is_in_contact():
		return
	var arm: Vector3 = get_contact_point() - _vehicle.global_position
	# By now Godot has added the wheels' forces for the next tick, and has yet to add gravity.
	var coming: Vector3 = state.get_velocity_at_local_position(arm) + state.total_gravity * state.step
	var closing: float = -coming.dot(get_contact_normal())
	# Godot's ray starts a radius above the top of the travel, which shortens each distance by this share.
	var shortening: float = (wheel_rest_length + wheel_radius) / (wheel_rest_length + 2.0 * wheel_radius)
	var squeeze: float = (wheel_rest_length - bump + travel) * shortening
	var spring: float = maxf(_vehicle.mass * (suspension_stiffness * squeeze + damping_compression * closing), 0.0)
	var added: float = maxf(bar_stiffness * (travel - mate_travel), -spring)
	if travel > bump:
		added += maxf(STOPPING * sprung_mass * ((travel - bump) / state.step + closing) / state.step, 0.0)
	state.apply_force(get_contact_normal() * added, arm)
	ground_force = spring + added
	var ground: PhysicsBody3D = get_contact_body() as PhysicsBody3D
	wheel_friction_slip = tire_friction
	if ground != null:
		var friction: float = PhysicsServer3D.body_get_param(ground.get_rid(), PhysicsServer3D.BODY_PARAM_FRICTION)
		wheel_friction_slip *= absf(friction)


## Sets the tyre's force for the next tick, from those of the engine and of the brakes in newtons. Godot's own brake
## would shake a vehicle at rest, and lets a tyre pull with twice its grip.
func push(state: PhysicsDirectBodyState3D, drive: float, braking: float) -> void:
	engine_force = 0.0
	brake = 0.0
	if ground_force == 0.0:
		return
	var arm: Vector3 = get_contact_point() - _vehicle.global_position
	var ahead: Vector3 = (_vehicle.global_basis * basis.x).cross(get_contact_normal()).normalized()
	var velocity: Vector3 = state.get_velocity_at_local_position(arm)
	var ground: PhysicsBody3D = get_contact_body() as PhysicsBody3D
	if ground != null:
		var under: PhysicsDirectBodyState3D = PhysicsServer3D.body_get_direct_state(ground.get_rid())
		velocity -= under.get_velocity_at_local_position(get_contact_point() - ground.global_position)
	var coming_speed: float = (velocity + state.total_gravity * state.step).dot(ahead)
	var grip: float = wheel_friction_slip * ground_force
	var stopping: float = -HOLDING * sprung_mass * coming_speed / state.step
	# At rest the brake finds, over some ticks, the steady force that a slope calls for.
	var most_held: float = minf(braking, grip) if absf(coming_speed) < STANDING else 0.0
	_held = clampf(_held + 0.1 * stopping, -most_held, most_held)
	stopping += _held
	engine_force = clampf(drive + clampf(stopping - drive, -braking, braking), -grip, grip)
	# Godot's tyres resist only sideways speed, so on a slope they would creep.
	var aside: Vector3 = ahead.cross(get_contact_normal())
	var holding: float = clampf(-sprung_mass * state.total_gravity.dot(aside), -grip, grip)
	if velocity.slide(get_contact_normal()).length() < STANDING:
		state.apply_force(aside * holding, arm)


func move_art() -> void:
	# A fork may be the wheel's parent and a caliper its child, and moving a node moves those below it.
	_move(carried_nodes, carried_bones, _carried_places, carried_pose())
	_move(art_nodes, art_bones, _places, pose())
	_move(carried_nodes, carried_bones, _carried_places, carried_pose())


func _places_of(nodes: Array[NodePath], bones: PackedStringArray) -> Array[Transform3D]:
	var to_wheel: Transform3D = (_vehicle.global_transform * saved_pose).affine_inverse()
	var places: Array[Transform3D] = []
	for index: int in nodes.size():
		var node: Node3D = get_node(nodes[index])
		var saved: Transform3D = node.global_transform
		if node is Skeleton3D:
			saved *= (node as Skeleton3D).get_bone_global_pose((node as Skeleton3D).find_bone(bones[index]))
		places.append(to_wheel * saved)
	return places


func _move(nodes: Array[NodePath], bones: PackedStringArray, places: Array[Transform3D], to: Transform3D) -> void:
	for index: int in nodes.size():
		var node: Node3D = get_node(nodes[index])
		var placed: Transform3D = _vehicle.global_transform * to * places[index]
		if node is Skeleton3D:
			var skeleton: Skeleton3D = node
			var bone: int = skeleton.find_bone(bones[index])
			skeleton.set_bone_global_pose(bone, node.global_transform.affine_inverse() * placed)
		else:
			node.global_transform = placed
