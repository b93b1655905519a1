import { defineGame } from 'gametask';
import { describe, expect, test } from 'vitest';
import { commandsOf, folder, hunted, no, played, said, toy } from './toy.ts';

/** Fetch the key, light the torch, open the tomb. Each test changes one command. */
const tomb = (more, options) =>
  toy(
    { room: 'yard', hp: 3, maxHp: 3, inventory: [], rooms: { shed: { items: ['key'] } }, lit: false, opened: false },
    {
      ...Object.fromEntries(
        ['yard', 'shed'].map((to) => [`go ${to}`, (s) => (s.room === to ? no() : void (s.room = to))]),
      ),
      'take key': (s) =>
        s.room === 'shed' && s.rooms.shed.items.length ? void s.inventory.push(s.rooms.shed.items.pop()) : no(),
      'light torch': (s) => (s.lit ? no() : void (s.lit = true)),
      'unlock tomb'(s) {
        if (s.room !== 'yard' || !s.lit || s.inventory.length === 0) return no('You need the key, and light.');
        Object.assign(s, { inventory: [], opened: true });
      },
      ...more,
    },
    options,
  );
const task = (game, more) => played({ game, goal: 'unlock the tomb', done: (s) => s.opened, explore: 500, ...more });
const crashing = (when) => (s) => {
  if (when(s)) throw new Error('boom');
  return no();
};

describe('probes around a route', () => {
  test('go back less often in a game that says its reset is slow', async () => {
    const resetsAt = async (resetCost: number) => {
      let resets = 0;
      const plain = tomb();
      const connect = async (context) => {
        const { reset, act } = await plain.connect(context);
        return { reset: (options) => ++resets && reset(options), act, resetCost };
      };
      await task({ ...plain, connect }, { explore: 200 });
      return resets;
    };
    expect(await resetsAt(40)).toBeLessThan(await resetsAt(0));
  });

  test('leave a healthy task passed, and say what they tried', async () => {
    const run = await task(tomb());
    expect(run).toMatchObject({ verdict: 'passed', findings: [] });
    expect(Object.keys(run.probes)).toEqual(expect.arrayContaining(['skip a step', 'reorder', 'do it again']));
  });

  test('find what lies off it, and are off with explore: 0', async () => {
    const game = tomb({ pray: crashing((s) => s.lit && s.room === 'shed' && s.inventory.length === 0) });
    const run = await task(game);
    expect(run).toMatchObject({ verdict: 'bug', completed: true });
    expect(commandsOf(run.findings[0]).sort()).toEqual(['go shed', 'light torch', 'pray']);
    expect((await task(tomb(), { explore: 0 })).actionsBy.probe).toBeUndefined();
  });

  test('keep within their budget, returns included', async () => {
    const without = await task(tomb(), { explore: 0 });
    expect((await task(tomb(), { explore: 25 })).usage.actions - without.usage.actions).toBe(25);
  });

  test('are the same on every run of one seed', async () => {
    const game = tomb({ pray: crashing((s) => s.opened) });
    const [one, other] = [await task(game), await task(game)];
    expect(other.probes).toEqual(one.probes);
    expect(other.findings.map(({ id, repro }) => [id, repro])).toEqual(
      one.findings.map(({ id, repro }) => [id, repro]),
    );
  });

  test('send no forbidden action, nor does shrinking', async () => {
    let wiped = 0;
    const game = tomb({ 'wipe saves': () => void wiped++, pray: crashing((s) => s.opened) });
    const run = await task(game, { forbid: ['wipe'] });
    expect(said(run)).toEqual(['confirmed crash']);
    expect(wiped).toBe(0);
  });

  test('are not made in a world that cannot be reset', async () => {
    const run = await task(tomb({}, { reset: 'impossible' }));
    expect(run.verdict).toBe('passed');
    expect(Object.keys(run.actionsBy)).toEqual(['planner']);
  });

  test('go on after a crash, and give each cause one finding', async () => {
    const shout = (s) => {
      if (s.lit) throw new TypeError(`no echo in ${s.inventory.length} rooms`);
    };
    const run = await task(tomb({ pray: crashing(() => true), shout }));
    expect(run.findings.map(commandsOf).sort()).toEqual([['light torch', 'shout'], ['pray']]);
  });
});

