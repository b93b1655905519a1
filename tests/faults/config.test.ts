import { play } from 'gametask';
import { describe, expect, test } from 'vitest';
import { camp, done } from '../runner/fixtures/camp.js';
import { scratchRoot } from './support.ts';

const playIn = (files, task = {}) => play({ game: camp, goal: 'finish', done, ...task }, { root: scratchRoot(files) });
const asOnWindows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`;

const SETTINGS = `{\n  "seed": 7,\n  "setup": { "hero": "산적 é" },\n  "budget": { "actions": 3 }\n}\n`;
const YAML = '# Ours\nseed: 7\nsetup:\n  hero: 산적 é\nbudget:\n  actions: 3\n';
const CONFIGS = {
  json: SETTINGS,
  yaml: YAML,
  yml: `---\n${YAML}`,
  js: `export default ${SETTINGS}`,
  mjs: `export default ${SETTINGS}`,
  cjs: `module.exports = ${SETTINGS}`,
  ts: `import { seed } from './seed.ts';\nconst config: object = { ...${SETTINGS}, seed };\nexport default config;\n`,
};

describe.each([
  ['plain', String],
  ['with a BOM and CRLF', asOnWindows],
])('a config file, %s', (_, saved) => {
  test.each(Object.entries(CONFIGS))('is read as .%s', async (extension, text) => {
    const seed = saved('export const seed: number = 7;\n');
    expect(await playIn({ [`gametask.config.${extension}`]: saved(text), 'seed.ts': seed })).toMatchObject({
      seed: 7,
      setup: { hero: '산적 é' },
      stop: { message: 'spent all 3 actions (budget.actions)' },
    });
  });
});

test.each([
  ['json', ''],
  ['yaml', '# Nothing yet\n'],
  ['ts', '\n'],
])('an empty .%s file sets nothing', async (extension, text) => {
  expect(await playIn({ [`gametask.config.${extension}`]: text })).toMatchObject({ verdict: 'passed', seed: 1 });
});

test.each([
  ['json', '{ "budjet": {} }', /gametask\.config\.json: unknown key "budjet"; did you mean "budget"\?$/],
  ['yaml', 'budget:\n  action: 5\n', /gametask\.config\.yaml: budget: unknown key "action"; did you mean "actions"\?$/],
  ['yaml', 'action_timeout: 5\n', /unknown key "action_timeout"; did you mean "actionTimeout"\?$/],
  ['yaml', 'model:\n  baseUrl: x\n', /model: unknown key "baseUrl"; did you mean "baseURL"\?$/],
  ['yaml', 'report:\n  colour: no\n', /report: unknown key "colour"; the keys are progressSeconds, screenshots$/],
  ['yaml', 'actionTimeout: 5s\n', /actionTimeout: expected number, received string$/],
  ['yaml', 'seed: 1\n\tbudget: 2\n', /gametask\.config\.yaml[\s\S]*\(2:/],
  ['json', '{\n  "seed": 1,\n}', /gametask\.config\.json: .*position 15/],
  ['json', '[]', /gametask\.config\.json: expected object, received array$/],
  ['json', '{ "__proto__": { "seed": 2 } }', /unknown key "__proto__"/],
  ['ts', 'export const config = { seed: 2 };', /gametask\.config\.ts: unknown key "config"/],
  ['JSON', '{}', /gametask\.config\.JSON cannot be read: name it gametask\.config, with one of \.ts, /],
  ['jsonc', '{}', /gametask\.config\.jsonc cannot be read/],
  ['ts', 'throw new Error("no level");', /gametask\.config\.ts: no level$/],
])('a wrong .%s file is an error that names the cause: %j', async (extension, text, message) => {
  const { verdict, error } = await playIn({ [`gametask.config.${extension}`]: text });
  expect([verdict, error?.kind]).toEqual(['error', 'settings']);
  expect(error.message).toMatch(message);
});

test('a misspelt key of a task or a definition gets the same suggestion', async () => {
  expect((await playIn({}, { alwys: {} })).error.message).toBe('the task: unknown key "alwys"; did you mean "always"?');
  expect((await playIn({}, { game: { ...camp, doc: [] } })).error.message).toBe(
    'the definition of "camp": unknown key "doc"; did you mean "docs"?',
  );
});

test('docs with a BOM and CRLF, in a folder named in Korean, are read as the plain ones are', async () => {
  const text = '# Camp\n\nThe quest pays 50 gold.\n';
  const read = [];
  const reader = { name: 'reader', watch: (context) => () => read.push(context.docs()) };
  const game = { ...camp, source: undefined, docs: ['설계 문서/*.md'] };
  await playIn({ '설계 문서/camp.md': asOnWindows(text) }, { game, oracles: [reader] });
  expect(read.at(-1)).toMatchObject([{ file: '설계 문서/camp.md', text }]);
});

test("the nearest config file counts, up to the package's root and no further", async () => {
  const root = scratchRoot({ 'gametask.config.yaml': 'seed: 7', 'specs/a.js': '', 'other/package.json': '{}' });
  const seedIn = async (folder) =>
    (await play({ game: camp, goal: 'finish', done }, { root: `${root}/${folder}` })).seed;
  expect([await seedIn('specs'), await seedIn('other')]).toEqual([7, 1]);
});
