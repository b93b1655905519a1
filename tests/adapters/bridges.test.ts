import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import fc from 'fast-check';
import { stdio } from 'gametask/adapters';
import { beforeAll, describe, expect, test } from 'vitest';
import { lift } from '../../examples/csharp/lift.game.ts';
import { samples } from '../docs/pages.ts';
import { REPO, userEnv } from '../support/project.ts';
import { fixture, open, playOnly, playTask, tempFolder, theBug, theError } from './helpers.ts';

process.env.PYTHON = join(REPO, '.cache/python/bin/python');
const { apples, lake } = await import('../../examples/python/engines.game.ts');

const CONFORMS = /ok +protocol +all 8 checks/;

async function doctor(file, ...args) {
  const options = { cwd: tempFolder(), env: userEnv(), extendEnv: false, reject: false, all: true };
  return execa('node', [join(REPO, 'dist/cli.js'), 'doctor', file, '--actions', '4', ...args], options);
}

async function expectConforms(file, ...args) {
  const { exitCode, all } = await doctor(file, ...args);
  expect([exitCode, all]).toEqual([0, expect.stringMatching(CONFORMS)]);
}

const ADAPTERS = pathToFileURL(join(REPO, 'dist/adapters.js'));

/** A file that defines a game on standard input and output, whose one action is `step`. */
function defined(command, ...args) {
  const file = join(tempFolder(), 'game.mjs');
  const connect = `stdio(${JSON.stringify({ command, args })})`;
  writeFileSync(
    file,
    `import { stdio } from '${ADAPTERS}'; export default { name: 'game', actions: ['step'], connect: ${connect} };`,
  );
  return file;
}

const inNode = (code) => defined('node', '--input-type=module', '-e', code);

describe('the conformance suite', () => {
  test('Node passes', () =>
    expectConforms(
      inNode(`import { serve, TaskError } from '${ADAPTERS}';
        let steps;
        await serve({
          reset: () => ({ state: { steps: (steps = 0) } }),
          act({ kind }) {
            if (kind !== 'step') throw new TaskError('no-such-action', kind);
            return { state: { steps: ++steps } };
          },
        });`),
    ));

  test('Godot passes', { tags: ['godot'] }, () => expectConforms(join(REPO, 'examples/godot/yard.game.ts')));

  test('Python passes', { tags: ['python'] }, () => expectConforms(join(REPO, 'examples/python/fishing.game.ts')));

  test('a bridge that cannot reset is told that alone', async () => {
    const { all } = await doctor(
      inNode(`import { serve } from '${ADAPTERS}';
        const fail = () => { throw new Error('no level'); };
        await serve({ reset: fail, act: fail, observe: fail });`),
    );
    expect(all).toMatch(/FAIL +shapes .*no level.*1 check failed/s);
  });

  test('a careless bridge is told each of its faults', async () => {
    const { exitCode, all } = await doctor(
      inNode(`import { createInterface } from 'node:readline';
        let steps;
        createInterface({ input: process.stdin.setEncoding('latin1') }).on('line', (line) => {
          const { id, method } = JSON.parse(line.slice(0, 65536));
          const result = { reset: () => ({ state: (steps = 0) }), act: () => ({ state: ++steps }) }[method]?.();
          console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: method } }) }));
        });`),
    );
    expect(exitCode).toBe(1);
    expect(all).toMatch(/FAIL +protocol +text in other scripts: .*UTF-8\n +a request of 80 KB: .*exited with code 1/);
  });
});

describe('C#', { tags: ['mono'] }, () => {
  const program = join(tempFolder(), 'vault.exe');
  const vault = stdio({ command: 'mono', args: [program] });
  const compile = (out, source) =>
    execa('mcs', ['-langversion:7', '-warnaserror', `-out:${out}`, source, 'bridges/GametaskBridge.cs'], { cwd: REPO });

  beforeAll(async () => {
    await compile('.cache/lift.exe', 'examples/csharp/Lift.cs');
    await compile(program, fixture('Vault.cs'));
  }, 120_000);

  test("the manual's samples compile", async () => {
    const written = samples
      .filter(({ language }) => language === 'csharp')
      .map(({ text }, index) => {
        const file = join(tempFolder(), `${index}.cs`);
        writeFileSync(file, text);
        return file;
      });
    expect(written).not.toEqual([]);
    await execa('mcs', ['-target:library', `-out:${program}.dll`, ...written, 'bridges/GametaskBridge.cs'], {
      cwd: REPO,
    });
  });

  test('conforms, on a socket and on standard input', async () => {
    await expectConforms(join(REPO, 'examples/csharp/lift.game.ts'));
    await expectConforms(defined('mono', program));
  });

  test('the planner plays a game whose actions take many frames', async () => {
    const run = await playTask({ game: lift, goal: 'deliver 3 passengers', done: (s) => s.delivered === 3 });
    expect([run.verdict, run.error]).toEqual(['passed', undefined]);
  });

  test("any JSON goes there and back, and the game's own types come as JSON", async () => {
    const game = await open(vault);
    await game.reset({ seed: 1 });
    const echoed = async (any) => {
      // Mono's last digit may be off.
      const value = JSON.parse(JSON.stringify(any), (_, item) =>
        typeof item === 'number' ? Math.round((item % 1e6) * 8) / 8 + 0 : item,
      );
      const { state } = await game.act({ kind: 'echo', value });
      expect(state.bag).toEqual(value);
    };
    await fc.assert(fc.asyncProperty(fc.jsonValue({ stringUnit: 'binary' }), echoed), { seed: 1 });
    expect(await game.act({ kind: 'types' })).toMatchObject({
      state: { bag: ['Shut', { x: 0.5 }, Number.NaN, 1.5, { 1: 'a' }] },
      text: 'Clunk.',
    });
  });

  test('a throw and a logged error are bugs, and a state with a cycle is not', async () => {
    expect(theBug(await playOnly('throw', vault), 'crash')).toMatch(/IndexOutOfRangeException.*Vault\.Act/);
    expect(theBug(await playOnly('log', vault), 'crash')).toContain('the hinge is missing');
    expect(theError(await playOnly('knot', vault))).toContain('a Knot leads back to itself');
  });
});

