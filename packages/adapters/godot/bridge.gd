# Serves gametask's wire protocol for a Godot 3 project, with no change to the project:
#   GAMETASK_PORT=7070 godot3-server --path game --fixed-fps 60 -s /path/to/bridge.gd
# The game stands still between requests. Its main scene may define any of
#   gametask_setup(setup), gametask_observe() -> Dictionary, gametask_act(action) -> bool
extends SceneTree

const NOT_SUPPORTED = -32601
const NO_SUCH_ACTION = -32602

var frames_per_action = int(OS.get_environment("GAMETASK_FRAMES")) if OS.has_environment("GAMETASK_FRAMES") else 6
var peer
var request
var unread_lines = []
var frames_left = 0
var held_input = ""


func _initialize():
	var server = TCP_Server.new()
	if server.listen(int(OS.get_environment("GAMETASK_PORT")), "127.0.0.1") != OK:
		printerr("gametask bridge: cannot listen on GAMETASK_PORT")
		return
	while not server.is_connection_available():
		OS.delay_msec(2)
	peer = server.take_connection()
	peer.set_no_delay(true)
	server.stop()
	request = read_request()


# Runs before each physics frame. Returning true ends the engine.
func _iteration(_delta):
	if frames_left > 0:
		frames_left -= 1
		if frames_left == 1 and held_input:
			send_input(held_input, false)
			held_input = ""
		if frames_left > 0:
			return false
		answer({"result": observation()})
	while request:
		frames_left = begin(request.get("method"), request.get("params", {}))
		if frames_left > 0:
			return false
	return true


# The game has called quit() during an action, which is its end.
func _finalize():
	if request and frames_left > 0 and request.get("method") == "act":
		var seen = observation()
		if typeof(seen) == TYPE_DICTIONARY:
			seen.over = true
		send({"result": seen})


# Returns how many frames must pass before the answer, or 0 if it has answered.
func begin(method, params):
	if method == "reset":
		return restart(params)
	if method == "act":
		return act(params.action)
	if method == "observe":
		answer({"result": observation()})
	else:
		answer({"error": {"code": NOT_SUPPORTED, "message": "no method named %s" % method}})
	return 0


func restart(params):
	if current_scene:
		current_scene.free()
	paused = false
	seed(int(params.get("seed", 0)))
	# The engine's first draw is the same for all small seeds.
	randi()
	var path = ProjectSettings.get_setting("application/run/main_scene")
	var scene = load(path) if path else null
	if not scene:
		var message = "cannot load the main scene \"%s\". A fresh checkout needs one run with -e --quit" % path
		answer({"error": {"code": -32000, "message": message, "data": {"adapterFault": true}}})
		return 0
	var main = scene.instance()
	root.add_child(main)
	current_scene = main
	if params.has("setup") and main.has_method("gametask_setup"):
		main.gametask_setup(params.setup)
	return 1


func act(action):
	var frames = int(max(1, action.get("frames", frames_per_action)))
	var hooked = current_scene and current_scene.has_method("gametask_act")
	var handled = current_scene.gametask_act(action) if hooked else false
	# A script error makes the hook return null. That is the game's fault, not a refusal.
	if handled == null or handled or action.kind == "wait":
		return frames
	if InputMap.has_action(action.kind):
		held_input = action.kind
		send_input(held_input, true)
		# One more frame lets the game see the release.
		return frames + 1
	var button = buttons().get(action.get("button")) if action.kind == "click" else null
	if button:
		if button.toggle_mode:
			button.pressed = not button.pressed
		for step in ["button_down", "pressed", "button_up"]:
			button.emit_signal(step)
		return frames
	answer({"error": {"code": NO_SUCH_ACTION, "message": "no such action: %s" % encode(action)}})
	return 0


func send_input(name, pressed):
	var event = InputEventAction.new()
	event.action = name
	event.pressed = pressed
	event.strength = 1.0 if pressed else 0.0
	Input.parse_input_event(event)


