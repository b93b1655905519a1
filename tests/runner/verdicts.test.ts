import { beforeAll, describe, expect, test } from 'vitest';
import { campProject, IMPORTS, runVitest, validateJunit, xpath } from './support.ts';

const project = campProject({
  'quests.test.js': `${IMPORTS}
gameTask('kill 6 bandits', { game: camp, done });
gameTask('crash', { game: camp, done, setup: { bug: 'crash' } });
gameTask('debt', { game: camp, done, setup: { bug: 'debt' } });
gameTask('short', { game: camp, done, budget: { actions: 4 } });
gameTask('typo', { game: camp, done, budgt: { actions: 5 } });
gameTask('throws', { game: camp, done: (state) => state.quests.cull });
gameHunt('the camp', { game: camp, budget: { actions: 30 } });
const odd = { name: 'odd', watch: () => (step, report) => step.number === 2 && report({ kind: 'odd', status: 'suspected', title: 'the camp is too near' }) };
gameTask('suspicious', { game: camp, done, oracles: [odd] });
let tries = 0;
gameTask('flaky', { game: { ...camp, connect: () => { if (tries++ === 0) throw new Error('not up yet'); return connect(); } }, done, retry: 1 });
gameTask.fails('known to crash', { game: camp, done, setup: { bug: 'crash' } });
gameTask.skip('later', { game: camp, done });
describe('sums', () => { test('right', () => {}); test('wrong', () => expect(1 + 1).toBe(3)); });
`,
  'broken.test.js': `throw new Error('this file does not load');`,
  'summary.md': '',
});

let result: Awaited<ReturnType<typeof runVitest>>;
let junit: string;
const testcase = (name: string) => `//testcase[@name="${name}"]`;

beforeAll(async () => {
  result = await runVitest(project, [], { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: project.path('summary.md') });
  junit = project.read('.gametask/junit-vitest.xml');
});

describe('the failure message', () => {
  test.each(['crash', 'debt', 'short', 'typo', 'throws'])('for %s', (title) => {
    expect(result.errors(title)).toHaveLength(1);
    expect(result.errors(title)[0]).toMatchSnapshot();
  });

  test("points at the user's line, with the game's exception as its cause", () => {
    expect(result.output).toMatch(/crash-\w+\/diagnosis\.md\n ❯ quests\.test\.js:3:1\n/);
    expect(result.output).toMatch(/Caused by: TypeError: loot is not iterable\n ❯ \S+ camp\.js:\d+:\d+\n\n/);
    expect(result.tests.find(({ title }) => title === 'debt').location.line).toBe(4);
  });
});

test('the closing summary gives verdicts, players, costs and suspicions', () => {
  expect(result.exitCode).toBe(1);
  expect(result.output).toContain(' Game tests  2 with a bug | 2 errors | 1 gave up | 5 passed (10)');
  expect(result.output).toMatch(/ {2}Played by {2}.*the planner \(\d\)/);
  expect(result.output).toMatch(/ {6}Spent {2}[\d,]+ actions, 0 model calls, 0 tokens/);
  expect(result.output).toContain(' Suspicions  suspicious: the camp is too near (odd, step 2)');
  expect(result.output).toContain('    Retried  flaky');
  expect(result.output).toMatch(/Reports {2}\.gametask\/junit-vitest\.xml\n +\.gametask\/report-vitest\.html/);
});

describe('JUnit', { tags: ['xmllint'] }, () => {
  test('is valid, and agrees with the runner on every test', () => {
    validateJunit(junit);
    expect(result.tests).toHaveLength(13);
    for (const { ancestorTitles, title, status } of result.tests) {
      const at = testcase([...ancestorTitles, title].join(' > '));
      const found = [at, `${at}/failure|${at}/error`, `${at}/skipped`].map((path) => xpath(junit, `count(${path})`));
      expect(found, title).toEqual(['1', status === 'failed' ? '1' : '0', status === 'skipped' ? '1' : '0']);
    }
  });

  test('tells failures from errors by verdict', () => {
    expect(xpath(junit, `${testcase('crash')}/failure/@type`)).toBe('bug');
    expect(xpath(junit, `${testcase('short')}/failure/@type`)).toBe('gave-up');
    expect(xpath(junit, `${testcase('typo')}/error/@type`)).toBe('error');
    expect(xpath(junit, `${testcase('sums > wrong')}/failure/@type`)).toBe('AssertionError');
    expect(xpath(junit, `${testcase('(the file)')}/error/@message`)).toBe('this file does not load');
  });

  test('has properties, attachments that exist, suspicions and earlier attempts', () => {
    const output = xpath(junit, `${testcase('crash')}/system-out`);
    const files = [...output.matchAll(/^\[\[ATTACHMENT\|(.*)\]\]$/gm)].map(([, file]) => file);
    expect(files.map((file) => [file.split('/').at(-1), project.has(file)])).toEqual([
      ['diagnosis.md', true],
      ['crash.repro.json', true],
    ]);
    expect(output).toContain('[[PROPERTY|gametask.verdict=bug]]');
    expect(xpath(junit, '//property[@name="gametask.game"]/@value')).toBe('camp');
    expect(xpath(junit, `${testcase('suspicious')}/system-out`)).toContain('Suspicion: the camp is too near');
    expect(xpath(junit, `${testcase('flaky')}/system-out`)).toMatch(/Earlier attempt: .*not up yet[\s\S]*retries=1/);
  });
});

test('each failed task has a diagnosis that stands alone, and a clean pass has none', () => {
  const text = project.read(result.runs('debt')[0].diagnosis);
  expect(text.match(/^#+ .*/gm).slice(1)).toEqual([
    '## Task',
    '## Analysis',
    '## Evidence',
    '## Steps to reproduce',
    '## What was tried',
  ]);
  for (const part of ['`quests.test.js:4`', '`{"bug":"debt"}`', '`gold 100 -> -50`', 'npx gametask replay', '```ts']) {
    expect(text).toContain(part);
  }
  expect(project.read(result.runs('typo')[0].diagnosis)).toContain('did you mean "budget"?');
  expect(project.read(result.runs('short')[0].diagnosis)).toContain('budget.actions');
  expect(result.runs('kill 6 bandits')[0].diagnosis).toBeUndefined();
});

test("GitHub gets a job summary, and annotations at the spec's line", () => {
  expect(result.output).toMatch(/^::error file=quests\.test\.js,line=3,title=crash::Bug in "crash".*%0A/m);
  expect(result.output).toMatch(/^::warning file=quests\.test\.js,line=10,title=suspicious::Suspicion: /m);
  expect(project.read('summary.md')).toMatch(/\*\*Game tests:\*\* 2 with a bug[\s\S]*### bug: crash/);
});
