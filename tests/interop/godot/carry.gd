extends "trial.gd"
## Drives off at full left lock, and gives the axes, in the vehicle's frame, of what its first wheel carries.


func run() -> Dictionary:
	begin()
	add_floor(100.0)
	var car: VehicleBody3D = scene.instantiate()
	add_child(car)
	car.set("steer", 1.0)
	car.set("throttle", 0.5)
	await run_for(1.5)
	var wheel: VehicleWheel3D = car.find_children("*", "VehicleWheel3D")[0]
	var axes: Array[Array] = []
	for path: NodePath in wheel.get("carried_nodes"):
		var art: Node3D = wheel.get_node(path)
		axes.append(from_vector(art.global_basis.z * car.global_basis))
	return {"steering": wheel.steering, "speed": car.linear_velocity.length(), "forward_axes": axes}
