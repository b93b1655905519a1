import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createAgent, defineGame } from 'gametask';
import { expect } from 'gametask/vitest';
import { afterAll, beforeAll, describe, test } from 'vitest';
import { FINDING_KINDS } from '../../packages/core/src/contract/oracle.ts';
import { matchers } from '../../packages/core/src/runner/matchers.ts';
import { camp, done } from './fixtures/camp.js';
import { campProject, IMPORTS, runVitest } from './support.ts';

const root = mkdtempSync(join(tmpdir(), 'gametask-script-'));
afterAll(() => rmSync(root, { recursive: true }));
const TALK = { kind: 'talk', to: 'captain' };

describe('with no runner', () => {
  test('scripted and agent steps make one forward trace', async () => {
    const agent = createAgent({ root });
    const player = await agent.start(camp);
    await player.act(TALK);
    const run = await player.play('kill 6 bandits', { done: (state) => state.quest.kills >= 6 });
    expect(player.actions).toEqual([{ kind: 'turnIn', quest: 'cull' }]);
    await player.act(player.actions[0]);
    expect(run).toMatchObject({ goal: 'kill 6 bandits', completed: true, route: { length: 8 } });
    expect([player.state.gold, player.text]).toEqual([150, 'Well done.']);
    const [final] = await agent.end();
    expect(final).toMatchObject({ kind: 'script', verdict: 'passed', plays: [{ completed: true }] });
    expect(final.trace.map(({ by }) => by)).toEqual(['script', ...Array(7).fill('planner'), 'script']);
    await expect(player.act(TALK)).rejects.toThrow('after its test had ended');
  });

  test("a play's budget, rules and forbidden actions hold for that play alone", async () => {
    const agent = createAgent({ root });
    const player = await agent.start(camp);
    const first = await player.play('finish', {
      done,
      budget: { actions: 3 },
      always: { peace: (state) => state.quest.kills < 2 },
    });
    expect(first).toMatchObject({ verdict: 'gave-up', stop: { reason: 'actions' } });
    expect(await player.play('finish', { done, forbid: 'attack' })).not.toCompleteTask();
    expect(await player.play('kill 4', { done: (state) => state.quest.kills >= 4 })).toMatchObject({
      verdict: 'passed',
    });
    const last = await player.play('finish', { done, always: { mercy: (state) => state.quest.kills < 6 } });
    expect(last).toCompleteTask();
    const [{ findings }] = await agent.end();
    expect(findings).toMatchObject([{ kind: 'rule', expected: 'mercy', proof: { attempts: 3, recurred: 3 } }]);
  });

  test('a wrong setting in a play is an error that names it', async () => {
    const agent = createAgent({ root });
    const run = await (await agent.start(camp)).play('finish', { done, budgte: {} });
    expect(run.error.message).toBe('player.play: unknown key "budgte"; did you mean "budget"?');
    await agent.end();
  });

  test('a crash comes back as a step, and the next action throws it', async () => {
    const agent = createAgent({ root });
    const player = await agent.start(camp);
    expect((await player.act({ kind: 'shout', words: 'no lungs' })).fault).toMatchObject({ kind: 'crash' });
    await expect(player.act(TALK)).rejects.toThrow(/^Bug in "script": .*no lungs/);
    await expect(player.waitFor(() => false)).rejects.toThrow('no lungs');
    expect((await player.play('finish', { done })).verdict).toBe('bug');
    await agent.end();
  });

  test('a move that was not awaited is refused, and so is waiting on a game that cannot be observed', async () => {
    const agent = createAgent({ root });
    const player = await agent.start(camp);
    const first = player.act(TALK);
    await expect(player.act(TALK)).rejects.toThrow('await each one');
    await first;
    await expect(player.waitFor(done)).rejects.toThrow('observe');
    await agent.end();
  });

  test('two players in one world wait for each other, and share one trace', async () => {
    const board: string[] = [];
    const world = defineGame({
      name: 'board',
      reset: 'impossible',
      connect: () => {
        const observe = () => ({ state: { board } });
        return { reset: observe, observe, act: ({ words }) => setTimeout(() => board.push(words), 5) && observe() };
      },
    });
    const agent = createAgent({ root });
    const ann = await agent.start(world, { name: 'ann' });
    const bo = await agent.start(world, {
      name: 'bo',
      always: { polite: (state) => !state.board.includes('go away') },
    });
    await ann.act({ kind: 'say', words: 'hello' });
    await bo.waitFor((state) => state.board.includes('hello'));
    await expect(bo.waitFor(() => false, { timeout: 1, every: 5 })).rejects.toThrow('within 1 ms (timeout)');
    await ann.act({ kind: 'say', words: 'go away' });
    await bo.waitFor((state) => state.board.length === 2);
    const [annRun, boRun] = await agent.end();
    const turns = (steps) => steps.map(({ player }) => player).join(' ');
    expect(turns(annRun.trace)).toMatch(/^ann( bo)+ ann( bo)+$/);
    expect(boRun).toMatchObject({ player: 'bo', verdict: 'bug', trace: annRun.trace });
    expect(turns(boRun.findings[0].steps)).toBe(turns(annRun.trace));
    expect(annRun.folder).not.toBe(boRun.folder);
  });
});

