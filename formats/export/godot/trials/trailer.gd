extends "vehicle.gd"
## Parks a trailer. Then it tows it by its hitch at `turning_speed`, on a circle of `curvature` to the left.


func run() -> Dictionary:
	var result: Dictionary = {}
	var settle_seconds: float = input["settle_seconds"]
	_begin_with("parked", "Parked")
	await run_for(settle_seconds)
	result["parked_tilt"] = _vehicle.global_basis.y.angle_to(Vector3.UP)

	_begin_with("turn", "Towed round to the left")
	var hitch: Node3D = _vehicle.get("hitch")
	var tug: RigidBody3D = _add_tug(hitch.global_position)
	_vehicle.set("towed_by", tug)
	await run_for(settle_seconds)
	result["center_height"] = _center().y

	var top_speed: float = input["turning_speed"]
	var curvature: float = input["curvature"]
	var turning_seconds: float = input["turning_seconds"]
	var heading: Vector3 = Vector3.BACK
	var speed: float = 0.0
	while seconds() < settle_seconds + turning_seconds:
		speed = move_toward(speed, top_speed, top_speed / hertz())
		heading = heading.rotated(Vector3.UP, curvature * speed / hertz())
		tug.linear_velocity = heading * speed
		await tick()
	result["lag"] = _vehicle.global_basis.z.slide(Vector3.UP).signed_angle_to(heading, Vector3.UP)
	result["hitch_gap"] = hitch.global_position.distance_to(tug.global_position)
	result["overturned_in"] = "" if _is_upright() else "turn"
	return result


## It is far heavier than the trailer, and keeps its height.
func _add_tug(at: Vector3) -> RigidBody3D:
	var tug: RigidBody3D = RigidBody3D.new()
	tug.mass = 100.0 * _vehicle.mass
	tug.gravity_scale = 0.0
	tug.can_sleep = false
	tug.lock_rotation = true
	tug.axis_lock_linear_y = true
	var ball: SphereShape3D = SphereShape3D.new()
	ball.radius = at.y / 4.0
	add_body(tug, ball, Transform3D(Basis(), at))
	show_shape(ball, Transform3D.IDENTITY, "tug")
	track("tug", func() -> Transform3D: return tug.global_transform)
	return tug
