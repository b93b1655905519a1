import { play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { task as hanoi } from '../../bench/zoo/hanoi.ts';
import { step } from './mine.ts';
import { playScripted, tempFolder, toyGame } from './support.ts';

describe('a stall', () => {
  const rooms = toyGame(
    { room: 'hall', bell: 0, out: false },
    ({ room }) => [{ kind: 'go', to: room === 'hall' ? 'yard' : 'hall' }, { kind: 'wait' }],
    (state, { to = state.room }) => Object.assign(state, { room: to, bell: state.bell + 1 }),
  );
  const pacing = { plan: Array(30).fill(['go yard', 'go hall']).flat() };
  const reflectsAt = async (agent: object) => {
    const task = { game: rooms, goal: 'get out', done: (s: { out: boolean }) => s.out, budget: { actions: 55 }, agent };
    const { requests } = await playScripted(task, () => pacing);
    return Number(
      /bell (\d+),/.exec(requests.find(({ name }) => name === 'reflection')?.user.split('State:')[1] ?? '')?.[1],
    );
  };

  test.each([20, 8])('is %i actions of walking between two rooms while a clock ticks', async (stallActions) => {
    const actions = await reflectsAt({ stallActions });
    expect(actions).toBeGreaterThanOrEqual(stallActions);
    expect(actions).toBeLessThan(stallActions + 10);
  });

  test('is also T seconds of play with no progress', async () => {
    expect(await reflectsAt({ stallActions: 999, stallSeconds: 1e-9 })).toBeLessThan(10);
  });

  test('is not a long wait for something that keeps moving', async () => {
    const { run, questions } = await playScripted(
      { game: rooms, goal: 'be in the yard at the 150th bell', done: (s) => s.room === 'yard' && s.bell > 150 },
      () => ({ plan: [step('wait', 'bell >= 150'), step('go yard')] }),
    );
    expect([run.verdict, run.actionsBy.model, questions]).toEqual(['passed', 151, ['plan']]);
  });

  const tower = (discs: number, from: number, to: number): string[] =>
    discs === 0
      ? []
      : [...tower(discs - 1, from, 3 - from - to), `MOVE_DISC ${from} ${to}`, ...tower(discs - 1, 3 - from - to, to)];

  test("is not a puzzle's long solution, whether it comes whole or a move a call", async () => {
    const moves = tower(5, 0, 2);
    const whole = await playScripted(hanoi, () => ({ plan: moves }));
    expect([whole.run.actionsBy.model, whole.questions]).toEqual([31, ['plan']]);
    const slowly = await playScripted(hanoi, (_, index) => ({ action: moves[index] }));
    expect([slowly.run.completed, slowly.run.actionsBy.planner]).toEqual([true, undefined]);
  });
});

describe('a useless model', () => {
  type Schema = { type?: string; properties?: Record<string, Schema>; items?: Schema };
  const filled = ({ type, properties = {}, items = {} }: Schema): unknown =>
    type === 'object'
      ? Object.fromEntries(Object.entries(properties).map(([key, own]) => [key, filled(own)]))
      : ({ array: () => [filled(items)], number: () => 1, boolean: () => true }[type ?? '']?.() ?? 'dig deep');

  test.each([
    ['prose', () => 'Certainly! '.repeat(20)],
    ['nothing', () => ''],
    ['null', () => 'null'],
    [
      'any value that fits the schema',
      ({ body }: { body: never }) => filled((body as Body).response_format.json_schema.schema),
    ],
  ])('that answers %s leaves the planner to play exactly as it does alone', async (_, script) => {
    const task = { ...hanoi, budget: { actions: 150 } };
    const [alone, led]: unknown[][] = [[], []];
    await play({ ...task, explore: 0 }, { root: tempFolder(), onStep: ({ action }) => alone?.push(action) });
    // What the model then suspects is replayed, which is no part of play.
    await playScripted(task, script as never, { onStep: ({ action, by }) => by !== 'proof' && led?.push(action) });
    expect(led).toEqual(alone);
  });

  test('that has spoilt the position is followed by the very play that the planner makes alone', async () => {
    const task = { ...hanoi, budget: { actions: 600 } };
    const steps = (into: string[]) => ({
      onStep: ({ action }: { action: object }) => into.push(JSON.stringify(action)),
    });
    const [alone, led] = [[], []] as [string[], string[]];
    await play({ ...task, explore: 0 }, { root: tempFolder(), ...steps(alone) });
    const toAndFro = { plan: Array(30).fill(['MOVE_DISC 0 1', 'MOVE_DISC 1 0']).flat() };
    const { run } = await playScripted(task, () => toAndFro, steps(led));
    expect(run.notes.join()).toContain('the planner started afresh');
    expect(led.join()).toContain(alone.slice(1, 100).join());
  });

  test('that waits for what never comes is stopped with most of the actions left', async () => {
    const restless = toyGame(
      { heat: 0, open: false },
      () => [{ kind: 'wait' }, { kind: 'open' }],
      (state, { kind }) => Object.assign(state, kind === 'open' ? { open: true } : { heat: state.heat + 1 }),
    );
    const { run } = await playScripted({ game: restless, goal: 'open it', done: (s) => s.open }, () => ({
      plan: Array(9).fill(step('wait', 'heat < 0')),
    }));
    expect(run.verdict).toBe('passed');
    expect(run.actionsBy.model).toBeLessThan(500);
  });
});

type Body = { response_format: { json_schema: { schema: object } } };
