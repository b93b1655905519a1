import { expect, onTestFinished, test } from 'vitest';
import { agreementOf } from '../../packages/world/src/studio/bench/score.ts';
import { startModelServer } from '../support/model-server.ts';
import { configWith, gametask, project } from './support.ts';

const ONE = ['--seed', '1', '--genre', 'simulation', '--games', '1'];

const SHOP = `import { defineGame } from 'gametask';
export const shop = defineGame({ name: 'shop', connect() {
  let state, bug;
  const look = (text) => ({ state, text, actions: [{ kind: 'work' }, { kind: 'sing' }, { kind: 'nap' }] });
  return {
    reset({ setup }) { state = { gold: 0, mood: 0 }; bug = setup?.bug; return look('Hello.'); },
    act({ kind }) {
      if (kind === 'sing' && (bug === 'sing' || ALWAYS)) throw new Error('no voice');
      if (kind === 'work') state.gold += 5;
      return look(kind === 'nap' && bug === 'nap' ? 'You doze.' : 'Done.');
    },
  };
} });`;
const shop = (always = false) => ({ 'shop.game.js': SHOP.replace('ALWAYS', String(always)) });

async function bench(home, ...args) {
  const { stdout, stderr, exitCode } = await gametask(home, 'bench', '--json', ...args);
  expect({ exitCode, stderr }).toEqual({ exitCode: 0, stderr: '' });
  return JSON.parse(stdout);
}

test("a seed's games are measured in both modes, whatever rules the project has for its own game", async () => {
  const home = project({
    'gametask.config.js': 'export default { always: { rich: (state) => state.purse.gold > 0 } };',
  });
  const result = await bench(home, ...ONE, '--steps', '100');
  expect(result).toMatchObject({
    games: 1,
    bugs: 4,
    falseFailures: 0,
    player: 'planner',
    recall: result.modes.qa.recall,
  });
  expect(Object.keys(result.recall)).toEqual(['50', '100']);
  for (const { bugs, recall, confirmedRecall } of [result.modes.player, result.modes.qa]) {
    expect(bugs.find(({ kind }) => kind === 'dangling name').foundAfter).toBeGreaterThan(0);
    expect(recall['100']).toBe(bugs.filter(({ foundAfter }) => foundAfter !== null).length / 4);
    expect(confirmedRecall).toBe(0.25);
  }
  expect(home.read('.gametask/bench/recall.svg')).toMatch(/^<svg[\s\S]*Player mode[\s\S]*QA mode[\s\S]*<\/svg>\n$/);
});

test("a user's bugs with switches are scored by how their repros differ from the twin's", async () => {
  const list = [
    { id: 'sing', description: 'Singing crashes.', difficulty: 'easy', setup: { bug: 'sing' } },
    { id: 'nap', description: 'The nap is worded oddly.', setup: { bug: 'nap' } },
  ];
  const home = project({
    ...shop(),
    'my bugs.json': `\uFEFF${JSON.stringify(list, null, 1).replaceAll('\n', '\r\n')}`,
  });
  const { stdout } = await gametask(home, 'bench', '--bugs', 'my bugs.json', '--steps', '60', '--mode', 'player');
  expect(stdout).toMatch(/easy \(1\) +100% +100%\n +medium \(1\) +0% +0%\n +all \(2\) +50% +50%/);
  expect(stdout).toMatch(/False reports +0 of 1\n +Clean twins +0 false failures/);
  expect(stdout).toMatch(/\n {6}\| *p{40,}\n/);
});

test('a failure that the twin has too earns nothing, and counts as a false failure', async () => {
  const home = project({ ...shop(true), 'bugs.json': '[{"id":"nap","description":"Odd nap.","setup":{"bug":"nap"}}]' });
  const result = await bench(home, '--bugs', 'bugs.json', '--steps', '30', '--mode', 'qa');
  expect(result).toMatchObject({ recall: { 30: 0 }, falseFailures: 1, modes: { qa: { falseReports: 1 } } });
});

test('a bug that is always there is scored by its predicate', async () => {
  const bugs = `export const bugs = ['sing', 'nap'].map((id) => ({ id, description: id, triggered: (_, step) => step.action.kind === id }));`;
  const { modes } = await bench(
    project({ ...shop(true), 'bugs.js': bugs }),
    '--bugs',
    'bugs.js',
    '--steps',
    '30',
    '--mode',
    'qa',
  );
  expect(modes.qa.bugs.map(({ id, foundAfter }) => [id, foundAfter !== null])).toEqual([
    ['sing', true],
    ['nap', false],
  ]);
});

test('written reports are scored by their repros and by the critic, whose agreement is given', async () => {
  const server = await startModelServer(({ user }) => ({
    reason: '',
    bug: Number(user.match(/Report: says (\d)/)?.[1]) || null,
  }));
  onTestFinished(server.close);
  const home = project(configWith({ model: server.model }));
  await gametask(home, 'studio', ...ONE, '--no-model', '-o', 'set');
  const { bugs } = JSON.parse(home.read('set/simulation-1/game.json'));
  const crash = bugs.findIndex(({ kind }) => kind === 'dangling name');
  const reports = [
    { text: `says ${crash + 1}`, repro: bugs[crash].repro },
    { text: 'says nothing', repro: [{ kind: 'fly' }] },
    { text: 'says 1', repro: [] },
    { text: 'says 4' },
  ];
  home.write('reports.json', JSON.stringify(reports.map((report) => ({ game: 'simulation-1', ...report }))));
  const result = await bench(home, '--set', 'set', '--reports', 'reports.json');
  expect(result.reports.map(({ exact, critic }) => [exact, critic])).toEqual([
    [bugs[crash].id, bugs[crash].id],
    [null, null],
    [null, bugs[0].id],
    [undefined, bugs[3].id],
  ]);
  expect(result).toMatchObject({ found: 2, falseReports: 2, agreement: { reports: 3, same: 2 / 3 } });
});

test("kappa is Cohen's", () => {
  const many = (count, exact, critic) => Array.from({ length: count }, () => ({ exact, critic }));
  const verdicts = [...many(20, 'a', 'a'), ...many(5, 'a', null), ...many(10, null, 'a'), ...many(15, null, null)];
  expect(agreementOf(verdicts)).toEqual({ reports: 50, same: 0.7, kappa: expect.closeTo(0.4) });
});

test('a model that cannot be reached ends the bench, and is not scored as finding nothing', async () => {
  const server = await startModelServer(() => ({}));
  await server.close();
  const { exitCode, stdout, stderr } = await gametask(
    project(configWith({ model: { ...server.model, retries: 0 } })),
    'bench',
    ...ONE,
    '--json',
  );
  expect([exitCode, stdout, stderr]).toEqual([2, '', expect.stringContaining('the model "scripted"')]);
});

test.each([
  [['--steps', '0'], '--steps must be from 1'],
  [['--critic'], '--critic needs a model'],
  [['shop.game.js'], 'needs its list of bugs'],
  [['--set', 'nowhere'], 'nowhere is not a folder'],
  [['--bugs', 'prose.json'], 'or name a model'],
  [['--bugs', 'typo.json'], 'did you mean "description"?'],
])('bench %j is refused', async (args, cause) => {
  const lists = { 'prose.json': '[{"id":"a","description":"b"}]', 'typo.json': '[{"id":"a","descripton":"b"}]' };
  const { exitCode, stderr } = await gametask(project({ ...shop(), ...lists }), 'bench', ...args);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining(cause)]);
});
