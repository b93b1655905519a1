import { statSync } from 'node:fs';
import { createAgent, play, secret } from 'gametask';
import { describe, expect, test } from 'vitest';
import { seededRandom } from '../../packages/core/src/lib/random.ts';
import { httpError, startModelServer } from '../support/model-server.ts';
import { castle, done, goal } from './fixtures/castle.js';
import { quest, recorded, tempFolder, USUAL, words } from './support.ts';

const changed = ({ storedRoute }) =>
  storedRoute.repair.diff.filter(({ change }) => change !== 'same').map(({ change, text }) => `${change} ${text}`);

describe('recording', () => {
  test('leaves the shortest route, one step a line, with no value of the state', async () => {
    const task = await recorded({ noise: () => ({ savedOn: new Date().toISOString() }) });
    expect(task.text().replace(/"checksum": "\w+"/, '"checksum": ""')).toMatchInlineSnapshot(`
      "{
        "version": 2,
        "spec": "castle.test.ts",
        "titles": [ "crown" ],
        "game": "castle",
        "goal": "take the sword, kill the ogre and take the crown",
        "seed": 1,
        "steps": [
          { "do": { "kind": "go", "to": "yard" }, "changes": { "room": 1 } },
          { "do": { "kind": "go", "to": "armoury" }, "changes": { "room": 1 } },
          { "do": { "kind": "take", "item": "sword" }, "changes": { "bag[]": 1 } },
          { "do": { "kind": "go", "to": "yard" }, "changes": { "room": 1 } },
          { "do": { "kind": "go", "to": "hall" }, "changes": { "room": 1 } },
          { "do": { "kind": "attack", "target": "m1" }, "means": { "target": "Ogre" }, "times": 3, "changes": { "kills": 1, "foes[]": 1 } },
          { "do": { "kind": "take", "item": "crown" }, "changes": { "bag[]": 1 } }
        ],
        "checksum": ""
      }
      "
    `);
  });

  test('with no runner, stores nothing and still returns a short route', async () => {
    const root = tempFolder();
    const run = await play({ game: castle(), goal, done, explore: 0 }, { root });
    expect([run.storedRoute, words(run.route)]).toEqual([undefined, USUAL]);
  });

  test('keeps a route apart for each project, title, repeat, seed and setup', async () => {
    const task = await recorded();
    for (const test of [{ project: 'other' }, { titles: ['suite', 'crown'] }, { titles: ['../왕관'] }, { repeat: 1 }]) {
      await task.run({}, {}, { test });
    }
    await task.run({}, { seed: 2 });
    await task.run({}, { setup: { level: 2 } });
    expect(task.files()).toHaveLength(7);
  });

  test('writes nothing in CI, after a bug, or with routes switched off', async () => {
    const task = quest();
    expect((await task.inCi()).verdict).toBe('passed');
    expect((await task.run({}, { always: { 'no kill': (state) => state.kills === 0 } })).verdict).toBe('bug');
    expect((await task.run({}, { routes: { enabled: false } })).storedRoute).toBeUndefined();
    expect(task.files()).toEqual([]);
  });

  test('stores a placeholder for a secret, and sends the real one', async () => {
    const password = secret('swordfish-77', 'GATE');
    const task = quest();
    await task.run({ password }, { setup: { token: 'unmarked-token' } });
    expect(task.text()).toContain('[secret:GATE]');
    expect(task.text()).not.toMatch(/swordfish|unmarked/);
    expect((await task.inCi({ password }, { setup: { token: 'unmarked-token' } })).storedRoute.status).toBe('followed');
  });

  test('is not fooled by a done that remembers', async () => {
    const task = quest();
    const remembering = () => {
      let won = false;
      return (state) => (won ||= done(state));
    };
    await task.run({}, { done: remembering() });
    expect((await task.inCi({}, { done: remembering() })).storedRoute.status).toBe('followed');
  });
});

