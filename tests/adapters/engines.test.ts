import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { boardgame, godot, ink } from 'gametask/adapters';
import { Compiler } from 'inkjs/full';
import { describe, expect, test } from 'vitest';
import { pig } from '../../examples/boardgame/pig.game.ts';
import { rules } from '../../examples/boardgame/pig.ts';
import { yard } from '../../examples/godot/yard.game.ts';
import { lighthouse } from '../../examples/ink/lighthouse.game.ts';
import { fishing } from '../../examples/python/fishing.game.ts';
import { fixture, open, playTask, tempFolder, theBug, theError } from './helpers.ts';

const playFor = (connect, task) =>
  playTask({ game: { name: 'fixture', connect }, goal: 'play', done: () => false, budget: { actions: 5 }, ...task });

async function walk(game, from, steps) {
  const states = [];
  for (let seen = from; states.length < steps && !seen.over; ) {
    seen = await game.act(seen.actions[(states.length * 7 + 1) % Math.min(seen.actions.length, 5)]);
    states.push(JSON.stringify(seen.state));
  }
  return states;
}

async function repeatsWithOneSeed({ connect }) {
  const game = await open(connect);
  const played = async (seed) => {
    const first = await game.reset({ seed });
    const start = first.actions.find(({ kind }) => kind === 'click');
    return walk(game, start ? await game.act(start) : first, 20);
  };
  expect(await played(0)).toEqual(await played(0));
}

test.each([pig, lighthouse])('one seed gives one game: $name', repeatsWithOneSeed);
test.each([yard])('one seed gives one game: $name', { tags: ['godot'] }, repeatsWithOneSeed);
test.each([fishing])('one seed gives one game: $name', { tags: ['python'] }, repeatsWithOneSeed);

test.each([pig, lighthouse])('load returns to where save was: $name', async ({ connect }) => {
  const game = await open(connect);
  const seen = await game.act((await game.reset({ seed: 1 })).actions[0]);
  const saved = JSON.parse(JSON.stringify(await game.save()));
  const after = await walk(game, seen, 8);
  const loaded = await game.load(saved);
  expect(loaded.state).toEqual(seen.state);
  expect(await walk(game, loaded, 8)).toEqual(after);
});

test("Python's NaN and exceptions arrive", { tags: ['python'] }, async () => {
  const game = await open(fishing.connect);
  expect((await game.reset({ seed: 1, setup: { gold: Number.NaN } })).state.gold).toBeNaN();
  await game.reset({ seed: 1, setup: { bait: 'worm' } });
  const crash = await game.act({ kind: 'buy', item: 'bait' }).catch((error) => error);
  expect([crash.kind, crash.stack]).toEqual([undefined, expect.stringMatching(/fishing\.py.*TypeError/s)]);
});

describe('ink', () => {
  function story(text, name = 'story.ink', others = {}) {
    const folder = tempFolder();
    for (const [file, content] of Object.entries({ [name]: text, ...others }))
      writeFileSync(join(folder, file), content);
    return join(folder, name);
  }

  test.each(['story.ink', 'story.json'])('a knot with no text of its own is visited: %s', async (name) => {
    const source = `-> hall\n== hall\nHi {two()}\n* [Go] -> gate\n* [Stay] -> END\n== gate\n-> yard.well
      == yard\n= well\nWet.\n-> last\n== last\n-> END\n== function two\n~ return 2`;
    const text = name.endsWith('json') ? new Compiler(source).Compile().ToJson() : source;
    const game = await open(ink({ story: story(text, name) }));
    const first = await game.reset({ seed: 1 });
    expect(first.state.visited).toEqual(['hall']);
    expect((await game.act(first.actions[0])).state.visited).toEqual(['gate', 'hall', 'last', 'yard']);
    expect((await game.reset({ seed: 1 })).state.visited).toEqual(['hall']);
  });

  test('reads sources, includes and compiled stories, with a BOM and CRLF', async () => {
    const source = readFileSync(new URL('../../examples/ink/lighthouse.ink', import.meta.url), 'utf8');
    const windows = `\uFEFF${source.replaceAll('\n', '\r\n')}`;
    const files = [
      story(windows),
      story('INCLUDE part.ink\n', 'main.ink', { 'part.ink': windows }),
      story(`\uFEFF${new Compiler(source).Compile().ToJson()}`, 'story.json'),
    ];
    const first = async (connect) => (await open(connect)).reset({ seed: 1, setup: { coins: 9 } });
    const clean = await first(lighthouse.connect);
    expect(clean.state).toMatchObject({ knot: 'quay', variables: { coins: 9, pack: [] } });
    for (const file of files) expect(await first(ink({ story: file }))).toEqual(clean);
  });

  test('tells equal choices apart, and calls externals', async () => {
    const text = 'EXTERNAL roll()\n* [Door] Left. -> END\n* [Door] Right {roll()}. # loud\n-> END';
    const game = await open(ink({ story: story(text), externals: { roll: () => 6 } }));
    const { actions } = await game.reset({ seed: 1 });
    expect(await game.act(actions[1])).toMatchObject({ text: 'Right 6.', over: true, state: { tags: ['loud'] } });
  });

  test('a loose end is a bug, a loop is a hang, and a wrong source is an error', async () => {
    const loose = await playFor(ink({ story: story('-> hall\n=== hall ===\n* [Wait] Nothing follows.') }));
    expect([loose.verdict, loose.findings[0].title]).toEqual(['bug', expect.stringContaining('ran out of content')]);
    const looping = story('* [Run] -> maze\n=== maze ===\nAnother turn.\n-> maze');
    expect(theBug(await playFor(ink({ story: looping }), { actionTimeout: 200 }), 'hang')).toContain('at maze');
    expect(theError(await playFor(ink({ story: story('-> nowhere') })))).toMatch(/line 1.*nowhere/);
    expect(theError(await playFor(lighthouse.connect, { setup: { coin: 1 } }))).toContain('setup.coin');
  });
});

