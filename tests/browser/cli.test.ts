import { spawn } from '@lydell/node-pty';
import { describe, expect, onTestFinished, test } from 'vitest';
import { httpError, startModelServer } from '../support/model-server.ts';
import { userEnv } from '../support/project.ts';
import { CLI, COUNTER, node, project } from './project.ts';

describe('init', () => {
  test('writes a Vitest project that passes and that doctor accepts', async () => {
    const app = project({ 'package.json': '{}', '.gitignore': 'dist\r\nlogs' });
    expect((await app.gametask(['init'])).all).toContain('wrote  tests/mine.test.ts');
    expect(app.read('.gitignore')).toBe('dist\r\nlogs\r\n.gametask/\r\n');
    expect((await app.vitest()).all).toMatch(/Game tests +2 passed/);
    expect(await app.gametask(['doctor'])).toMatchObject({ exitCode: 0, all: expect.stringContaining('Ready') });
  });

  test("follows the runner's config, and changes no file that is there", async () => {
    const files = { 'playwright.config.js': "export default { testDir: './e2e' };", 'gametask.config.json': '{}' };
    const app = project({ ...files, 'e2e/mine.game.ts': 'mine' });
    const { all } = await app.gametask(['init']);
    expect(all).toMatch(/kept +e2e\/mine.game.ts.*wrote +e2e\/mine.spec.ts.*add to playwright.config.js/s);
    for (const [file, text] of Object.entries({ ...files, 'e2e/mine.game.ts': 'mine' }))
      expect(app.read(file)).toBe(text);
    expect(app.has('gametask.config.ts')).toBe(false);
  });
});

describe('doctor', () => {
  const dice = (name, methods) => `export const ${name} = defineGame({ name: '${name}', actions: ['roll'], connect() {
    let rolls = 0, total = 0, drift = 0;
    const look = () => ({ state: { player: { rolls, total } } });
    return { reset: () => ((rolls = total = 0), look()), act: () => (rolls++, (total += rolls), look()), ${methods} };
  } });`;
  const GAMES = [
    "import { defineGame } from 'gametask';",
    dice('unseeded', 'act: () => ((total = rolls++ % 3 === 2 ? ++drift % 97 : 0), look())'),
    dice('forgetful', 'save: () => rolls, load: (saved) => ((rolls = saved), (total = 0), look())'),
    dice('shapeless', 'reset: () => ({ rolls })'),
    dice('crashing', "act() { throw new Error('\\x1b[31mno dice') }"),
  ].join('\n');

  test.each([
    ['unseeded', /FAIL +repeats +no: player.total was 1 and then 7, after step 3 \(roll\)/],
    ['forgetful', /FAIL +saves +load does not restore the save: player.total was 45 and then 0/],
    ['shapeless', /FAIL +shapes +reset returned a malformed observation: "state" must be JSON/],
    ['crashing', /FAIL +actions +crash at step 1, roll: .*no dice/],
  ])('names what is wrong with the %s game', async (name, message) => {
    const { all, exitCode } = await project({ 'dice.game.ts': GAMES }).gametask(['doctor', '--game', name]);
    expect([all, exitCode]).toEqual([expect.stringMatching(message), 1]);
    expect(all).not.toContain('\x1b');
  });

  test('says when a game moves only by itself', async () => {
    const deaf = dice('deaf', '').replace("['roll']", "['roll', 'wait']");
    const { all } = await project({ 'dice.game.ts': `${GAMES}\n${deaf}` }).gametask(['doctor', '--game', 'deaf']);
    expect(all).toMatch(/note +actions .*the inputs move nothing/);
  });

  test('ends quietly when its reader has gone', async () => {
    const doctor = node(project({ 'counter.game.ts': COUNTER }).root, [CLI, 'doctor']);
    doctor.stdout.destroy();
    expect(await doctor).toMatchObject({ exitCode: 0, stderr: '' });
  });

  test('asks which game, and tries the model', async () => {
    const server = await startModelServer((_, index) => (index === 0 ? { ready: true } : httpError(401, 'bad key')));
    onTestFinished(() => server.close());
    const app = project({ 'dice.game.ts': GAMES, 'counter.game.ts': COUNTER });
    const env = { GAMETASK_MODEL: 'tiny', OPENAI_BASE_URL: server.model.baseURL };
    expect((await app.gametask(['doctor'])).all).toContain(
      'name the file that defines the game: counter.game.ts, dice',
    );
    expect((await app.gametask(['doctor', 'counter.game.ts'], env)).all).toMatch(/ok +model +tiny answered/);
    expect((await app.gametask(['doctor', 'counter.game.ts'], env)).all).toMatch(/FAIL +model .*401/);
  });
});

describe('play', () => {
  test("a person's play in a terminal becomes a route that a task follows, also after Ctrl-C", async () => {
    const app = project({
      'counter.game.ts': COUNTER,
      'a.test.ts': `import { gameTask } from 'gametask/vitest';
        import { counter } from './counter.game.ts';
        gameTask('count', { game: counter, done: (s) => s.count >= 2, budget: { actions: 3 }, routes: { file: 'routes/counter.route.json' } });`,
    });
    const terminal = spawn(process.execPath, [CLI, 'play'], { cwd: app.root, env: userEnv(), cols: 120 });
    let screen = '';
    terminal.onData((text) => {
      screen += text;
    });
    const exited = new Promise((resolve) => terminal.onExit(resolve));
    const turns = [
      ['', '2  rest'],
      ['1\r', 'count 0 -> 1'],
      ['7\r', 'from 1 to 2'],
      ['ad\t\r', 'count 1 -> 2'],
      ['{"kind":"add"}\r', 'count 2 -> 3'],
      [':undo\r', 'Back at step 2'],
      ['\x03', 'Kept the route in routes/counter.route.json'],
    ];
    for (const [keys, answer] of turns) {
      screen = '';
      terminal.write(keys);
      await expect.poll(() => screen, { timeout: 60_000 }).toContain(answer);
    }
    expect(await exited).toMatchObject({ exitCode: 0 });
    const route = app.read('routes/counter.route.json');
    expect((await app.vitest(['run'], { CI: 'true' })).exitCode).toBe(0);

    const second = await app.gametask(['play'], { BUG: '1' }, 'add\nadd\nadd\n');
    expect([second.all, second.exitCode]).toEqual([expect.stringMatching(/Bug \(crash\).*has ended.*counter-2/s), 1]);
    expect(app.read('routes/counter.route.json')).toBe(route);
  });
});
