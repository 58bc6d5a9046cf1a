extends "trial.gd"
## Sets a vehicle down at its `placement`, drives it up to `speed` and stops it, and then turns it at `turning_speed`.
##
## `wheels` has the `name`, the `nodes` and the `carried_nodes` of each wheel.

## The cosine of the tilt at which it has gone over.
const OVERTURNED: float = 0.3

var _vehicle: VehicleBody3D


func run() -> Dictionary:
	var result: Dictionary = {}
	var limit: float = input["limit_seconds"]
	var wanted: float = input["speed"]
	var settle_seconds: float = input["settle_seconds"]

	_begin_with("straight", "Speeding up and stopping")
	await run_for(settle_seconds)
	result["center_height"] = _center().y
	var start: float = seconds()
	_vehicle.set("throttle", 1.0)
	while _speed() < wanted and seconds() < start + limit and _is_upright():
		await tick()
	result["speeding_seconds"] = seconds() - start
	var braked_at: Vector3 = _center()
	start = seconds()
	_vehicle.set("throttle", 0.0)
	_vehicle.set("foot_brake", 1.0)
	while _speed() > 0.002 * wanted and seconds() < start + limit and _is_upright():
		await tick()
	result["braking_distance"] = (_center() - braked_at).slide(Vector3.UP).length()
	await run_for(0.5)
	result["overturned_in"] = "" if _is_upright() else "straight"

	_begin_with("turn", "Turning left")
	_vehicle.set("steer", input["steer"])
	var turning_speed: float = input["turning_speed"]
	while seconds() < input["turning_seconds"]:
		_vehicle.set("throttle", clampf(2.0 * (1.0 - _speed() / turning_speed), 0.0, 1.0))
		await tick()
	result["curvature"] = _vehicle.angular_velocity.y / maxf(_speed(), 0.01 * turning_speed)
	if not _is_upright():
		result["overturned_in"] = "turn"
	return result


func _begin_with(id: String, title: String) -> void:
	begin(id, title, {"follow": "asset", "layers": input["layers"]})
	var side: float = input["floor_side"]
	add_floor(side)
	_vehicle = place(to_pose(input["placement"]))
	track_asset(_vehicle)
	var from_asset: Transform3D = _vehicle.global_transform.affine_inverse() * frame_of(_vehicle)
	var wheels: Array = _vehicle.get("wheels")
	for index: int in wheels.size():
		var wheel: VehicleWheel3D = wheels[index]
		var saved: Transform3D = wheel.get("saved_pose")
		var motion: Callable = func(method: String) -> Transform3D:
			var pose: Transform3D = wheel.call(method)
			return _vehicle.global_transform * pose * saved.affine_inverse() * from_asset
		var art: Dictionary = input["wheels"][index]
		track(str(art["name"]), motion.bind("pose"), {"nodes": art["nodes"]})
		if art.has("carried_track"):
			track(str(art["carried_track"]), motion.bind("carried_pose"), {"nodes": art["carried_nodes"]})
	measure("Speed", "km/h", func() -> float: return 3.6 * _speed())
	measure("Gear", "", func() -> float: return _vehicle.get("gear"))


func _center() -> Vector3:
	return _vehicle.to_global(_vehicle.center_of_mass)


func _speed() -> float:
	return _vehicle.linear_velocity.dot(_vehicle.global_basis.z)


func _is_upright() -> bool:
	return _vehicle.global_basis.y.y > OVERTURNED
