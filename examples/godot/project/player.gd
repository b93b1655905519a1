extends KinematicBody2D

const SPEED = 300
const YARD_SIZE = 120

var awake = false


func _physics_process(delta):
	if not awake:
		return
	var across = Input.get_action_strength("move_right") - Input.get_action_strength("move_left")
	var down = Input.get_action_strength("move_down") - Input.get_action_strength("move_up")
	var next = (position + Vector2(across, down) * SPEED * delta).round()
	position = Vector2(clamp(next.x, 0, YARD_SIZE), clamp(next.y, 0, YARD_SIZE))
