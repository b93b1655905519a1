// The reference explorer, which knows no words. It keeps each line of play that showed a new effect, returns to a
// short and seldom-chosen one, and goes on from there.
import type { Action, Json, Observation } from 'gametask';
import { seededDice } from './dice.ts';
import type { Engine, YardstickTask } from './entry.ts';

const BURST = 30;
const CHANCE_TO_REPEAT = 0.25;
/** A path is scenery once it has changed on this share of all steps. */
const SCENERY_SHARE = 0.8;

interface Line {
  setup?: Json;
  actions: Action[];
  saved?: string;
  chosen: number;
}

/** Plays the authors' routes with seed 1, and then `budget` more actions, returns included. `seed` is for its choices. */
export function explore(engine: Engine<unknown>, tasks: YardstickTask<unknown>[], budget: number, seed: number): void {
  const dice = seededDice(seed);
  const effects = new Effects();
  const tries = new Map<string, number>();
  const archive: Line[] = [];
  let seen: Observation<unknown> = { state: null };
  let left = budget + tasks.flatMap(({ solution }) => solution).length;

  function step(line: Line, action: Action): void {
    const before = structuredClone(seen.state);
    seen = engine.act(structuredClone(action));
    left--;
    line.actions.push(action);
    tries.set(JSON.stringify(action), triesOf(action) + 1);
    if (!effects.isNew(action, before, seen) || seen.over) return;
    archive.push({ ...line, actions: [...line.actions], saved: JSON.stringify(engine.save?.()), chosen: 0 });
  }

  function returnTo({ setup, actions, saved }: Line): void {
    seen = saved && engine.load ? engine.load(JSON.parse(saved)) : engine.reset({ seed: 1, setup });
    for (const action of saved ? [] : actions.slice(0, left)) {
      seen = engine.act(structuredClone(action));
      left--;
    }
  }

  const triesOf = (action: Action): number => tries.get(JSON.stringify(action)) ?? 0;

  for (const { setup, solution } of tasks) {
    const line: Line = { setup, actions: [], chosen: 0 };
    archive.push({ ...line, actions: [] });
    returnTo(line);
    for (const action of solution) step(line, action);
  }
  while (left > 0) {
    const start = least(archive, ({ actions, chosen }) => (actions.length + BURST) * (chosen + 1) * (1 + dice.next()));
    start.chosen++;
    returnTo(start);
    const line = { ...start, actions: [...start.actions] };
    for (let count = 0; count < BURST && left > 0; count++) {
      const { over, actions: offers = [] } = seen;
      if (over) break;
      const last = JSON.stringify(line.actions.at(-1));
      const again = dice.next() < CHANCE_TO_REPEAT && offers.find((offer) => JSON.stringify(offer) === last);
      step(line, again || least(offers, (offer) => triesOf(offer) + dice.next()));
    }
  }
}

function least<Item>(items: Item[], costOf: (item: Item) => number): Item {
  const costs = items.map(costOf);
  return items[costs.indexOf(Math.min(...costs))] as Item;
}

/** An effect is an action's kind with its text, or with the kinds on offer and the paths that changed. */
class Effects {
  private readonly known = new Set<string>();
  private readonly timesChanged = new Map<string, number>();
  private steps = 0;

  isNew({ kind }: Action, before: unknown, { state, text = '', actions = [] }: Observation<unknown>): boolean {
    const changes = [...changesBetween(before, state, '')];
    this.steps++;
    for (const path of new Set(changes.map(([path]) => path))) {
      this.timesChanged.set(path, (this.timesChanged.get(path) ?? 0) + 1);
    }
    const notable = changes.filter(([path]) => (this.timesChanged.get(path) ?? 0) < SCENERY_SHARE * this.steps);
    const { size } = this.known;
    this.known.add(`${kind} ${text.replace(/\d/g, '')}`);
    this.known.add(`${kind} ${distinct(actions.map((offer) => offer.kind))} ${distinct(notable.map(String))}`);
    return this.known.size > size;
  }
}

const distinct = (texts: string[]): string => [...new Set(texts)].sort().join();

/** Paths without list indices, each with the way that its number went. */
function* changesBetween(before: unknown, after: unknown, path: string): Generator<[string, string]> {
  if (before === after) return;
  if (typeof before === 'number' && typeof after === 'number') {
    const way = after > before ? 'up' : 'down';
    yield [path, after === 0 ? 'zero' : way];
  } else if (before && after && typeof before === 'object' && typeof after === 'object') {
    for (const key of Object.keys({ ...before, ...after })) {
      const inner = Array.isArray(after) ? path : `${path}.${key}`;
      yield* changesBetween(Reflect.get(before, key), Reflect.get(after, key), inner);
    }
  } else yield [path, ''];
}
