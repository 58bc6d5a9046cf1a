extends "vehicle.gd"
## A vehicle with no engine. Set [member towed_by] to hitch it. Until then it is parked, on its brake and its stand.

## What tows it. The two are joined at the hitch as they stand when this is set, so put them together first.
@export var towed_by: PhysicsBody3D:
	set(body):
		towed_by = body
		if is_node_ready():
			_couple()
@export var hitch: Marker3D
## The leg that holds its nose up while it is parked. One with a steered front axle has none.
@export var stand: CollisionShape3D

var _ball: PinJoint3D


func _ready() -> void:
	super()
	# What tows it may come later in the tree.
	_couple.call_deferred()


func _physics_process(delta: float) -> void:
	if _ball != null and not is_instance_valid(towed_by):
		towed_by = null
	if _ball != null and "foot_brake" in towed_by:
		foot_brake = towed_by.get("foot_brake")
		handbrake = towed_by.get("handbrake")
	steer = _trailing_steer()
	super(delta)


func _couple() -> void:
	if _ball != null:
		_ball.free()
		_ball = null
	var is_towed: bool = is_instance_valid(towed_by)
	foot_brake = 0.0
	handbrake = 0.0 if is_towed else 1.0
	if stand != null:
		stand.set_deferred("disabled", is_towed)
	if is_towed:
		_ball = PinJoint3D.new()
		hitch.add_child(_ball)
		_ball.node_a = _ball.get_path_to(towed_by)
		_ball.node_b = _ball.get_path_to(self)


## Aims a steered front axle at the centre of the turn that it is making.
func _trailing_steer() -> float:
	var front: Wheel = wheels[0]
	var lock: float = (front.steering_angles.z - front.steering_angles.x) / 2.0
	if is_zero_approx(lock):
		return 0.0
	var aside: float = angular_velocity.dot(global_basis.y) * (front.position.z - wheels[-1].position.z)
	return clampf(atan2(aside * signf(speed), maxf(absf(speed), CRAWL)) / lock, -1.0, 1.0)
