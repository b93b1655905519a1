# Press Start, then walk over the coins. The game has no hooks for testing.
extends Node2D

const COINS = 3

var collected = 0


func start():
	$Start.hide()
	$Player.awake = true
	for _index in COINS:
		var coin = Area2D.new()
		coin.name = "Coin"
		coin.position = Vector2(1 + randi() % 4, randi() % 5) * 30
		coin.add_child($Player/Shape.duplicate())
		coin.connect("body_entered", self, "collect", [coin])
		add_child(coin)


func collect(_body, coin):
	coin.queue_free()
	collected += 1
	$Score.text = "Coins: %d/%d" % [collected, COINS]
