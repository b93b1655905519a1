import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { openWorld } from 'gametask/world';
import { expect, test } from 'vitest';
import { bank } from '../../bench/world/bank.ts';
import { killInCommits } from '../../bench/world/kills.ts';
import { tavern } from '../../examples/tavern/tavern.ts';
import { REPO, userEnv } from '../support/project.ts';
import { buy, folder, go, playAll, TO_BED, talk } from './support.ts';

async function stored(actions = TO_BED, options = {}) {
  const dir = folder();
  const world = openWorld(tavern, { dir, ...options });
  await playAll(world, actions);
  await world.close();
  return { dir, head: world.head };
}

const objectsIn = (dir) =>
  readdirSync(join(dir, 'objects'), { recursive: true })
    .filter((name) => name.endsWith('.json'))
    .map((name) => join(dir, 'objects', name));

const cli = (...args) =>
  execa(process.execPath, ['dist/cli.js', 'world', ...args], {
    cwd: REPO,
    env: userEnv(),
    extendEnv: false,
    reject: false,
    all: true,
  });

test('a world comes back from its folder, and its characters remember', async () => {
  const { dir, head } = await stored([buy('lantern')], { flush: true });
  const world = openWorld(tavern, { dir });
  expect(world.head).toEqual(head);
  expect((await world.turn(talk)).narration).toContain('"You bought the lantern, as I recall," she says.');
  await world.close();
  await expect(world.turn(talk)).rejects.toThrow('the world is closed');
});

test('history is inspected, diffed and branched by hash', async () => {
  const { dir, head } = await stored();
  const world = openWorld(tavern, { dir });
  const log = world.log();
  expect(log.slice(1).map(({ action }) => action)).toEqual(TO_BED);
  expect(world.stateAt(log[2].hash.slice(0, 8)).player.you.gold).toBe(3);
  expect(world.diff('main@3', 'main@4')).toEqual([{ entity: 'foe.rats', before: { left: 3 }, after: { left: 2 } }]);
  await world.branch('broke', log[1].hash);
  await world.turn(go('cellar'));
  expect(world.state.player.you).toEqual({ at: 'cellar', gold: 6, bag: [] });
  await expect(world.branch('main')).rejects.toThrow('exists already');
  await expect(world.branch('../out')).rejects.toThrow('is no branch name');
  await world.checkout('main');
  expect([world.head, world.branches(), world.state.player.you.at]).toEqual([head, ['broke', 'main'], 'bed']);
  await world.close();
  expect(() => openWorld(tavern, { dir, branch: 'mian' })).toThrow('the branches are: broke, main');
});

test("replay asks no agent, and names the turn that today's rules refuse", async () => {
  const { dir, head } = await stored();
  const fail = () => expect.unreachable();
  const agents = Object.fromEntries(
    Object.entries(tavern.agents).map(([name, { may }]) => [name, { may, propose: fail }]),
  );
  expect(openWorld({ ...tavern, agents }, { dir, readOnly: true }).replay()).toBe(head.tree);
  const rules = { 'one rat is spared': (s) => s.foe.rats.left > 0 };
  expect(() => openWorld({ ...tavern, rules }, { dir, readOnly: true }).replay()).toThrow(
    'turn 6 is now refused: one rat is spared',
  );
});

test('an edit to any stored file, or its loss, is detected and named', async () => {
  const { dir } = await stored(TO_BED.slice(0, 4));
  const check = () => openWorld(tavern, { dir, readOnly: true }).replay();
  const files = objectsIn(dir);
  expect(files.length).toBeGreaterThan(30);
  for (const file of files) {
    const text = readFileSync(file);
    writeFileSync(file, `${text} `);
    expect(check).toThrow(`${file} was changed`);
    rmSync(file);
    expect(check).toThrow(`${file} is missing`);
    writeFileSync(file, text);
  }
  writeFileSync(join(dir, 'branches/main'), 'nonsense');
  expect(check).toThrow('holds no hash');
  rmSync(join(dir, 'branches/main'));
  expect(() => openWorld(tavern, { dir })).toThrow('the branches are: none');
});

