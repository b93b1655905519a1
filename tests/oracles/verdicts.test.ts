import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { hunt, play } from 'gametask';
import { describe, expect, test } from 'vitest';
import * as z from 'zod';
import { REPO } from '../support/project.ts';
import { commandsOf, folder, no, played, said, toy } from './toy.ts';

const mine = (more = {}) =>
  toy({ gold: 0, hand: [3, 1, 2], npcs: [{ id: 'a', hp: 1 }] }, { dig: (s) => void s.gold++ }, more);
const dig = (task, game = mine()) =>
  play({ game, goal: 'dig', done: (s) => s.gold >= 3, explore: 20, ...task }, { root: folder() });

describe('a short count', () => {
  const quests = {
    'a counter': (n) => [{ quest: { status: 'active', kills: 0, required: 3 } }, (s) => s.quest, (q) => ++q.kills >= n],
    'odd keys': (n) => [
      { 'my quests': { "it's.\n\u202e`${x}": { status: 'active', 'wolf-kills': 0, required: 3 } } },
      (s) => Object.values(s['my quests'])[0],
      (q) => ++q['wolf-kills'] >= n,
    ],
    'lists and objectives': (n) => [
      { quests: [{ id: 'cull', status: 'active', objectives: [{ progress: 0, required: 3 }] }] },
      (s) => s.quests[0],
      (q) => ++q.objectives[0].progress >= n,
    ],
    'a fraction': (n) => [
      { quest: { status: 'active', progress: '0/3' } },
      (s) => s.quest,
      (q) => {
        q.progress = `${Number(q.progress[0]) + 1}/3`;
        return Number(q.progress[0]) >= n;
      },
    ],
  };
  test.each(Object.entries(quests))('is suspected, and its rule tells the two builds apart: %s', async (_, build) => {
    const task = (needed) => {
      const [first, questOf, advance] = build(needed);
      const attack = (s) => {
        if (questOf(s).status !== 'active') return no();
        if (advance(questOf(s))) questOf(s).status = 'complete';
      };
      return { game: toy(first, { attack }), done: (s) => questOf(s).status === 'complete', explore: 20 };
    };
    const run = await played(task(2));
    expect([run.verdict, said(run)]).toEqual(['passed', ['suspected count']]);
    const rule = new Function(`return { always: { ${run.findings[0]?.rule} } }`)();
    expect((await played({ ...task(2), ...rule })).verdict).toBe('bug');
    expect((await played({ ...task(3), ...rule })).verdict).toBe('passed');
  });
});

describe("a user's function", () => {
  test.each([
    { always: { low: (s) => s.hand.sort()[0] === 1 } },
    { always: { last: (_, step) => step.previous.hand.reverse()[0] === 2 } },
    { done: (s) => s.hand.sort((a, b) => b - a)[0] === s.gold },
    { progress: (s) => s.hand.sort()[0] + s.gold },
    { forbid: (_, s) => s.hand.sort()[0] !== 1 },
    { always: { found: (s) => s.npcs.find(({ hp }) => hp > 0), copied: (s) => structuredClone(s).gold >= 0 } },
    { done: (s) => Math.floor(s.gold / 3) },
  ])('may sort the state or return what it found (%#)', async (task) => {
    const run = await dig({ mayChange: { dig: ['gold'] }, ...task });
    expect([run.verdict, run.error, run.route.length]).toEqual(['passed', undefined, 3]);
  });

  test.each([
    [{ always: { r: (s) => s.hand.pop() > 0 } }, 'always "r" changed hand'],
    [{ always: { r: (s) => s.npcs[0].hp-- > 0 } }, 'always "r" changed npcs[0].hp'],
    [{ done: (s) => delete s.gold && false }, 'done changed gold'],
    [{ eventually: { r: { holds: (s) => s.gold++ > 9, within: 2 } } }, 'eventually "r" changed gold'],
    [{ oracles: [{ name: 'o', watch: () => (step) => step.state.hand.push(1) }] }, 'oracle "o" threw'],
    [{ always: { r: (s) => s.gold < 2 || 'rich' } }, 'always "r" returned the text "rich"'],
    [{ always: { r: (s) => s.gold < 2 || new Error('rich') } }, 'always "r" returned an object'],
    [{ always: { r: (s) => s.hand.filter((card) => card > 9) } }, 'always "r" returned a list'],
    [{ always: { r: (s) => s.hand.indexOf(9) } }, 'always "r" returned -1'],
    [{ always: { r() {} } }, 'always "r" returned undefined'],
    [{ done: (s) => s.gold > 0 && 'not yet' }, 'done returned the text "not yet"'],
    [{ eventually: { r: { holds: () => 'no', within: 2 } } }, 'eventually "r" returned the text "no"'],
  ])('is blamed for a write or an unclear answer (%#)', async (task, message) => {
    const run = await dig(task);
    expect([run.verdict, run.error?.message]).toEqual(['error', expect.stringContaining(message)]);
  });
});

