import type { Action } from 'gametask';
import type { Entry } from '../../entry.ts';
import { createGame, type Scene } from './game.ts';

const typed = (...passages: string[]): Action[] =>
  passages.flatMap((passage) => passage.split(', ')).map((line) => ({ kind: 'command', line }));

function has(scene: Scene, item: string): boolean {
  return scene.carrying.some(({ name, contents }) => name === item || contents?.includes(item));
}

function packed(...items: string[]) {
  return (scene: Scene) => {
    const contents = scene.carrying.find(({ name }) => name === 'satchel')?.contents ?? [];
    return items.every((item) => contents.includes(item));
  };
}

const TRADE_FOR_COMET = 'go north, go west, open pantry, take biscuit, go east, go north, give biscuit to magpie';
const LANTERN_FROM_GARDEN = 'go east, take lantern, go west, go south';
const MOON_FROM_HALL = 'go west, go down, light lantern, open crate, take moon';
const KEY_FROM_CELLAR = 'go up, go east, go east, open desk, take key';
const SUN_FROM_LIBRARY = 'go west, go up, go east, unlock strongbox, open strongbox, take sun';

export const entry: Entry<Scene> = {
  name: 'starwick-house',
  genre: 'text adventure',
  create: createGame,
  tasks: [
    {
      goal: 'Get the comet from the magpie',
      done: (scene) => scene.carrying.some((thing) => thing.name === 'comet'),
      solution: typed(TRADE_FOR_COMET),
    },
    {
      goal: 'Find the moon in the dark cellar and pick it up',
      done: (scene) => has(scene, 'moon'),
      solution: typed('go north, go north', LANTERN_FROM_GARDEN, MOON_FROM_HALL),
    },
    {
      goal: 'Carry the open satchel with both the sun and the moon in it',
      done: packed('sun', 'moon'),
      solution: typed(
        'go north, take satchel, go north',
        LANTERN_FROM_GARDEN,
        MOON_FROM_HALL,
        'put moon in satchel',
        KEY_FROM_CELLAR,
        SUN_FROM_LIBRARY,
        'put sun in satchel',
      ),
    },
    {
      goal: 'Repair the orrery',
      done: (scene) => scene.orreryTurning,
      solution: typed(
        TRADE_FOR_COMET,
        LANTERN_FROM_GARDEN,
        MOON_FROM_HALL,
        'drop lantern',
        KEY_FROM_CELLAR,
        SUN_FROM_LIBRARY,
        'go west, go up, repair orrery',
      ),
    },
  ],
  bugs: [
    {
      name: 'part-scores-again',
      description:
        'A part scores every time it is picked up. Breaks "Each part scores 10 the first time you hold it, and never again."',
      task: 0,
      repro: typed(TRADE_FOR_COMET, 'drop comet, take comet'),
    },
    {
      name: 'refused-gift-vanishes',
      description:
        'An unwanted gift is destroyed. Breaks "Offer a creature anything else and you lose the turn but keep the thing."',
      task: 0,
      repro: typed('go north, take umbrella, whistle, give umbrella to cat'),
    },
    {
      name: 'stale-contents-text',
      description:
        'Opening a container lists what it held at the start. Breaks "Opening a container lists what is in it now."',
      task: 0,
      repro: typed('open letterbox, take note, close letterbox, open letterbox'),
    },
    {
      name: 'containers-skip-limit',
      description:
        'Taking from a container ignores full hands. Breaks "Your hands hold three things at most, wherever you take them from."',
      task: 0,
      repro: typed('go north, take satchel, take umbrella, go west, take spoon, open pantry, take biscuit'),
    },
    {
      name: 'dropped-satchel-empties',
      description:
        'Dropping the satchel destroys what is in it. Breaks "a container keeps its contents when it is closed, carried or dropped."',
      task: 2,
      repro: typed('go north, take satchel, take umbrella, put umbrella in satchel, drop satchel'),
    },
    {
      name: 'lantern-lights-from-afar',
      description:
        'A lit lantern left in another room lights the cellar. Breaks "The cellar is dark unless the lit lantern is in your hands or on the cellar\'s floor."',
      task: 1,
      repro: typed('go north, go north', LANTERN_FROM_GARDEN, 'light lantern, drop lantern, go west, go down'),
    },
  ],
};