test('a hunt hoards what grows back, and sees a loss that two refusals share', async () => {
  const eaten = (s) => (s.inventory.berry > 0 && s.inventory.berry--, no());
  const bush = (more, options) =>
    toy(
      { inventory: { berry: 0 }, bush: { ripe: 4 } },
      {
        'gather berry': (s) => (s.bush.ripe > 0 ? void [s.bush.ripe--, s.inventory.berry++] : no()),
        wait: (s) => void (s.bush.ripe = 4),
        ...more,
      },
      options,
    );
  const run = await hunted(bush({}, { always: { stack: (s) => s.inventory.berry <= 20 } }), {
    budget: { actions: 60 },
  });
  expect(said(run)).toEqual(['confirmed rule']);
  const leaky = bush({ 'eat berry': eaten, 'nibble berry': eaten });
  expect(said(await hunted(leaky, { suspect: ['refusal'] }))).toContain('suspected refusal');
});

describe('stuck', () => {
  test('is suspected where a door uses up its only key, for a player who turns back', async () => {
    const game = toy(
      { room: 'yard', inventory: [], rooms: { yard: { items: ['key'] } }, gem: false, sold: false },
      {
        'take key': (s) => (s.room === 'yard' && s.rooms.yard.items.pop() ? void s.inventory.push('key') : no()),
        'go vault': (s) => (s.room === 'yard' && s.inventory.pop() ? void (s.room = 'vault') : no()),
        'go yard': (s) => (s.room === 'vault' ? void (s.room = 'yard') : no()),
        grab: (s) => (s.room === 'vault' && !s.gem ? void (s.gem = true) : no()),
        fence: (s) => (s.room === 'yard' && s.gem && !s.sold ? void (s.sold = true) : no()),
      },
    );
    const run = await played({ game, done: (s) => s.sold, explore: 600 });
    expect(run.findings.map(commandsOf)).toEqual([['take key', 'go vault', 'go yard']]);
  });

  const melt = (s) => (s.inventory.length > 0 ? void s.inventory.pop() : no());

  test('is suspected where the quest item can be lost for good', async () => {
    const run = await task(tomb({ 'discard key': melt }));
    expect(said(run)).toEqual(['suspected stuck']);
    expect(commandsOf(run.findings[0])).toEqual(['go shed', 'take key', 'discard key']);
  });

  test('is not, where it can be had again', async () => {
    const putBack = (s) => (s.inventory.length > 0 ? void s.rooms.shed.items.push(s.inventory.pop()) : no());
    expect(said(await task(tomb({ 'discard key': putBack })))).toEqual([]);
  });

  test('is not, where the game says that it is over', async () => {
    expect(said(await task(tomb({ 'discard key': (s) => melt(s) ?? { over: true } })))).toEqual([]);
  });

  test('is suspected where dying takes the item', async () => {
    const fall = (s) => void (--s.hp === 0 && s.inventory.pop());
    const game = tomb(
      { 'jump well': fall, revive: (s) => void (s.hp = 3) },
      { offers: (s, name) => (name === 'revive') === (s.hp === 0), guarded: true },
    );
    const { findings } = await task(game);
    expect(findings.map(({ title }) => title)).toEqual(['the task cannot be finished once dying has taken the key']);
  });

  const cull = (most) =>
    toy(
      { quest: { kills: 0, required: 3, status: 'active' } },
      { hit: ({ quest }) => (quest.kills < most ? void quest.kills++ : no()), report: () => no() },
    );
  const culling = { done: (s) => s.quest.status === 'complete', budget: { actions: 60 }, explore: 100 };

  test('is suspected where a full counter sets nothing off', async () => {
    const run = await played({ game: cull(3), ...culling });
    expect(run.verdict).toBe('gave-up');
    expect(said(run)).toEqual(['suspected stuck']);
  });

  test('is suspected of that in a hunt, where another counter of its sort did set something off', async () => {
    const quest = () => ({ a: 0, b: 3, c: 'x' });
    const hit = (name) => (s) => (s[name].a < 3 ? void s[name].a++ : no());
    const report = (s) => (s.rats.a === 3 && s.rats.c === 'x' ? void (s.rats.c = 'y') : no());
    const game = toy({ rats: quest(), bats: quest() }, { 'hit rat': hit('rats'), 'hit bat': hit('bats'), report });
    expect((await hunted(game)).findings.map(commandsOf)).toEqual([['hit bat', 'hit bat', 'hit bat']]);
  });

  test('is not, of a store at its limit that nothing waits on', async () => {
    const game = toy(
      { sword: { rank: 0, required: 3, status: 'active' } },
      { hone: ({ sword }) => (sword.rank < 3 ? void sword.rank++ : no()), swing: () => 'Swish.' },
    );
    expect(said(await hunted(game))).toEqual([]);
  });

  test('is not, where the agent never filled it', async () => {
    expect(await played({ game: cull(2), ...culling })).toMatchObject({ verdict: 'gave-up', findings: [] });
  });
});

