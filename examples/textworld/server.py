"""Serves one TextWorld game over gametask's wire protocol: server.py GAME.z8"""

import json
import sys

import textworld

# Only what a player is told: no facts, no walkthrough, no intermediate reward.
INFOS = textworld.EnvInfos(description=True, inventory=True, admissible_commands=True, won=True, lost=True)


class Quest:
    def __init__(self, path: str) -> None:
        self.env = textworld.start(path, request_infos=INFOS)
        self.told = None

    def reset(self, seed: int, setup: object = None) -> dict:
        self.told = self.env.reset()
        # The opening text is a banner and the goal, which the task already has.
        return self.observation(self.told.description)

    def act(self, action: dict) -> dict:
        command = f"{action['kind']} {action.get('target', '')}".strip()
        if command not in self.told.admissible_commands:
            return {**self.observation("You can't do that."), "rejected": True}
        self.told, _, _ = self.env.step(command)
        # After the prompt comes the status line, with a move counter.
        return self.observation(self.told.feedback.rsplit("\n>", 1)[0])

    def observation(self, text: str) -> dict:
        told = self.told
        commands = (command.partition(" ") for command in told.admissible_commands)
        return {
            "state": {
                "room": told.description.strip(),
                "inventory": told.inventory.strip(),
                "won": told.won,
                "lost": told.lost,
            },
            "text": text.strip(),
            "actions": [{"kind": verb, "target": rest} if rest else {"kind": verb} for verb, _, rest in commands],
            "over": told.won or told.lost,
        }


def main(path: str) -> None:
    quest = Quest(path)
    methods = {"reset": quest.reset, "act": quest.act}
    for line in sys.stdin:
        request = json.loads(line)
        if request["method"] in methods:
            answer = {"result": methods[request["method"]](**request["params"])}
        else:
            answer = {"error": {"code": -32601, "message": "not supported"}}
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **answer}), flush=True)


if __name__ == "__main__":
    main(sys.argv[1])