describe('Python engines', { tags: ['pygame'] }, () => {
  const serving = (game, cwd = tempFolder()) =>
    stdio({
      command: process.env.PYTHON,
      args: ['-c', `from gametask_bridge import *; serve(${game})`],
      cwd,
      env: { PYTHONPATH: join(REPO, 'bridges') },
    });

  test.each(['apples', 'lake'])('%s conforms and repeats itself', (name) =>
    expectConforms(join(REPO, 'examples/python/engines.game.ts'), '--game', name),
  );

  test('the planner crosses the lake', async () => {
    const run = await playTask({ game: lake, goal: 'reach the gift', done: (s) => s.score > 0 });
    expect([run.verdict, run.error]).toEqual(['passed', undefined]);
  });

  test("keys move the basket, and the game's timer drops apples", async () => {
    const game = await open(apples.connect);
    let { state } = await game.reset({ seed: 1 });
    for (let turn = 0; turn < 40; turn++) {
      const gap = (state.apples[0]?.x ?? state.basket.x + 15) - state.basket.x - 15;
      ({ state } = await game.act({ kind: gap === 0 ? 'wait' : gap < 0 ? 'left' : 'right' }));
    }
    expect(state).toMatchObject({ caught: 5, missed: 0 });
  });

  test("Gymnasium's masks and arrays arrive, and other actions than discrete ones are refused", async () => {
    const taxi = await open(serving('Gym("Taxi-v4", state=lambda _, info: info["action_mask"])'));
    const { state, actions } = await taxi.reset({ seed: 3 });
    expect(actions).toEqual(state.observation.flatMap((on, index) => (on ? { kind: String(index) } : [])));
    expect(theError(await playOnly('0', serving('Gym("Pendulum-v1")')))).toContain('must be Discrete');
  });

  test("a state's keys may be tuples, enums and NumPy's numbers", async () => {
    const keys = '{(1, 2): 0, __import__("uuid").SafeUUID.safe: 1, __import__("numpy").int64(3): {(4, 5)}}';
    const game = await open(serving(`Gym("FrozenLake-v1", state=lambda *_: ${keys})`));
    expect((await game.reset({ seed: 1 })).state.observation).toEqual({ '1,2': 0, safe: 1, 3: [[4, 5]] });
  });

  test('a pygame script may wait for a key, keep state in its modules, fail and end', async () => {
    const folder = tempFolder();
    writeFileSync(join(folder, 'hero.py'), 'class Hero:\n    x = 0\nhero = Hero()\nhero.x = 0\n');
    writeFileSync(
      join(folder, 'main.py'),
      `import logging, sys, pygame
from pygame.locals import *
from hero import hero
pygame.init()
pygame.display.set_mode((8, 8)); pygame.display.flip(); ready = 1
while pygame.event.wait().type != KEYDOWN: pass
while True:
    pygame.event.get()
    hero.x += pygame.key.get_pressed()[K_RIGHT]
    if pygame.key.get_pressed()[K_e]: logging.getLogger("ui").error("no font")
    if pygame.key.get_pressed()[K_q]: sys.exit()
    if pygame.key.get_pressed()[K_z]: hero.x /= 0
    pygame.display.flip()
`,
    );
    const game = await open(serving('Pygame("main.py", keys=["right", "e", "q", "z"], frames=4)', folder));
    await game.reset({ seed: 1 });
    expect((await game.act({ kind: 'right' })).state).toEqual({ hero: { x: 4 }, ready: 1 });
    expect((await game.act({ kind: 'e' })).errors).toEqual(['ERROR:ui:no font']);
    expect(await game.act({ kind: 'q' })).toMatchObject({ over: true, state: { hero: { x: 4 } } });
    expect((await game.reset({ seed: 1 })).state).toEqual({ hero: { x: 0 }, ready: 1 });
    await expect(game.act({ kind: 'z' })).rejects.toMatchObject({ stack: expect.stringMatching(/main\.py", line 12/) });
  });
});
