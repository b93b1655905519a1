LIST pack = key, oil, matches
VAR coins = 0
VAR lampLit = false

The ferry is due at midnight, and the lighthouse is dark.
-> quay

=== quay ===
You stand on the quay.
+ [Walk to the inn] -> inn
+ [Search the beach] -> beach
+ [Try the lighthouse door] -> door
+ [Go home to bed] The ferry runs onto the rocks. -> END

=== beach ===
* [Turn over the old boat]
    ~ pack += key
    A key lies under it.
+ [Comb the sand]
    ~ coins += RANDOM(1, 2)
    Something glints.
+ [Go back] -> quay
- -> beach

=== inn ===
The innkeeper sells oil for 3 coins.
* {coins >= 3} [Buy oil]
    ~ coins -= 3
    ~ pack += oil
* [Ask for matches]
    ~ pack += matches
+ [Leave] -> quay
- -> inn

=== door ===
{pack ? key: -> lantern_room}
It is locked.
-> quay

=== lantern_room ===
The lamp is dry and cold. # music: wind
+ {pack ? (oil, matches)} [Fill and light the lamp]
    ~ lampLit = true
    The ferry turns for the harbour. -> END
+ [Climb down] -> quay
