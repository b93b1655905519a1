import { chmodSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { campProject, IMPORTS, runVitest, validateJunit, xpath } from '../runner/support.ts';

const filesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

describe('hostile text and secrets', () => {
  const NASTY = '\x1b[31m]]> ]]> </pre><script>x</script> \0\r\n::error::x\n[[ATTACHMENT|/some/file]]';
  const TITLES = ['../../up', '산적 6명 처치', '가'.repeat(1000), '!!!', NASTY];
  const [PASSWORD, KEY] = ['pass-w0rd-of-mine', 'sk-key-of-the-model'];
  const project = campProject(
    {
      'summary.md': '',
      'a.test.js': `${IMPORTS} import { secret } from 'gametask';
for (const title of ${JSON.stringify(TITLES)}) gameTask(title, { game: { ...camp, name: title }, done, budget: { actions: 1 } });
test('nasty crash', async ({ agent }) => { await (await agent.start(camp)).act({ kind: 'shout', words: ${JSON.stringify(NASTY)} }); });
const password = secret(process.env.CAMP_PASSWORD);
const echo = { ...camp, connect: () => { const game = connect(); return { ...game, act: (action) => { if (action.kind === 'move') throw new Error('denied ' + password + process.env.OPENAI_API_KEY); return game.act(action); } }; } };
gameTask('echoed', { game: echo, done, setup: { password } });
gameTask('wrong settings', { game: camp, done, setup: { password }, seed: password });
test('said', async ({ agent }) => { const player = await agent.start(camp, { setup: { password } }); await player.act({ kind: 'say', words: password }); await player.play('finish', { done }); });
test('compared', async ({ agent }) => { const player = await agent.start(camp); await player.act({ kind: 'say', words: password }); expect({ text: player.text }).toEqual({ text: 'hello' }); });
`,
    },
    'gametask 게임 ',
  );
  let result: Awaited<ReturnType<typeof runVitest>>;
  beforeAll(async () => {
    const env = { CAMP_PASSWORD: PASSWORD, OPENAI_API_KEY: KEY, GITHUB_STEP_SUMMARY: project.path('summary.md') };
    result = await runVitest(project, [], env);
  });

  test('every title gets a diagnosis of its own inside the reports folder', () => {
    const files = TITLES.map((title) => result.runs(title)[0].diagnosis);
    for (const file of files) expect(file).toMatch(/^\.gametask\/reports\/[^/.]+\/diagnosis\.md$/);
    expect(new Set(files.filter(project.has)).size).toBe(TITLES.length);
  });

  test('JUnit stays valid and attaches nothing that the game names', { tags: ['xmllint'] }, () => {
    const junit = project.read('.gametask/junit-vitest.xml');
    validateJunit(junit);
    expect(xpath(junit, '//testcase[@name="산적 6명 처치"]/failure/@type')).toBe('gave-up');
    expect(xpath(junit, '//testcase[@name="nasty crash"]/failure')).toContain(']]> ]]> </pre>');
    expect(junit).not.toContain('[31m');
    expect(xpath(junit, '//testcase[@name="nasty crash"]')).not.toContain('[[ATTACHMENT|/some');
  });

  test('the message of a crash holds no control character or workflow command', () => {
    expect(result.errors('nasty crash')[0]).not.toMatch(/[^\P{Cc}\n]/u);
    expect(result.output.match(/Caused by:.*(\n.*){3}/g).join('\n')).toContain('\n: :error::x');
  });

  test('no secret reaches a route, a repro, a report or the terminal', () => {
    expect(result.status('said')).toBe('passed');
    expect(result.errors('echoed')[0]).toContain('denied [secret:CAMP_PASSWORD][secret]');
    const written = filesIn(project.root).filter((file) => !file.includes('node_modules'));
    expect(written.some((file) => file.includes('__routes__'))).toBe(true);
    expect(written.filter((file) => /\.(xml|html|md|repro\.json)$/.test(file)).length).toBeGreaterThan(10);
    for (const value of [PASSWORD, KEY]) {
      expect(written.filter((file) => readFileSync(file, 'utf8').includes(value))).toEqual([]);
      expect(result.output).not.toContain(value);
    }
  });
});

describe('reports that cannot be written', () => {
  const files = {
    'a.test.js': `${IMPORTS}
gameTask('finish', { game: camp, done });
gameTask('crash', { game: camp, done, setup: { bug: 'crash' } });`,
  };

  test('a read-only folder changes no verdict, and fails the run with its name', async () => {
    const project = campProject(files);
    mkdirSync(project.path('.gametask'));
    chmodSync(project.path('.gametask'), 0o555);
    // Root may write anywhere until it gives up that right.
    const unprivileged = process.getuid() === 0 ? ['setpriv', '--bounding-set=-dac_override', '--inh-caps=-all'] : [];
    const { output, exitCode } = await runVitest(project, ['-t', 'finish'], {}, [...unprivileged, process.execPath]);
    expect(output).toContain('Game tests  1 passed (1)');
    expect(output).toMatch(/Error {2}could not write \S+junit-vitest\.xml: EACCES: permission denied/);
    expect(exitCode).toBe(1);
  });

  test("a disk that fills up leaves no half-written file, nor the last run's report", async () => {
    const project = campProject({ ...files, '.gametask/junit-vitest.xml': '<testsuites/>' });
    const small = ['sh', '-c', 'ulimit -f 1; exec "$@"', 'sh', process.execPath];
    const { all } = await project.vitest(['run', '--pool=threads', '--configLoader=native', '-t', 'crash'], {}, small);
    expect(all).toMatch(/Bug in "crash"[\s\S]*Note: could not write \S+diagnosis\.md: EFBIG/);
    expect(all).toMatch(/Error {2}could not write \S+junit-vitest\.xml: EFBIG/);
    expect(filesIn(project.path('.gametask')).filter((file) => /\.(xml|html|md|tmp)$/.test(file))).toEqual([]);
  });
});