describe('replay', () => {
  test('takes only the route, calls no model, and does not touch the file', async () => {
    const task = await recorded();
    const before = statSync(task.files()[0]);
    const server = await startModelServer(() => httpError(500, 'down'));
    for (const update of ['new', 'all', 'none']) {
      const run = await task.run({}, { model: server.model }, { update });
      expect([run.verdict, run.actionsBy, words(run.route)]).toEqual(['passed', { route: 9 }, USUAL]);
    }
    await server.close();
    expect(server.requests).toEqual([]);
    expect(statSync(task.files()[0])).toMatchObject({ ino: before.ino, mtimeMs: before.mtimeMs });
  });

  test('runs the oracles, and a crash is a bug and not a stale route', async () => {
    const task = await recorded();
    expect((await task.inCi({}, { always: { 'no kill': (state) => state.kills === 0 } })).verdict).toBe('bug');
    const crashed = await task.inCi({ crash: true });
    expect([crashed.verdict, crashed.stale, crashed.completed]).toEqual(['bug', undefined, false]);
  });

  test('never passes a task whose done does not hold', async () => {
    const task = await recorded();
    const never = { done: (state) => state.kills > 1, budget: { actions: 60 } };
    expect(await task.run({}, never)).toMatchObject({ verdict: 'gave-up', completed: false, route: [] });
    expect(await task.inCi({}, { ...never, routes: { acceptRepairs: true } })).toMatchObject({ verdict: 'stale' });
  });

  test('obeys the budget and forbid', async () => {
    const task = await recorded();
    expect(await task.inCi({}, { budget: { actions: 4 } })).toMatchObject({
      completed: false,
      actionsBy: { route: 4 },
    });
    const taken = [];
    await task.inCi({ onAct: ({ kind }) => taken.push(kind) }, { forbid: 'attack', budget: { actions: 40 } });
    expect(taken).not.toContain('attack');
  });

  test.each([
    ['new ids', {}, { newIds: true }, /^$/],
    ['ids that were never the same twice', { newIds: true }, { newIds: true }, /^$/],
    ['a new pop-up', {}, { popUp: (step) => step === 2 }, /first "dismiss", for a pop-up/],
    ['a pop-up in the middle of a fight', {}, { popUp: (step) => step === 6 }, /"attack Ogre": first "dismiss"/],
    ['a pop-up that does not come', { popUp: (step) => step % 4 === 0 }, {}, /its pop-up did not come/],
    ['one more blow', {}, { ogreHp: () => 4 }, /"attack Ogre": 1 more than recorded/],
    ['one blow where there was one, and now two', { ogreHp: () => 1 }, { ogreHp: () => 2 }, /1 more than recorded/],
    ['one blow fewer', {}, { ogreHp: () => 2 }, /1 fewer than recorded/],
  ])('holds through %s', async (_, before, after, absorbed) => {
    const task = await recorded(before);
    const text = task.text();
    const run = await task.inCi(after);
    expect([run.verdict, run.storedRoute.status, run.actionsBy.planner]).toEqual(['passed', 'followed', undefined]);
    expect(run.storedRoute.absorbed.join('\n')).toMatch(absorbed);
    await task.run(after);
    expect(task.text()).toBe(text);
  });

  test('-u brings a route up to date with what it absorbed', async () => {
    const task = await recorded();
    await task.run({ ogreHp: () => 4 }, {}, { update: 'all' });
    expect(task.text()).toContain('"times": 4');
  });

  test.each([1, 2, 3, 4, 5, 6])('a healthy game is never stale, whatever its noise (seed %i)', async (seed) => {
    const random = seededRandom(seed);
    const oneOf = (...values) => values[Math.floor(random() * values.length)];
    let visitors = 0;
    const noisy = {
      newIds: true,
      popUp: () => random() < 0.25,
      ogreHp: () => oneOf(2, 3, 4, 5),
      noise: () => {
        visitors += oneOf(0, 0, 0, 1);
        return { sky: oneOf('sun', 'sun', 'sun', 'rain'), visitors };
      },
    };
    const task = await recorded(noisy);
    for (let again = 0; again < 15; again++) expect((await task.inCi(noisy)).verdict).toBe('passed');
  });

  test('is only a hint where no two games are alike', async () => {
    const task = await recorded({ reset: 'fresh' });
    const text = task.text();
    const moved = { reset: 'fresh', swordIn: 'cellar' };
    expect(await task.inCi(moved)).toMatchObject({ verdict: 'passed', storedRoute: { status: 'hint' } });
    await task.run(moved);
    expect(task.text()).toBe(text);
  });

  test('is followed without a reset where none is possible', async () => {
    const task = await recorded({ reset: 'impossible' });
    expect(await task.inCi({ reset: 'impossible', jammed: true })).toMatchObject({ verdict: 'passed' });
  });
});

