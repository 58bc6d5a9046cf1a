extends "trial.gd"
## Throws a ball along -Z at a destructible on a floor, at `point`. Then strikes a fresh one at each of `strikes`.


func run() -> Dictionary:
	var asset: RigidBody3D = _stand()
	var point: Vector3 = to_vector(input["point"])
	var radius: float = input["radius"]
	var mass: float = input["mass"]
	var speed: float = input["speed"]
	var ball: RigidBody3D = add_ball(radius, mass, point + Vector3.BACK)
	ball.linear_velocity = Vector3.FORWARD * speed
	await run_for(2.0)
	var result: Dictionary = {"ball": from_vector(ball.global_position), "thrown": _describe(asset)}

	var struck: Array[Array] = []
	for place_struck: Variant in input["strikes"]:
		asset = _stand()
		await tick()
		asset.call("strike", to_vector(place_struck), input["impulse"])
		struck.append(_describe(asset))
	result["struck"] = struck
	return result


func _stand() -> RigidBody3D:
	begin()
	add_floor(200.0)
	return place()


## Each fragment's mass, and its centre as it was modelled and as it is.
func _describe(asset: RigidBody3D) -> Array[Dictionary]:
	var pieces: Array[Dictionary] = []
	for body: RigidBody3D in asset.call("fragments"):
		var center: Vector3 = body.center_of_mass
		pieces.append({"mass": body.mass, "from": from_vector(center), "to": from_vector(body.to_global(center))})
	return pieces
