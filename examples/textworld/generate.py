"""Makes TextWorld quests: generate.py FOLDER FIRST_SEED COUNT. Quests that exist are kept."""

import json
import sys
from pathlib import Path

import textworld
from textworld.generator import QuestGenerationError

SHORTEST, LONGEST = 5, 15


def make_game(seed: int, steps: int) -> tuple[textworld.Game, textworld.GameOptions]:
    # Not every world has room for a quest of this length, so worlds are drawn until one does.
    for attempt in range(1000):
        options = textworld.GameOptions()
        options.seeds = seed * 1000 + attempt
        options.nb_rooms = steps
        options.nb_objects = 2 * steps
        options.quest_length = steps
        try:
            game = textworld.generator.make_game(options)
        except QuestGenerationError:
            continue
        if len(game.walkthrough) == steps:
            return game, options
    raise RuntimeError(f"No quest of {steps} steps for seed {seed}")


def main(folder: Path, first_seed: int, count: int) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(count):
        seed, steps = first_seed + index, SHORTEST + index % (LONGEST - SHORTEST + 1)
        summary = folder / f"{seed}.quest.json"
        if summary.exists():
            continue
        game, options = make_game(seed, steps)
        options.path = str(folder / f"{seed}.z8")
        options.force_recompile = True
        textworld.generator.compile_game(game, options)
        summary.write_text(json.dumps({"version": 1, "goal": game.objective, "steps": steps}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