describe('saving', () => {
  const broken = (method, fail) => {
    const game = mine({ save: (s) => s });
    const connect = (context) => {
      const live = game.connect(context);
      return { ...live, [method]: (saved) => ((saved ?? live.save()).gold === 2 ? fail() : live[method](saved)) };
    };
    return { ...game, connect };
  };
  const crash = () => {
    throw new TypeError('cannot serialise');
  };

  test.each(['save', 'load'])('a throw in %s is a crash that recurs', async (method) => {
    const run = await dig({ explore: 200 }, broken(method, crash));
    expect([run.verdict, run.error, run.completed]).toEqual(['bug', undefined, true]);
    expect(run.findings.map((found) => [commandsOf(found), found.proof?.recurred])).toEqual([
      [['dig', 'dig', '$reload'], 3],
    ]);
  });

  test.each([null, undefined])('a save of %s only declines', async (nothing) => {
    expect(
      (
        await dig(
          { explore: 200 },
          broken('save', () => nothing),
        )
      ).verdict,
    ).toBe('passed');
  });
});

describe('a hunt', () => {
  test.each([
    [mine({ offers: () => false }), 'no action is on offer'],
    [mine({ forbid: 'dig' }), 'every action on offer is forbidden'],
    [toy({}, { wait() {} }), 'changed nothing'],
    [toy({}, { wait: () => no() }), 'refused all'],
    [{ name: 'over', connect: () => ({ reset: () => ({ state: 0, over: true }), act() {} }) }, 'over at the reset'],
  ])('that could not play is an error (%#)', async (game, message) => {
    const run = await hunt({ game, budget: { actions: 50 } }, { root: folder() });
    expect([run.verdict, run.error?.message]).toEqual(['error', expect.stringContaining(message)]);
  });

  test('says when time cut it short', async () => {
    const game = toy({ gold: 0 }, { dig: (s) => new Promise((done) => setTimeout(done, 100, `${++s.gold}`)) });
    const run = await hunt({ game, title: 'all', budget: { seconds: 2 } }, { root: folder() });
    expect(run.notes).toContainEqual(expect.stringMatching(/^Time cut "all" to \d+ of its 2,000 actions/));
  });
});

describe('a ruling', () => {
  const expectations = {
    always: { always: { solvent: (s) => s.gold >= 0 } },
    schema: { schema: z.object({ gold: z.number().min(0) }) },
    mayChange: { mayChange: { click: ['wood'] } },
    eventually: { eventually: { repaid: { when: (s) => s.gold < 0, holds: (s) => s.gold >= 0, within: 2 } } },
  };
  test.each(Object.entries(expectations))('covers one action alone: %s', async (_, expectation) => {
    const root = folder();
    const run = (chopCosts) => {
      const chop = (s) => void Object.assign(s, { wood: s.wood + 1, gold: s.gold - chopCosts });
      const game = toy({ gold: 0, wood: 0 }, { 'click Chop': chop, 'click Gamble': (s) => void s.gold-- });
      return played({ game, goal: 'chop wood', done: (s) => s.wood >= 3, explore: 100, ...expectation }, root);
    };
    const [{ id }] = (await run(0)).findings;
    await execa('node', [join(REPO, 'dist/cli.js'), 'triage', 'accept', id, '-r', 'debt'], { cwd: root });
    const file = join(root, 'gametask.findings.json');
    const stored = readFileSync(file, 'utf8');
    // A ruling need not name its trigger, since its repro does.
    for (const text of [stored, stored.replace(/^ *"trigger".*\n/gm, '')]) {
      writeFileSync(file, text);
      expect(await run(0)).toMatchObject({ verdict: 'passed', known: [{ id, recurred: true }] });
      const { verdict, findings } = await run(5);
      expect([verdict, findings[0]?.trigger]).toEqual(['bug', 'click Chop']);
    }
  });
});