describe('matchers', () => {
  let passed: Awaited<ReturnType<ReturnType<typeof createAgent>['end']>>[number];
  beforeAll(async () => {
    const agent = createAgent({ root });
    await (await agent.start(camp)).play('finish', { done });
    [passed] = await agent.end();
  });
  const finding = (kind: string, status: string) => ({
    id: kind,
    kind,
    status,
    title: 'odd',
    repro: [],
    steps: [],
    seenAt: 0,
  });
  const byKind = Object.keys(matchers).filter((name) => !/CompleteTask|NoBugs|NoFindings|Milestones/.test(name));

  test('each answers to one kind, which no other does, and also fails on a suspicion', () => {
    const used = [];
    for (const kind of FINDING_KINDS) {
      const run = { ...passed, findings: [finding(kind, 'suspected')] };
      const message = `Suspicion in "script": odd (${kind}, step 0)`;
      const failing = byKind.filter((name) => !matchers[name].call({}, run).pass);
      // Later kinds have no matcher of their own.
      expect(failing, kind).toHaveLength(['desync', 'total'].includes(kind) ? 0 : 1);
      for (const name of failing) {
        expect(() => expect(run)[name]()).toThrow(message);
        expect(run).not[name]();
      }
      expect(() => expect(run).toHaveNoFindings(kind)).toThrow(message);
      expect(run).toHaveNoBugs();
      used.push(...failing);
    }
    expect(used.sort()).toEqual(byKind.toSorted());
  });

  test('.not fails where the matcher passes', () => {
    expect(() => expect(passed).not.toCompleteTask()).toThrow('not to be completed');
    expect(() => expect(passed).not.toHaveNoBugs()).toThrow('Expected a bug, but found none');
    expect(() => expect(passed).not.toHaveNoFindings('mine')).toThrow('of kind "mine"');
  });

  test('an error passes none of them, either way round', async () => {
    const run = { ...passed, verdict: 'error', error: { kind: 'model', message: 'the key was refused' } };
    for (const name of Object.keys(matchers)) {
      await expect(async () => expect(run)[name](), name).rejects.toThrow('the key was refused');
      await expect(async () => expect(run).not[name](), name).rejects.toThrow('the key was refused');
    }
  });

  test('they refuse what is not a run, with or without .not', () => {
    expect(() => expect(Promise.resolve(passed)).not.toCompleteTask()).toThrow('await it first');
    expect(() => expect(undefined).not.toHaveNoBugs()).toThrow('expected a Run or a player');
  });
});

describe('the agent fixture', () => {
  const project = campProject({
    'a.test.js': `${IMPORTS}
const indebted = async (agent) => { const player = await agent.start(camp, { setup: { bug: 'debt' } }); await player.act({ kind: 'say', words: 'hm' }); await player.play('finish', { done }); return player; };
const short = async (agent) => (await agent.start(camp)).play('finish', { done, budget: { actions: 1 } });
test('clean', async ({ agent }) => { const player = await agent.start(camp); expect(await player.play('finish', { done })).toCompleteTask(); expect(player).toHaveNoBugs(); });
test('bug, asserted', async ({ agent }) => { expect(await indebted(agent)).toHaveNoBugs(); });
test('bug, unseen', async ({ agent }) => { await indebted(agent); });
test('bug, other matcher', async ({ agent }) => { expect(await indebted(agent)).toHaveNoCrashes(); });
test('bug, after the matcher', async ({ agent }) => { const player = await agent.start(camp); expect(player).toHaveNoBugs(); await player.act({ kind: 'shout', words: 'late' }); });
test('bug, expected', async ({ agent }) => { expect(await indebted(agent)).not.toKeepRules(); });
test('gave up, unseen', async ({ agent }) => { await short(agent); });
test('gave up, asserted', async ({ agent }) => { expect(await short(agent)).toCompleteTask(); });
test('gave up, expected', async ({ agent }) => { expect(await short(agent)).not.toCompleteTask(); });
test('gave up, then won', async ({ agent }) => { const player = await agent.start(camp); await player.play('first', { done, budget: { actions: 1 } }); expect(await player.play('second', { done })).toCompleteTask(); });
test('error, unseen', async ({ agent }) => { await (await agent.start(camp)).play('finish', { done: () => true }); });
test('no start', async ({ agent }) => { await agent.start({ ...camp, connect: () => { throw new Error('no server'); } }); });
test('own assertion', async ({ agent }) => { const player = await agent.start(camp); await player.play('finish', { done }); expect(player.state.gold).toBe(1); });
`,
  });
  let result: Awaited<ReturnType<typeof runVitest>>;
  beforeAll(async () => {
    result = await runVitest(project);
  });

  test.each(['clean', 'bug, expected', 'gave up, expected'])('passes: %s', (title) => {
    expect([result.status(title), result.errors(title)]).toEqual(['passed', []]);
  });

  test.each([
    ['bug, asserted', /Reproduced 3 of 3 times from a fresh game; shrunk from 10 steps to 9[\s\S]*Replay/],
    ['bug, unseen', /gold is never negative[\s\S]*no matcher looked at this/],
    ['bug, other matcher', /gold is never negative/],
    ['bug, after the matcher', /late \(crash/],
    ['gave up, unseen', /Gave up on "finish"[\s\S]*not\.toCompleteTask/],
    ['gave up, asserted', /Gave up on "finish"[\s\S]*Diagnosis/],
    ['gave up, then won', /Gave up on "first".*\n\n {2}1 {3}talk captain +<- furthest/],
    ['error, unseen', /done held before any action/],
    ['no start', /no server/],
    ['own assertion', /expected 150 to be 1/],
  ])('fails once: %s', (title, message) => {
    expect(result.errors(title)).toEqual([expect.stringMatching(message)]);
  });

  test("a test that failed by its own assertion has a diagnosis with the game's steps", () => {
    const [run] = result.runs('own assertion');
    expect(project.read(run.diagnosis)).toMatch(/expected 150 to be 1[\s\S]*turnIn cull/);
    expect(run.plays[0].storedRoute?.saved).toBeFalsy();
    expect(result.output).toContain('4 with a bug | 2 errors | 3 gave up | 1 failed otherwise | 3 passed (13)');
  });
});
