import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { play } from 'gametask';
import { afterAll, expect, test } from 'vitest';
import { openSession } from '../../bench/players.ts';
import { intoTheCave } from '../../examples/adventure/adventure.task.ts';
import { winABattle } from '../../examples/pkmn/pkmn.task.ts';

const outputDir = mkdtempSync(join(tmpdir(), 'gametask-outside-'));
afterAll(() => rmSync(outputDir, { recursive: true }));

async function statesAlong(task, actions) {
  const session = await openSession(task);
  try {
    const states = [(await session.reset()).state];
    for (const action of actions) states.push((await session.step(action, { by: 'script' })).state);
    return states;
  } finally {
    await session.close();
  }
}

async function winsByARouteThatWorks(task) {
  const run = await play({ ...task, explore: 0, outputDir });
  expect(run).toMatchObject({ verdict: 'passed', completed: true, usage: { modelCalls: 0 } });
  expect(task.done((await statesAlong(task, run.route)).at(-1))).toBe(true);
}

const CAN = 'the planner can $goal, by a route that works in a fresh game';
test.each([winABattle])(CAN, winsByARouteThatWorks);
test.each([intoTheCave])(CAN, { tags: ['advent'] }, winsByARouteThatWorks);

test('the cave counts only with the lamp carried and lit', { tags: ['advent'] }, async () => {
  const lines = 'in, take lamp, take keys, out, s, s, s, open grate, down, light lamp, drop lamp'.split(', ');
  const states = await statesAlong(
    intoTheCave,
    lines.map((kind) => ({ kind })),
  );
  expect(states.slice(-3).map(intoTheCave.done)).toEqual([false, true, false]);
  expect(states.at(-2)).toMatchObject({ sights: ['The grate is open.'], inventory: ['Set of keys', 'Brass lantern'] });
});

test("adventure's offer of a hint stays out of the state", { tags: ['advent'] }, async () => {
  const lines = ['s', 's', 's', ...Array(6).fill('down')];
  const states = await statesAlong(
    intoTheCave,
    lines.map((kind) => ({ kind })),
  );
  for (const state of states.slice(3))
    expect(state).toEqual({ ...states[3], sights: ['The grate is locked.'], inventory: [] });
});