test('a folder of another version, world or shape is refused and left as it was', async () => {
  const { dir, head } = await stored([talk]);
  const marker = readFileSync(join(dir, 'world.json'), 'utf8');
  expect(() => openWorld(bank(1), { dir })).toThrow('holds the world "tavern", not "bank"');
  const types = { ...tavern.types, foe: tavern.types.ware };
  expect(() => openWorld({ ...tavern, types }, { dir })).toThrow('does not fit: foe.rats.price');
  writeFileSync(join(dir, 'world.json'), '{"version":2}');
  expect(() => openWorld(tavern, { dir })).toThrow('is of format version 2, and this release reads 1');
  // As git or an editor on Windows might leave them.
  writeFileSync(join(dir, 'world.json'), `\ufeff${marker.trim()}\r\n`);
  writeFileSync(join(dir, 'branches/main'), `\ufeff${head.hash}\r\n`);
  const world = openWorld(tavern, { dir });
  expect((await world.turn(talk)).parent).toBe(head.hash);
  await world.close();
});

test('a world has one owner, and never writes over a branch that was moved under it', async () => {
  const { dir, head } = await stored([talk]);
  const world = openWorld(tavern, { dir });
  expect(() => openWorld(tavern, { dir })).toThrow('already open');
  expect((await cli('branch', dir, 'other')).all).toContain(`process ${process.pid} has it open`);
  await expect(openWorld(tavern, { dir, readOnly: true }).turn(talk)).rejects.toThrow('read-only');
  writeFileSync(join(dir, 'branches/main'), head.parent);
  await expect(world.turn(buy('lantern'))).rejects.toThrow('was changed while the world was open');
  expect(world.state.player.you.gold).toBe(6);
  await world.close();
});

test('a kill in mid-commit leaves the last whole commit', async () => {
  // The benchmark does 100. These are early in a commit, in its middle, and around the move of the branch.
  const result = await killInCommits(folder(), [0, 1, 11, 21, 23, 24, 25, 26]);
  expect(result).toMatchObject({ kills: 8, lost: 0 });
  expect([result.absent, result.whole]).not.toContain(0);
});

test('a turn writes as many files among 3,000 entities as among 100', async () => {
  const written = [];
  for (const size of [100, 3000]) {
    const dir = folder();
    const world = openWorld(bank(size), { dir });
    const before = objectsIn(dir).length;
    await world.turn({ kind: 'pay', n: 0 });
    written.push(objectsIn(dir).length - before);
    await world.close();
  }
  expect(written).toEqual([8, 8]);
});

test('the command lists, shows, diffs, branches, replays and verifies', async () => {
  const { dir, head } = await stored([buy('lantern'), go('bed'), go('\u001b[2Jaway\n::error::x')]);
  expect((await cli('log', dir)).all.replace(/^\w{10} /gm, '')).toMatchInlineSnapshot(`
    "turn 0: start
    turn 1: buy lantern
      You buy the lantern, leaving you 3 gold.
    turn 2: go bed (rejected)
      Marta shakes her head: in this house, the bed needs the key.
      ! refused from host: the bed needs the key: "the bed needs the key" does not hold
    turn 3: go away ::error::x (rejected)
      That is not done in the Gilded Eel."
  `);
  expect(JSON.parse((await cli('show', dir, 'main@0')).stdout)).toEqual(tavern.start);
  expect((await cli('diff', dir, 'main@0')).all).toMatchInlineSnapshot(`
    "npc.marta.gold: 20 -> 23
    npc.marta.remembers[bought the lantern]: (none) -> "bought the lantern"
    player.you.bag[lantern]: (none) -> "lantern"
    player.you.gold: 6 -> 3
    ware.lantern.stock: 1 -> 0"
  `);
  expect((await cli('branch', dir, 'early', 'main@1')).all).toMatch(/^early is at \w{10}, turn 1$/);
  expect((await cli('replay', dir, 'examples/tavern/tavern.ts')).all).toBe(
    `Replayed 3 turns to the stored state, ${head.tree}.`,
  );
  expect((await cli('verify', dir)).all).toBe('Every file has its hash: 4 commits on 2 branches.');
  const old = objectsIn(dir).find((file) => readFileSync(file, 'utf8').includes('"gold":6'));
  writeFileSync(old, '{"at":"taproom","bag":[],"gold":600}');
  expect(await cli('verify', dir)).toMatchObject({ exitCode: 2, all: expect.stringContaining(`${old} was changed`) });
  expect((await cli('log', join(dir, 'nowhere'))).all).toContain('holds no world');
});