func observation():
	var seen = {}
	if current_scene and current_scene.has_method("gametask_observe"):
		seen = current_scene.gametask_observe()
	if typeof(seen) != TYPE_DICTIONARY:
		return seen
	if not seen.has("state"):
		seen.state = describe(root)
	if not seen.has("actions"):
		seen.actions = []
		var inputs = InputMap.get_actions()
		inputs.sort()
		for name in inputs:
			if not name.begins_with("ui_"):
				seen.actions.append({"kind": name})
		if seen.actions.empty():
			for name in ["ui_left", "ui_right", "ui_up", "ui_down", "ui_accept"]:
				seen.actions.append({"kind": name})
		for label in buttons():
			seen.actions.append({"kind": "click", "button": label})
		seen.actions.append({"kind": "wait"})
	return seen


func buttons(node = root, found = {}):
	if node is BaseButton and node.is_visible_in_tree() and not node.disabled:
		var label = node.text if node is Button and node.text else plain_name(node)
		found[unused_key(found, label)] = node
	for child in node.get_children():
		buttons(child, found)
	return found


# A node is its script's variables, its place, its text and its children.
func describe(node):
	var fields = {}
	if node.get_script():
		for property in node.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and typeof(node.get(property.name)) != TYPE_OBJECT:
				fields[property.name] = node.get(property.name)
	if node is Node2D and (node.get_script() or node is CollisionObject2D):
		fields.position = node.position
	if node is Spatial and (node.get_script() or node is CollisionObject):
		fields.position = node.translation
	if (node is Label or node is RichTextLabel) and node.is_visible_in_tree():
		fields.text = node.text
	for child in node.get_children():
		var described = {} if child.is_queued_for_deletion() else describe(child)
		if not described.empty():
			fields[unused_key(fields, plain_name(child))] = described
	return fields


# The engine's own suffix, as in "@Coin@7", differs between two runs of one game.
func plain_name(node):
	if not node.name.begins_with("@"):
		return node.name
	var stem = node.name.split("@")[1]
	return stem if stem else node.get_class()


func unused_key(taken, name):
	var key = name
	var count = 1
	while taken.has(key):
		count += 1
		key = "%s %d" % [name, count]
	return key


func answer(outcome):
	send(outcome)
	request = read_request()


func send(outcome):
	outcome.jsonrpc = "2.0"
	outcome.id = request.get("id")
	peer.put_data((encode(outcome) + "\n").to_utf8())


# Blocks until a whole line has come. Null once the other side has gone.
func read_request():
	if unread_lines.empty():
		var bytes = PoolByteArray()
		while bytes.size() == 0 or bytes[bytes.size() - 1] != 10:
			var read = peer.get_data(int(max(1, peer.get_available_bytes())))
			if read[0] != OK:
				return null
			bytes.append_array(read[1])
		unread_lines = Array(bytes.get_string_from_utf8().split("\n", false))
	return parse_json(unread_lines.pop_front()) if unread_lines else read_request()


# `to_json` keeps only six digits, writes `nan` and `inf`, and turns vectors into strings.
func encode(value, depth = 0):
	var parts = PoolStringArray()
	match typeof(value):
		TYPE_NIL, TYPE_BOOL, TYPE_INT:
			return to_json(value)
		TYPE_REAL:
			if is_nan(value):
				return "NaN"
			if is_inf(value):
				return "Infinity" if value > 0 else "-Infinity"
			return str(value)
		TYPE_VECTOR2:
			return encode({"x": value.x, "y": value.y})
		TYPE_VECTOR3:
			return encode({"x": value.x, "y": value.y, "z": value.z})
		TYPE_OBJECT:
			return encode(plain_name(value)) if is_instance_valid(value) and value is Node else "null"
		TYPE_DICTIONARY:
			for key in value if depth < 50 else []:
				parts.append("%s:%s" % [quote(str(key)), encode(value[key], depth + 1)])
			return "{%s}" % parts.join(",")
	if typeof(value) < TYPE_ARRAY:
		return quote(str(value))
	for item in value if depth < 50 else []:
		parts.append(encode(item, depth + 1))
	return "[%s]" % parts.join(",")


func quote(text):
	var escaped = text.replace("\\", "\\\\").replace("\"", "\\\"")
	if escaped != escaped.strip_escapes():
		for code in range(1, 32):
			escaped = escaped.replace(char(code), "\\u%04x" % code)
	return "\"" + escaped + "\""
