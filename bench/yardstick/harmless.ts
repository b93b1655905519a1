// Builds that play by the same rules as a game, made by wrapping it or by instrumenting its dice.
import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Action, Json, Observation } from 'gametask';
import type { Engine } from './entry.ts';
import type { YardstickGame } from './load.ts';
import { buildWith, type Mutant } from './mutants.ts';

type Create = Mutant['create'];
type Seen = Observation<unknown>;

/** Draws that the instrumented dice make before their next one. */
const extra = { draws: 0 };
Reflect.set(globalThis, Symbol.for('yardstick.extra'), extra);

const DICE = readFileSync(new URL('dice.ts', import.meta.url), 'utf8');
const FIRST_LINE = 'next(): number {';
/** Extra draws are tried after this many kinds of action: the commonest, the rarest and some between. */
const KINDS = 4;
const ID_SHIFT = 7000;

function withDice(game: YardstickGame, firstLine: string): Create {
  const create = buildWith(dirname(game.design), '../../dice.ts', DICE.replace(FIRST_LINE, FIRST_LINE + firstLine));
  if (!create) throw new Error('The game does not start with other dice');
  return create;
}

/** The game with `Math.random` for its dice. */
export const unseeded = (game: YardstickGame): Create => withDice(game, 'return Math.random();');

export function harmlessBuilds(game: YardstickGame): (Mutant & { sort: string })[] {
  const drawing = withDice(
    game,
    `const extra = globalThis[Symbol.for('yardstick.extra')];
     if (extra.draws > 0) { extra.draws--; this.next(); }`,
  );
  const uses = new Map<string, number>();
  for (const action of game.tasks.flatMap(({ solution }) => solution))
    uses.set(verbOf(action), (uses.get(verbOf(action)) ?? 0) + 1);
  const verbs = [...uses].sort((a, b) => b[1] - a[1]).map(([verb]) => verb);
  const spread = new Set(
    Array.from({ length: KINDS }, (_, at) => verbs[Math.round((at * (verbs.length - 1)) / (KINDS - 1))]),
  );
  const draws = (name: string, atReset: number, when: (action: Action) => boolean): Mutant & { sort: string } => ({
    sort: 'an extra draw',
    name,
    create: () => withDraws(drawing(), atReset, when),
  });
  const shown = (
    sort: string,
    change: (seen: Seen) => Seen,
    back?: (action: Action) => Action,
  ): Mutant & { sort: string } => ({
    sort,
    name: sort,
    create: () => withAnswers(game.create(), change, back),
  });
  return [
    draws('at the reset', 1, () => false),
    draws('on every action', 0, () => true),
    ...[...spread].map((verb) => draws(`on ${verb}`, 0, (action) => verbOf(action) === verb)),
    shown('other order of keys and offers', ({ state, actions, ...rest }) => ({
      ...rest,
      state: reversed(state as Json),
      actions: actions?.map((action) => reversed(action) as Action).reverse(),
    })),
    shown('new ids', withNewIds, (action) =>
      mapParams(action, (value) => (value > ID_SHIFT ? value - ID_SHIFT : value)),
    ),
    shown('a clock and random scenery', (seen) =>
      withFields(seen, { shownAt: Date.now(), birds: [{ name: 'crow', x: Math.random() }] }),
    ),
    shown('a new field', (seen) => withFields(seen, { choices: seen.actions?.length ?? 0 })),
    { sort: 'a new action', name: 'a new action', create: () => withEmote(game.create()) },
  ];
}

const verbOf = ({ kind, line }: Action): string => (typeof line === 'string' ? (line.split(' ')[0] as string) : kind);

function withDraws(engine: Engine<unknown>, atReset: number, when: (action: Action) => boolean): Engine<unknown> {
  return {
    ...engine,
    reset(options) {
      extra.draws = atReset;
      return engine.reset(options);
    },
    act(action) {
      extra.draws += Number(when(action));
      return engine.act(action);
    },
  };
}

function withAnswers(
  engine: Engine<unknown>,
  change: (seen: Seen) => Seen,
  back = (action: Action) => action,
): Engine<unknown> {
  const { save, load } = engine;
  return {
    reset: (options) => change(engine.reset(options)),
    act: (action) => change(engine.act(back(action))),
    ...(save && load && { save: save.bind(engine), load: (saved) => change(load.call(engine, saved)) }),
  };
}

const withFields = (seen: Seen, fields: object): Seen => ({ ...seen, state: { ...(seen.state as object), ...fields } });

const withEmote = (engine: Engine<unknown>): Engine<unknown> =>
  withAnswers(engine, (seen) =>
    seen.over ? seen : { ...seen, actions: [{ kind: 'whistle' }, ...(seen.actions ?? [])] },
  );

function reversed(value: Json): Json {
  if (Array.isArray(value)) return value.map(reversed);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, inner]) => [key, reversed(inner)])
      .reverse(),
  );
}

/** Shifts each numeric `id`, and each parameter that is named like a target and holds one. */
function withNewIds(seen: Seen): Seen {
  const ids = new Set<number>();
  const state = JSON.parse(JSON.stringify(seen.state), (key, value) =>
    key === 'id' && typeof value === 'number' && ids.add(value) ? value + ID_SHIFT : value,
  );
  const shift = (value: number): number => (ids.has(value) ? value + ID_SHIFT : value);
  return { ...seen, state, actions: seen.actions?.map((action) => mapParams(action, shift)) };
}

function mapParams(action: Action, change: (value: number) => number): Action {
  const entries = Object.entries(action).map(([param, value]) => [
    param,
    typeof value === 'number' && /^(?:id|target)$/.test(param) ? change(value) : value,
  ]);
  return Object.fromEntries(entries);
}