describe('an eventually that is open at the goal', () => {
  const eventually = { paid: { when: (s) => s.kills >= 2, holds: (s) => s.paid, within: 3 } };
  const run = (commands, more = {}) => {
    const attack = (s) => void s.kills++;
    const game = toy({ kills: 0, day: 0, paid: false }, { attack, ...commands }, more);
    return played({ game, goal: 'attack', done: (s) => s.kills >= 2, explore: 0, eventually });
  };
  const pay = (s) => {
    s.paid = s.kills >= 2;
  };

  test.each(['exact', 'impossible'])('fails if it never comes true (reset: %s)', async (reset) => {
    const { verdict, route } = await run({}, { reset });
    expect([verdict, route.length]).toEqual(['bug', 2]);
  });

  test('passes if one of the ways on keeps it', async () => {
    const idle = Object.fromEntries(['a', 'b', 'c', 'd', 'e'].map((name) => [name, (s) => void s.day++]));
    expect(await run({ ...idle, z: pay })).toMatchObject({ verdict: 'passed', findings: [], notes: [] });
  });

  test('is not excused by a way to quit', async () => {
    expect((await run({ quit: () => ({ over: true }) })).verdict).toBe('bug');
  });
});

describe('guards', () => {
  const pressed = async (forbid, label = 'Delete save') => {
    const taken = new Set();
    const names = ['dig', `click ${label}`, 'click Save', 'go shop'];
    const commands = Object.fromEntries(names.map((name) => [name, (s) => void (taken.add(name) && s.gold++)]));
    const { notes } = await dig({ forbid, explore: 100 }, toy({ gold: 0 }, commands));
    return { spared: names.filter((name) => !taken.has(name)), notes };
  };

  test.each([
    'Delete save',
    'deleteSave',
    'delete_save',
    'click delete SAVE',
    /delete/,
    /delete/gy,
    /^Delete/,
    { target: 'delete save' },
  ])('forbid %s spares that button alone', async (pattern) =>
    expect(await pressed([pattern])).toEqual({ spared: ['click Delete save'], notes: [] }),
  );

  test('a label may have an icon, and a kind is not an id', async () => {
    expect(await pressed(['Delete save', 'shop'], '🗑️ Delete save…')).toEqual({
      spared: ['click 🗑️ Delete save…'],
      notes: ['forbid: "shop" matched no action in this run.'],
    });
  });

  test('entries that matched nothing are named', async () => {
    const { notes } = await dig({ mute: ['text', 'blessing'], mayChange: { dgi: [], dig: ['gold', '!npcs[].hpp'] } });
    expect(notes).toEqual(['"blessing"', '"dgi"', '"!npcs[].hpp"'].map((name) => expect.stringContaining(name)));
    expect((await dig({ mute: ['cuont'] })).error?.message).toContain('did you mean "count"?');
    expect((await dig({ forbid: [''] })).verdict).toBe('error');
  });

  test("an observation's unknown field is named", async () => {
    const run = (extra) => dig({}, toy({ gold: 0 }, { dig: (s) => ++s.gold && extra }));
    expect((await run({ erors: ['boom'] })).error?.message).toContain('"erors"; did you mean "errors"?');
    expect(await run({ gameOver: false, next: 'x' })).toMatchObject({
      verdict: 'passed',
      notes: [
        expect.stringContaining('"gameOver" is ignored; did you mean "over"?'),
        expect.stringContaining('"next"'),
      ],
    });
  });

  test('a path in docs is no glob as far as it exists', async () => {
    const root = join(folder(), 'My game (copy) [2]');
    mkdirSync(root);
    writeFileSync(join(root, 'shop (old).md'), 'Dig.');
    const read = async (path) => {
      let texts: unknown;
      const watch = (context) => () => {
        texts = context.docs().map(({ text }) => text);
      };
      const run = await dig({ oracles: [{ name: 'reader', watch }] }, mine({ docs: [path] }));
      return run.error?.message ?? texts;
    };
    for (const name of ['shop (old).md', '*.md', '']) expect(await read(join(root, name))).toEqual(['Dig.']);
    expect(await read(join(root, 'gone.md'))).toContain('there is no file');
  });
});