describe('repair', () => {
  test.each([
    ['a rename', { armoury: 'arsenal' }, ['removed go armoury', 'added go arsenal']],
    ['a move', { swordIn: 'cellar' }, ['removed go armoury', 'added go cellar']],
    ['a closed way', { jammed: true }, ['added go cellar']],
  ])('after %s is stale in CI, and changes only that stretch locally', async (_, build, lines) => {
    const task = await recorded();
    const text = task.text();
    const stale = await task.inCi(build);
    expect([stale.verdict, changed(stale), task.text()]).toEqual(['stale', lines, text]);
    expect((await task.inCi(build, { routes: { acceptRepairs: true } })).verdict).toBe('passed');
    expect(task.text()).toBe(text);

    const repaired = await task.run(build);
    expect(repaired).toMatchObject({ verdict: 'passed', storedRoute: { saved: true, repair: { by: 'planner' } } });
    expect(changed(repaired)).toEqual(lines);
    expect(await task.inCi(build)).toMatchObject({ verdict: 'passed', storedRoute: { status: 'followed' } });
  });

  test('a step that is no longer needed is a change too', async () => {
    const task = await recorded();
    const run = await task.inCi({ noSword: true });
    expect([run.verdict, run.storedRoute.repair.reason]).toEqual(['stale', 'step 3, "take sword", is not on offer']);
  });

  test('tries the planner before the model', async () => {
    const task = await recorded();
    const server = await startModelServer(() => httpError(500, 'down'));
    const run = await task.run({ jammed: true }, { model: server.model });
    await server.close();
    expect([run.verdict, server.requests]).toEqual(['passed', []]);
  });

  test('asks the model for the stretch that the planner cannot mend, and no more', async () => {
    const task = await recorded();
    const plan = ['dial 7', 'dial 19', 'dial 3', 'dial 11', 'go hall', 'attack Ogre'].map((action) => ({
      action,
      until: '',
      expect: '',
    }));
    const server = await startModelServer(() => ({ thought: 'the code is on the wall', plan, rules: [] }));
    const run = await task.run({ code: ' 7 19 3 11' }, { model: server.model, budget: { actions: 600 } });
    await server.close();
    expect(run).toMatchObject({
      verdict: 'passed',
      usage: { modelCalls: 1 },
      storedRoute: { saved: true, repair: { by: 'model' } },
    });
    expect(changed(run)).toEqual(['added dial 7', 'added dial 19', 'added dial 3', 'added dial 11']);
  });

  test('a failed run, a retry, an outage and an abort leave the route alone', async () => {
    const task = await recorded();
    const text = task.text();
    const budget = { actions: 150 };
    expect(await task.run({ noCrown: true }, { budget })).toMatchObject({
      verdict: 'gave-up',
      storedRoute: { status: 'broken' },
    });
    expect((await task.run({ jammed: true, crash: true })).verdict).toBe('bug');
    expect((await task.run({ jammed: true }, {}, { test: { retry: 1 } })).verdict).toBe('passed');
    const server = await startModelServer(() => httpError(401, 'no'));
    expect((await task.run({ noCrown: true }, { model: server.model, budget })).error.kind).toBe('model');
    await server.close();
    const stop = new AbortController();
    const onAct = ({ to }) => to === 'cellar' && stop.abort();
    expect((await task.run({ jammed: true, onAct }, {}, { signal: stop.signal })).error.kind).toBe('aborted');
    expect(task.text()).toBe(text);
  });
});

describe('a scripted test', () => {
  async function script(task, build, more = {}) {
    const agent = createAgent(task.host(more));
    const player = await agent.start(castle(build));
    await player.act({ kind: 'go', to: 'yard' });
    await player.play('take the sword and kill the ogre', { done: (state) => state.kills === 1 });
    await player.act({ kind: 'take', item: 'crown' });
    const { bag } = player.state;
    const [run] = await agent.end();
    return { ...run, bag };
  }

  test('follows its route from where the script left the game', async () => {
    const task = quest();
    await script(task, {});
    expect(await script(task, {})).toMatchObject({
      verdict: 'passed',
      bag: ['sword', 'crown'],
      actionsBy: { script: 2, route: 7 },
    });
  });

  test('repairs without going back', async () => {
    const task = quest();
    await script(task, {});
    expect(await script(task, { jammed: true }, { update: 'none' })).toMatchObject({
      verdict: 'stale',
      bag: ['sword', 'crown'],
    });
    await script(task, { jammed: true });
    expect(await script(task, { jammed: true }, { update: 'none' })).toMatchObject({
      verdict: 'passed',
      actionsBy: { route: 8 },
    });
  });
});
