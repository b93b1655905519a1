// Holds the clean build to its design document. Every number here is read from the document or copied from its prose.
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { script } from '../../examples/realm/bugs.ts';
import { contentWith } from '../../examples/realm/content/updates.ts';
import { createRealm } from '../../examples/realm/realm.ts';
import { rules } from '../../examples/realm/rules.ts';
import { monkey, steady } from './helpers.ts';

const design = readFileSync(new URL('../../examples/realm/docs/design.md', import.meta.url), 'utf8').replace(
  / +/g,
  ' ',
);

function table(header: string): string[][] {
  const rows = design.slice(design.indexOf(header)).split('\n\n')[0].trim().split('\n').slice(2);
  return rows.map((row) =>
    row
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );
}

const numbers = (text: string) => (text.match(/\d+/g) ?? []).map(Number);
const ITEMS = Object.fromEntries(
  table('| Item | Id').map(([name, id, value, use]) => [id, { name, value: Number(value), power: numbers(use)[0] }]),
);
const idOf = (name: string) => Object.keys(ITEMS).find((id) => ITEMS[id].name === name);
const RECIPES = Object.fromEntries(
  table('| Item | Station').map(([name, , parts]) => [
    idOf(name),
    Object.fromEntries(parts.split(', ').map((part) => [idOf(part.slice(2)), -Number(part[0])])),
  ]),
);
const FOES = Object.fromEntries(table('| Foe |').map(([name, ...cells]) => [name, cells]));
const QUESTS = Object.fromEntries(
  table('| Quest |').map(([, id, , , requires, , reward]) => [id, { requires, reward }]),
);

