"""A small fishing game: buy bait, catch fish, and sell them to afford a boat."""

import random

from gametask_bridge import NoSuchAction, serve

PRICES = {"bait": 1, "boat": 20}
FISH_PRICE = 4


class Fishing:
    def reset(self, seed, setup=None):
        self.random = random.Random(seed)
        self.state = {"place": "shop", "gold": 3, "bait": 0, "fish": 0, "boat": 0, **(setup or {})}
        return self.observe("The shop sells bait and a boat.")

    def act(self, action):
        if action not in self.actions():
            raise NoSuchAction(f"you cannot {action['kind']} now")
        return self.observe(getattr(self, action["kind"])(action))

    def observe(self, text=""):
        return {"state": self.state, "text": text, "actions": self.actions()}

    def actions(self):
        state = self.state
        if state["place"] == "pier":
            return [{"kind": "go", "to": "shop"}, {"kind": "cast" if state["bait"] else "dig"}]
        buys = [{"kind": "buy", "item": item} for item, price in PRICES.items() if price <= state["gold"]]
        return [{"kind": "go", "to": "pier"}, *buys, *([{"kind": "sell"}] if state["fish"] else [])]

    def go(self, action):
        self.state["place"] = action["to"]
        return f"You walk to the {action['to']}."

    def buy(self, action):
        self.state["gold"] -= PRICES[action["item"]]
        self.state[action["item"]] += 1
        return f"You buy the {action['item']}."

    def dig(self, _action):
        self.state["bait"] += 1
        return "You dig up a worm."

    def cast(self, _action):
        self.state["bait"] -= 1
        caught = self.random.random() < 0.7
        self.state["fish"] += caught
        return "You catch a fish." if caught else "The bait is gone."

    def sell(self, _action):
        self.state["fish"] -= 1
        self.state["gold"] += FISH_PRICE
        return "You sell a fish."


if __name__ == "__main__":
    serve(Fishing())
