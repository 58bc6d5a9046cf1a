extends "trial.gd"
## Does as a game would: parks a trailer, hitches it to the scene `car`, drives round a bend, stops, and lets it go.

var _trailer: VehicleBody3D


func run() -> Dictionary:
	var result: Dictionary = {}
	begin()
	add_floor(500.0)
	_trailer = scene.instantiate()
	add_child(_trailer)
	await run_for(2.0)
	result["parked_tilt"] = _tilt()

	var hitch: Node3D = _trailer.get("hitch")
	var car: VehicleBody3D = (load(str(input["car"])) as PackedScene).instantiate()
	car.position = Vector3(0.0, 0.0, hitch.global_position.z + 2.1)
	add_child(car)
	_trailer.set("towed_by", car)
	var ball: Vector3 = car.to_local(hitch.global_position)
	car.set("steer", 0.3)
	while seconds() < 10.0:
		car.set("throttle", clampf(5.0 - car.linear_velocity.length(), 0.0, 1.0))
		await tick()
	result["speed"] = _trailer.linear_velocity.dot(_trailer.global_basis.z)
	result["side_slip"] = _trailer.linear_velocity.dot(_trailer.global_basis.x)
	result["turn_ratio"] = _trailer.angular_velocity.y / car.angular_velocity.y
	result["hitch_gap"] = car.to_global(ball).distance_to(hitch.global_position)
	car.set("throttle", 0.0)
	car.set("foot_brake", 1.0)
	await run_for(2.0)
	car.free()
	await run_for(2.0)
	result["left_tilt"] = _tilt()
	result["left_speed"] = _trailer.linear_velocity.length()
	return result


func _tilt() -> float:
	return _trailer.global_basis.y.angle_to(Vector3.UP)
