import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { baseline, createAgent, describeRun, diagnose, hunt, play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { timeline } from '../../packages/core/src/report/html/timeline.ts';
import { playScripted } from '../model/support.ts';
import { camp, gems, inProject } from './camp.ts';

const budget = { actions: 250 };
const oneGem = { 'there is one gem': (state) => gems(state) === 1 };
const take = (seat, item = 'gem') => ({ kind: 'take', item, seat });
const bothToBob = { goal: 'bob has both', done: ({ bob }) => bob.bag.length === 2 };

describe('what works on any game', () => {
  test('a task leaves a route of plain turns, which the next run follows, and probes use both seats', async () => {
    const host = inProject();
    const test = { file: join(host.root, 'camp.test.ts'), titles: ['both'] };
    const task = { game: camp(), ...bothToBob, always: oneGem, explore: 120, forbid: [{ kind: 'take', seat: 'bob' }] };
    const first = await play(task, { ...host, test, update: 'new' });
    expect(first).toMatchObject({ verdict: 'passed', findings: [], storedRoute: { status: 'recorded' } });
    expect(new Set(first.route.map(({ kind }) => kind))).toEqual(new Set(['take', 'give']));
    expect(first.route).toEqual(expect.arrayContaining([take('ann'), take('ann', 'coin')]));
    expect(Object.keys(first.probes)).toEqual(expect.arrayContaining(['at the same moment', 'drop and rejoin']));
    const second = await play({ ...task, explore: 0 }, { ...host, test, update: 'none' });
    expect(second).toMatchObject({ verdict: 'passed', route: first.route, actionsBy: { route: first.route.length } });
  });

  test('a task is not won by a race', async () => {
    const task = { goal: 'two gems', done: (state) => gems(state) === 2, budget, explore: 100 };
    expect((await play({ game: camp({ race: () => true }), ...task }, inProject())).completed).toBe(false);
  });

  test('a baseline notices a change in the shared world', async () => {
    const host = inProject();
    const options = { title: 'camp', file: join(host.root, 'camp.json'), budget };
    expect((await baseline({ game: camp(), ...options }, host)).verdict).toBe('passed');
    expect((await baseline({ game: camp(), ...options }, host)).verdict).toBe('passed');
    expect((await baseline({ game: camp({ ground: ['gem'] }), ...options }, host)).verdict).toBe('stale');
  });

  test("a model's plan names the seat of each action", async () => {
    const plan = ['take gem ann', 'give gem ann', 'take coin bob'];
    const { run } = await playScripted({ game: camp(), ...bothToBob }, () => ({ notes: '', plan }));
    expect(run).toMatchObject({ verdict: 'passed', actionsBy: { model: 3 } });
  });

  test('forbid holds for every seat, and inside a race or a rejoin', async () => {
    const sent = new Set();
    const game = camp({ onAct: ({ kind, item }) => sent.add(`${kind} ${item}`) });
    await hunt({ game, budget, forbid: ['take coin'] }, inProject());
    expect([...sent].sort()).toEqual(['give gem', 'take gem']);
  });
});

describe('races', () => {
  test('a rule fails on one, with a lane for each seat, and its repro can be scripted', async () => {
    const host = inProject();
    const game = camp({ race: () => true });
    const run = await hunt({ game, budget, always: oneGem }, host);
    const [{ repro, reproFile }] = run.findings;
    expect(repro).toMatchObject([{ kind: '$together', actions: expect.arrayContaining([take('ann'), take('bob')]) }]);
    expect(readFileSync(join(host.root, reproFile), 'utf8')).toContain('$together');
    expect(describeRun(run)).toMatch(/\| ann +\| bob +\|\n +1 +\| take gem +\| take gem +\| <- here/);
    expect(diagnose(run)).toContain('| Step | ann | bob |');
    expect(timeline(run.findings[0].steps).source).toContain('<th>ann</th><th>bob</th>');
    const agent = createAgent(host);
    const player = await agent.start(game);
    await player.act(repro[0]);
    expect(gems(player.state)).toBe(2);
    await agent.end();
  });

  test('one that does not always recur is reported with its rate', async () => {
    let takes = 0;
    const run = await hunt({ game: camp({ race: () => takes++ % 5 < 2 }), budget, always: oneGem }, inProject());
    const [{ proof, repro }] = run.findings;
    expect([proof.attempts, repro.length]).toEqual([20, 1]);
    expect(proof.recurred).toBeGreaterThan(0);
    expect(describeRun(run)).toContain(`a race that shows in ${proof.recurred * 5}% of tries`);
  });

  test('a rule about one move is not broken by two fair ones, and is by two unfair ones', async () => {
    const held = ({ ann, bob }) => ann.bag.length + bob.bag.length;
    const always = { 'one thing at a time': (state, { previous }) => held(state) - held(previous) <= 1 };
    expect((await hunt({ game: camp(), budget, always }, inProject())).findings).toEqual([]);
    expect((await hunt({ game: camp({ race: () => true }), budget, always }, inProject())).verdict).toBe('bug');
  });
});

describe('rejoins', () => {
  test('what a seat loses by one is suspected', async () => {
    const rejoin = (world, name) => world.bags[name].length > 1 && world.bags[name].pop();
    const { findings } = await hunt({ game: camp({ rejoin }), budget: { actions: 500 } }, inProject());
    expect(findings).toMatchObject([{ kind: 'total', status: 'suspected', repro: [{}, {}, { kind: '$rejoin' }] }]);
  });

  test('a game in which whoever connects is a new player has lost nothing', async () => {
    const rejoin = (world, name) => {
      world.bags[name] = [];
      world.ids[name] += 'x';
    };
    expect((await hunt({ game: camp({ rejoin }), budget }, inProject())).findings).toEqual([]);
  });
});