test('the tables of the document match the content', () => {
  const { zones, foes, npcs, quests, items } = contentWith([]);
  const nameOf = (list, id) => list.find((entry) => entry.id === id).name;
  expect(table('| Zone |').map((row) => [row[0], row[1], row[2].replace(/ \(.*/, ''), row[3]])).toEqual(
    zones.map(({ name, id, exits }) => [
      name,
      id,
      exits.map(({ to }) => to).join(', '),
      npcs.flatMap((npc) => (npc.zone === id ? npc.name : [])).join(', '),
    ]),
  );
  expect(table('| Foe |')).toEqual(
    foes.map(({ name, hp, damage, xp, aggressive, respawnTurns, loot }) =>
      [
        name,
        hp,
        damage.join(' to '),
        xp,
        aggressive ? 'yes' : 'no',
        respawnTurns,
        loot ? `${nameOf(items, loot.item)}, ${loot.chance * 100}%` : 'none',
      ].map(String),
    ),
  );
  expect(table('| Quest |').map((row) => row.toSpliced(5, 1))).toEqual(
    quests.map(({ title, id, type, giver, requires = '', reward: { gold, xp, item } }) => [
      title,
      id,
      type,
      nameOf(npcs, giver),
      requires,
      `${gold} gold, ${xp} XP${item ? `, ${nameOf(items, item)}` : ''}`,
    ]),
  );
  expect(Object.entries(ITEMS).map(([id, { name, value }]) => [id, name, value])).toEqual(
    items.filter(({ type }) => type !== 'quest').map(({ id, name, value }) => [id, name, value]),
  );
});

const bagOf = (state) => Object.fromEntries(state.player.inventory.map(({ id, count }) => [id, count]));

function bagChange(before, after) {
  const [from, to] = [bagOf(before), bagOf(after)];
  const changes = Object.keys({ ...from, ...to }).map((id) => [id, (to[id] ?? 0) - (from[id] ?? 0)]);
  return Object.fromEntries(changes.filter(([, change]) => change !== 0));
}

/** Each yields the promises that it finds broken. */
function* brokenInState(state) {
  const { player, quests, zone, dialogue } = state;
  const might = player.effects.some(({ id }) => id === 'might') ? 4 : 0;
  for (const [rule, holds] of Object.entries(rules)) if (!holds(state)) yield rule;
  if (player.maxHp !== 22 + 8 * player.level) yield 'maximum health';
  if (player.attack !== 3 + player.level + (ITEMS[player.equipment.weapon]?.power ?? 0) + might) yield 'attack';
  if (player.defence !== (ITEMS[player.equipment.armour]?.power ?? 0)) yield 'defence';
  if (player.xp >= 40 * player.level || player.level > 10) yield 'levels';
  if (dialogue && !zone.entities.some(({ id }) => id === dialogue.npc)) yield 'dialogue with someone absent';
  for (const [id, { status, required, kills, progress = kills }] of Object.entries(quests)) {
    const unlocked = !QUESTS[id].requires || quests[QUESTS[id].requires].status === 'complete';
    if (unlocked === (status === 'locked')) yield `prerequisite of ${id}`;
    if (progress > required || (status === 'complete' && progress < required)) yield `counter of ${id}`;
  }
}

function* brokenInStep(before, action, { state, text }) {
  const { kind, item, quest, amount } = action;
  const gold = {
    buy: () => -ITEMS[item].value,
    sell: () => Math.floor(ITEMS[item].value / 2),
    rest: () => -5,
    deposit: () => -amount,
    withdraw: () => amount,
    revive: () => -Math.floor(before.player.gold / 10),
    turnIn: () => numbers(QUESTS[quest].reward)[0],
  };
  if (state.player.gold !== before.player.gold + (gold[kind]?.() ?? 0)) yield 'gold';
  if (kind === 'turnIn' && !before.quests[quest].ready) yield 'early turn-in';
  if (state.server.tick - before.server.tick !== (kind === 'choose' || kind === 'dismiss' ? 0 : 1)) yield 'turns';

  const bag = {
    buy: { [item]: 1 },
    gather: { [item]: 1 },
    sell: { [item]: -1 },
    drop: { [item]: -1 },
    use: { [item]: -1 },
    quickUse: { [item]: -1 },
    craft: { ...RECIPES[item], [item]: 1 },
    wait: {},
    relog: {},
    revive: {},
  }[kind];
  const sorted = (counts) => JSON.stringify(Object.entries(counts).sort());
  if (bag && sorted(bagChange(before, state)) !== sorted(bag)) yield 'bag';

  const dealt = Number(text.match(/You hit .*? for (\d+)/)?.[1]) - before.player.attack;
  if (kind === 'attack' && !(dealt >= 0 && dealt <= 3)) yield 'damage dealt';
  for (const [, foe, taken] of text.matchAll(/The ([\w ]+?) hits you for (\d+)/g)) {
    const [least, most] = numbers(FOES[foe][1]).map((damage) => Math.max(1, damage - state.player.defence));
    if (taken < least || taken > most || kind === 'move') yield 'damage taken';
  }
  const died = before.player.hp > 0 && state.player.hp === 0;
  if (state.player.lives !== before.player.lives - Number(died)) yield 'lives';
}

test('10,000 mixed actions break no rule, and every quest is completed somewhere among them', () => {
  const completed = new Set();
  let deaths = 0;
  let steps = 0;
  for (let seed = 0; steps < 10_000; seed++) {
    const game = createRealm();
    const choose = monkey(seed);
    let before = game.reset({ seed });
    for (let step = 0; step < 500 && !before.over; step++, steps++) {
      const action = choose(before);
      const saved = JSON.stringify(game.save());
      const after = game.act(action);
      const broken = [...brokenInState(after.state), ...after.errors];
      if (!after.rejected) broken.push(...brokenInStep(before.state, action, after));
      else if (JSON.stringify(game.save()) !== saved) broken.push('a refusal changed something');
      if (after.over !== (after.actions.length === 0) || !after.text) broken.push('nothing to do or to read');
      if (broken.length > 0)
        expect.fail(`seed ${seed}, step ${step}, ${JSON.stringify(action)}: ${broken}. ${after.text}`);
      before = after;
    }
    deaths += 3 - before.state.player.lives;
    for (const [id, { status }] of Object.entries(before.state.quests)) if (status === 'complete') completed.add(id);
  }
  expect([...completed].sort()).toEqual(Object.keys(QUESTS).sort());
  expect(deaths).toBeGreaterThan(20);
});

test('dying as a dialogue opens closes it', () => {
  const game = createRealm();
  let { state } = game.reset({ seed: 1, setup: { zone: 'forest' } });
  game.act({ kind: 'attack', target: 'wolf' });
  while (state.player.hp > 0) {
    game.act({ kind: 'choose', option: 'goodbye' });
    ({ state } = game.act({ kind: 'talk', to: 'ranger' }));
  }
  expect(state.dialogue).toBeNull();
});

test('an elixir strengthens exactly the next 8 turns', () => {
  const game = createRealm();
  game.reset({ seed: 1, setup: { items: { elixir: 1 } } });
  const attacks = script('use elixir; wait x8').map((action) => game.act(action).state.player.attack);
  expect(attacks).toEqual([...Array(8).fill(10), 6]);
});

test('a save survives JSON, and the game goes on from it exactly', () => {
  const [first, second] = [createRealm(), createRealm()];
  const choose = monkey(3);
  let observation = first.reset({ seed: 3 });
  for (let step = 0; step < 200 && !observation.over; step++) {
    second.load(JSON.parse(JSON.stringify(first.save())));
    const action = choose(observation);
    observation = first.act(action);
    expect(JSON.stringify(steady(second.act(action)))).toBe(JSON.stringify(steady(observation)));
  }
  expect(createRealm({ saves: false })).not.toHaveProperty('save');
});

test('the state is over 10 KB in every zone, and the connection differs between resets', () => {
  const game = createRealm();
  const states = contentWith([]).zones.map(({ id }) => game.reset({ seed: 1, setup: { zone: id } }).state);
  for (const state of states) expect(JSON.stringify(state).length).toBeGreaterThan(10_240);
  expect(new Set(states.map(({ server }) => server.connectionId)).size).toBe(states.length);
});

test.each([
  [{ level: 11 }, 'setup.level'],
  [{ gold: '5' }, 'setup.gold'],
  [{ lvl: 2 }, 'setup.lvl'],
  [{ items: { potion: 0 } }, 'setup.items.potion'],
  [{ zone: 'moon' }, '"moon"'],
  ['hero', 'setup must be an object'],
])('the setup %j is refused', (setup, message) => {
  expect(() => createRealm().reset({ seed: 1, setup })).toThrow(message);
});
