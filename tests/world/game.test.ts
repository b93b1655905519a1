import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { createAgent, defineGame, play } from 'gametask';
import { openWorld, worldGame } from 'gametask/world';
import { expect, onTestFinished, test } from 'vitest';
import { martaReplies, runTheHouse } from '../../examples/tavern/house-rules.ts';
import { tavern } from '../../examples/tavern/tavern.ts';
import { httpError } from '../support/model-server.ts';
import { makeProject, pluginConfig, REPO } from '../support/project.ts';
import { buy, folder, go, playAll, scripted, TO_BED, talk } from './support.ts';

/** Answers as the house rules would, from nothing but the entities in the prompt. */
function byTheRules({ text, user }) {
  const state = { player: {}, npc: {}, ware: {}, quest: {}, foe: {} };
  for (const [, type, id, json] of user.matchAll(/^(\w+)\.(\w+) = (.*)$/gm)) state[type][id] = JSON.parse(json);
  const action = JSON.parse(/^Action: (.*)$/m.exec(user)[1]);
  return (text.includes('You are Marta') ? martaReplies : runTheHouse)({ state, action }) ?? { narration: '' };
}

const toBed = (world, options, task = {}) =>
  play({
    game: defineGame(worldGame(world, options)),
    goal: 'clear the rats from the cellar, buy the key and go to bed',
    done: (s) => s.player.you.at === 'bed',
    outputDir: folder(),
    ...task,
  });

/** The tavern's own answers, with more said or done when the lantern is bought. */
const spoiling = (propose, extra) => (input) => {
  const proposal = propose(input);
  return proposal.narration.startsWith('You buy the lantern') ? { ...proposal, ...extra } : proposal;
};

const found = (run) => run.findings.map(({ status, kind }) => `${status} ${kind}`);
const GIFT = { changes: [{ op: 'set', path: 'ware.key.price', value: 0 }] };

test("the tavern's specs pass on rules alone, and run by a scripted model", async () => {
  const names = ['tavern.ts', 'house-rules.ts', 'tavern.game.ts', 'tavern.test.ts'];
  const files = Object.fromEntries(
    names.map((name) => [name, readFileSync(join(REPO, 'examples/tavern', name), 'utf8')]),
  );
  const server = await scripted(byTheRules);
  for (const env of [{}, { TAVERN_MODEL: 'scripted', OPENAI_BASE_URL: server.model.baseURL }]) {
    const project = makeProject({ ...files, 'vitest.config.js': pluginConfig() });
    onTestFinished(project.remove);
    symlinkSync(join(REPO, 'node_modules/zod'), project.path('node_modules/zod'));
    expect(server.requests).toHaveLength(0);
    const { all, exitCode } = await project.vitest(['run'], env);
    expect(exitCode, all).toBe(0);
    expect(all).toContain('2 passed');
  }
  expect(server.requests.length).toBeGreaterThan(5);
});

test('the clean tavern has no findings', async () => {
  expect(await toBed(tavern)).toMatchObject({ verdict: 'passed', findings: [] });
});

test('a model gets stored entities and no chat history, and its turns replay without it', async () => {
  const [server, dir] = [await scripted(byTheRules), folder()];
  const first = openWorld(tavern, { dir, model: server.model });
  await first.turn(buy('lantern'));
  await first.close();
  const second = openWorld(tavern, { dir, model: server.model });
  await playAll(second, [talk, ...TO_BED.slice(2)]);
  await second.close();
  expect(server.requests[2].user).toContain('npc.marta = {"gold":23,"remembers":["bought the lantern"]}');
  expect(new Set(server.requests.map(({ body }) => body.messages.length))).toEqual(new Set([2]));
  // The referee has no prompt.
  expect(server.requests.filter(({ user }) => user.includes('"fight"'))).toEqual([]);
  expect(second.usage.modelCalls).toBe(server.requests.length - 2);
  expect(second.state.player.you.at).toBe('bed');
  expect(openWorld(tavern, { dir, readOnly: true }).replay()).toBe(second.head.tree);
});

test.each([
  ['a change outside its permission', GIFT, 'confirmed proposal'],
  ['a false claim', { claims: [{ path: 'player.you.gold', value: 50 }] }, 'confirmed drift'],
  ['a broken narration rule', { narration: 'The bard winks.' }, 'confirmed drift'],
])("%s by the world's code is a finding with a repro", async (_, extra, finding) => {
  const host = { ...tavern.agents.host, propose: spoiling(runTheHouse, extra) };
  const run = await toBed(
    { ...tavern, agents: { ...tavern.agents, host } },
    {},
    { explore: 0, budget: { actions: 150 } },
  );
  expect(found(run)).toContain(finding);
  expect(run.findings.find(({ kind }) => finding.endsWith(kind)).repro).toEqual([buy('lantern')]);
  expect(run.verdict).toBe('bug');
});

test.each([
  [GIFT, false, 'suspected proposal'],
  [GIFT, true, 'confirmed proposal'],
  [{ changes: 'all of it' }, false, 'suspected proposal'],
  [{ claims: [{ path: 'player.you.gold', value: 50 }] }, false, 'suspected drift'],
])("a model's slip %j, with strict %s, is a %s", async (extra, strict, finding) => {
  const { model } = await scripted(spoiling(byTheRules, extra));
  const agent = createAgent();
  const player = await agent.start(defineGame(worldGame(tavern, { model, strict })), { outputDir: folder() });
  await player.act(buy('lantern'));
  expect(player.state.ware.key.price).toBe(10);
  expect((await agent.end()).flatMap(found)).toEqual([finding]);
});

test('a total in prose is checked against the state, and a price is not', async () => {
  const driftOf = async (narration) => {
    const host = { ...tavern.agents.host, propose: spoiling(runTheHouse, { narration }) };
    return (await openWorld({ ...tavern, agents: { host } }).turn(buy('lantern'))).drift;
  };
  expect(await driftOf('You now have 50 gold.')).toMatchObject([{ by: 'host', check: 'number', subject: 'gold' }]);
  expect(await driftOf('You have 3 gold. Come back when you have 10 gold.')).toEqual([]);
});

test("an outage or a spent cap of the world's model is an error, not a bug, and commits nothing", async () => {
  const down = await scripted(() => httpError(500, 'down'));
  const model = { ...down.model, retries: 0 };
  expect(await toBed(tavern, { model })).toMatchObject({ verdict: 'error', findings: [] });
  const world = openWorld(tavern, { model });
  await expect(world.turn(go('cellar'))).rejects.toThrow('down');
  expect(world.head.turn).toBe(0);
  const up = await scripted(byTheRules);
  const capped = await toBed(tavern, { model: up.model, modelCalls: 2 });
  expect([capped.verdict, up.requests.length]).toEqual(['error', 2]);
  expect(capped.error.message).toContain('modelCalls');
});