describe('boardgame', () => {
  test('plays every seat by default, and passes on a refusal', async () => {
    const game = await open(boardgame({ game: rules, numPlayers: 3 }));
    await game.reset({ seed: 1 });
    expect(await game.act({ kind: 'bank' })).toMatchObject({ rejected: true, text: 'action/invalid_move' });
    expect((await game.act({ kind: 'endTurn', event: true })).state.ctx.currentPlayer).toBe('1');
  });

  test('a move that throws is a crash, and a wrong option is an error', async () => {
    const broken = { ...rules, moves: { roll: ({ G }) => G.dice.pop() } };
    expect(theBug(await playFor(boardgame({ game: broken })), 'crash')).toContain("reading 'pop'");
    expect(theError(await playFor(boardgame({ game: { ...rules, ai: undefined } })))).toContain('ai.enumerate');
    expect(theError(await playFor(boardgame({ game: rules, player: '2' })))).toContain("from '0' to '1'");
  });
});

describe('godot', { tags: ['godot'] }, () => {
  const connect = godot({ project: fixture('godot'), frames: 4 });

  test('steps whole frames, and one press is one press', async () => {
    const game = await open(connect);
    const first = await game.reset({ seed: 1 });
    expect([first.actions, first.errors]).toEqual([[{ kind: 'jump' }, { kind: 'wait' }], undefined]);
    for (let press = 0; press < 3; press++) await game.act({ kind: 'jump' });
    await game.act({ kind: 'wait', frames: 100 });
    expect((await game.observe()).state.Main).toMatchObject({ frames: 1 + 3 * 5 + 100, jumps: 3, events: 3 });
    await expect(game.act({ kind: 'fly' })).rejects.toMatchObject({ kind: 'no-such-action' });
  });

  test('seeds the game and resets its autoloads', async () => {
    const game = await open(connect);
    const { state } = await game.reset({ seed: 1 });
    await game.act({ kind: 'earn' });
    expect((await game.reset({ seed: 1 })).state).toEqual(state);
    const other = (await game.reset({ seed: 2, setup: { gold: 9 } })).state;
    expect([other.Wallet.gold, other.Main.luck === state.Main.luck]).toEqual([9, false]);
  });

  test("carries any value, and reports the game's errors but not the engine's noise", async () => {
    const game = await open(connect);
    await game.reset({ seed: 1 });
    expect((await game.act({ kind: 'complain' })).errors).toEqual([expect.stringContaining('the chest is empty')]);
    expect((await game.act({ kind: 'fail' })).errors).toEqual([expect.stringMatching(/'open'.*main\.gd:\d+/s)]);
    const value = { text: '용사 "\\\n\u0001', number: 1234.5678 };
    expect((await game.act({ kind: 'echo', value })).state.Main.echo).toEqual([value, Number.NaN, { x: 1, y: 2 }]);
  });

  test('reads the errors of each version', async () => {
    const game = await open(connect);
    await game.reset({ seed: 1 });
    const errorsFor = async (text) => (await game.act({ kind: 'newer', text })).errors;
    expect((await game.act({ kind: 'lose' })).errors).toEqual([expect.stringContaining('Nobody')]);
    for (const text of [
      'ERROR: Node not found: Foo.\n   at: get_node (scene/main/node.cpp:1325)',
      'ERROR: (Node not found: "Foo" (relative to "/root/Main").)\n   at: get_node (scene/main/node.cpp:1465)',
      'ERROR: no chest\n   at: call (modules/gdscript/gdscript_functions.cpp:775)',
    ]) {
      expect(await errorsFor(text)).toEqual([text]);
    }
    expect(await errorsFor('ERROR: Condition "!t" is true.\n   at: texture_get (rasterizer.h:9)')).toBeUndefined();
    expect(await errorsFor('WARNING: careful\n     at: call (gdscript_functions.cpp:788)')).toBeUndefined();
  });

  test('quit() is the end of the game, and a reset starts the engine again', async () => {
    const game = await open(connect);
    const first = await game.reset({ seed: 1 });
    expect(await game.act({ kind: 'leave' })).toMatchObject({ over: true, state: { Main: { jumps: 0 } } });
    expect(await game.lateErrors()).toEqual([]);
    expect(await game.reset({ seed: 1 })).toEqual(first);
  });

  test('a Godot 4 project is told what to use', async () => {
    const project = tempFolder();
    writeFileSync(join(project, 'project.godot'), '\ufeffconfig_version=5\r\n');
    expect(theError(await playFor(godot({ project })))).toMatch(/is a Godot 4 project.*GametaskBridge\.cs/s);
  });

  test('a missing project or engine is an error', async () => {
    expect(theError(await playFor(godot({ project: tempFolder() })))).toContain('no project.godot');
    expect(theError(await playFor(godot({ project: fixture('godot'), command: 'no-godot' })))).toContain('not found');
  });
});