describe('a hunt', () => {
  const names = [...'abcdefghijklmnopqrst'].map((letter) => `shelf-${letter}`);
  const library = (read) =>
    toy(
      { page: '' },
      Object.fromEntries(names.map((name) => [`read ${name}`, (s) => void (read.add(name), (s.page = name))])),
    );

  test('spends its budget and no more, and passes if it confirms nothing', async () => {
    const run = await hunted(tomb(), { budget: { actions: 40 } });
    expect(run).toMatchObject({ kind: 'hunt', verdict: 'passed', usage: { actions: 40, modelCalls: 0 } });
  });

  test('goes on from what earlier hunts did', async () => {
    const [root, first, second] = [folder(), new Set(), new Set()];
    await hunted(library(first), { root, budget: { actions: 6 } });
    const run = await hunted(library(second), { root, budget: { actions: 6 } });
    expect([...second].filter((name) => first.has(name))).toEqual([]);
    expect(run.coverage.newStates).toBeGreaterThan(0);
  });

  test('tries the repros of earlier hunts first', async () => {
    const [root, game] = [folder(), tomb({ pray: crashing((s) => s.opened) })];
    const [found] = (await hunted(game, { root })).findings;
    expect((await hunted(game, { root, budget: { actions: 1 } })).findings.map(({ id }) => id)).toEqual([found.id]);
    const fixed = await hunted(tomb({ pray: () => no() }), { root, budget: { actions: 1 } });
    expect(fixed.verdict).toBe('passed');
    expect(fixed.notes).toEqual([`The repro of an earlier finding no longer shows it: ${found.title}`]);
  });

  test('splits its budget and its seeds over shards', async () => {
    const shard = (index) => hunted(tomb(), { budget: { actions: 31 }, shard: { index, count: 2 } });
    const runs = [await shard(1), await shard(2)];
    expect(runs.map(({ seed, usage }) => [seed, usage.actions])).toEqual([
      [1, 16],
      [2, 15],
    ]);
  });

  test('in player mode refuses source files', async () => {
    await expect(hunted(tomb(), { mode: 'player', sources: ['*.ts'] })).rejects.toThrow('player mode reads no files');
  });
});

describe('with no English, probes try', () => {
  const boom = () => {
    throw new Error('boom');
  };
  const probed = (game, more) => played({ game, goal: '1', done: (s) => s.w > 0, explore: 300, ...more });
  const win = { zz: (s) => void (s.w = 1) };
  const idle = Object.fromEntries([...'abcdefgh'].map((name) => [`x${name}`, (s) => void (s.k = name)]));

  test('the far end of a long series', async () => {
    const game = toy({ w: 0, k: '', n: 0 }, { ...win, ...idle, qq: (s) => (++s.n === 45 ? boom() : undefined) });
    expect((await probed(game)).findings.map(({ repro }) => repro.length)).toEqual([45]);
  });

  test('a known action with a store full', async () => {
    const fill = (s) => (s.n < 9 ? void s.n++ : no('0'));
    const game = toy({ w: 0, k: '', n: 0 }, { ...win, ...idle, qq: fill, rr: (s) => (s.n === 9 ? boom() : '1') });
    expect(said(await probed(game))).toEqual(['confirmed crash']);
  });

  test('what is refused, after another action on the same thing', async () => {
    const game = toy(
      { w: 0, near: '' },
      {
        ...win,
        ...Object.fromEntries(
          [...'abcdef'].flatMap((thing) => [
            [`pp ${thing}`, (s) => void (s.near = thing)],
            [`qq ${thing}`, (s) => (s.near === thing ? '1' : no('0'))],
          ]),
        ),
      },
    );
    expect((await probed(game)).probes['clear the way'].tries).toBeGreaterThan(1);
  });

  const dice = (unlucky) =>
    defineGame({
      name: 'dice',
      connect() {
        let seed = 0;
        const actions = [{ kind: 'zz' }];
        return {
          reset: (options) => ((seed = options.seed), { state: { w: 0 }, actions }),
          act: () => (seed === unlucky ? boom() : { state: { w: 1 }, actions, text: unlucky ? `${seed}` : '' }),
        };
      },
    });

  test('other seeds, and prove what they find under that seed', async () => {
    const { findings } = await probed(dice(5));
    expect(findings).toMatchObject([{ kind: 'crash', seed: 5, proof: { attempts: 3, recurred: 3 } }]);
  });

  test('only two other seeds where seeds change nothing', async () => {
    expect((await probed(dice())).probes['another seed'].tries).toBe(2);
  });
});
