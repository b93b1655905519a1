// Knows the way to every task's goal, for tests and benchmarks. It keeps no memory, so it can take over at any point.
import type { Action, Observation } from 'gametask';
import { byId, type Stage } from './content/types.ts';
import { contentWith } from './content/updates.ts';
import type { RealmState as State } from './realm.ts';

type QuestId = keyof State['quests'];
type Solver = (observation: Observation<State>) => Action;
/** The next action, or nothing when this part of the plan is already done. */
type Next = Action | undefined;

const content = contentWith([]);
const WAIT: Action = { kind: 'wait' };
const POTIONS_FOR_A_BOSS = 6;

const carried = (s: State, item: string): number => s.player.inventory.find(({ id }) => id === item)?.count ?? 0;

/** Finds a zone by its place on the map, which outlasts a new name. */
function zoneWhere(s: State, test: (zone: (typeof content.zones)[number]) => boolean | undefined): string {
  const { onMap } = content.zones.find(test) ?? {};
  return s.map.find(({ x, y }) => x === onMap?.x && y === onMap.y)?.id ?? s.zone.id;
}

function pathTo(s: State, goal: string): string[] {
  const paths = new Map<string, string[]>([[s.zone.id, []]]);
  for (const [zone, path] of paths) {
    for (const road of byId(s.map, zone).roads) if (!paths.has(road)) paths.set(road, [...path, road]);
  }
  return paths.get(goal) ?? [];
}

function goTo(s: State, zone: string): Next {
  const path = pathTo(s, zone);
  const toll = content.zones.flatMap(({ exits }) => exits).find(({ to, needs }) => needs && path.includes(to))?.needs;
  return (toll ? obtain(s, toll, 1) : undefined) ?? (path[0] ? { kind: 'move', to: path[0] } : undefined);
}

const visit = (s: State, npc: string): Next =>
  goTo(s, s.map.find(({ residents }) => residents.includes(npc))?.id ?? '');

function hunt(s: State, type: string): Action {
  const foes = s.zone.entities.filter((entity) => entity.kind === 'foe');
  const [target] = foes.filter((foe) => foe.type === type || foe.aggressive).sort((a, b) => a.hp - b.hp);
  const lair = zoneWhere(s, (zone) => zone.foes?.some(({ foe }) => foe === type));
  return goTo(s, lair) ?? (target ? { kind: 'attack', target: target.id } : WAIT);
}

function earn(s: State): Action {
  if (s.zone.shop.length > 0 && carried(s, 'pelt') > 0) return { kind: 'sell', item: 'pelt' };
  return (
    advance(s, 'cull') ??
    advance(s, 'wolves') ??
    (carried(s, 'pelt') > 1 ? visit(s, 'merchant') : undefined) ??
    hunt(s, 'wolf')
  );
}

function buy(s: State, item: string): Action {
  if (s.player.gold < byId(content.items, item).value) return earn(s);
  return visit(s, content.npcs.find(({ sells }) => sells?.includes(item))?.id ?? '') ?? { kind: 'buy', item };
}

function obtain(s: State, item: string, count: number): Next {
  const missing = count - carried(s, item);
  if (missing <= 0) return;
  const source = s.map.find(({ resources }) => resources.includes(item));
  if (source) {
    const ready = s.zone.entities.some((node) => node.kind === 'resource' && node.item === item && node.charges > 0);
    return goTo(s, source.id) ?? (ready ? { kind: 'gather', item } : WAIT);
  }
  const recipe = s.recipes.find((candidate) => candidate.item === item);
  if (!recipe) return item === 'pelt' ? hunt(s, 'wolf') : buy(s, item);
  // Recipes name their main part first; fetching it last ends the trip at the station.
  for (const [part, each] of Object.entries(recipe.needs).reverse()) {
    const fetch = obtain(s, part, each * missing);
    if (fetch) return fetch;
  }
  const workshop = zoneWhere(s, (zone) => zone.services?.some(({ id }) => id === recipe.station));
  return goTo(s, workshop) ?? { kind: 'craft', item };
}

function armForBoss(s: State, quest: QuestId): Next {
  if (s.zone.id !== 'town') return;
  if (quest === 'crypt' && carried(s, 'lantern') === 0) return buy(s, 'lantern');
  const { gold, defence } = s.player;
  const { value, defence: better = 0 } = byId(content.items, 'leather');
  if (defence < better && carried(s, 'leather') > 0) return { kind: 'equip', item: 'leather' };
  if (defence < better && gold >= value) return { kind: 'buy', item: 'leather' };
  if (carried(s, 'potion') < POTIONS_FOR_A_BOSS && gold >= 12) return { kind: 'buy', item: 'potion' };
}

function workOn(s: State, { on, targets, zone = '', takes }: Stage, required: number): Next {
  const target = targets[0] as string;
  if (on === 'kill') return hunt(s, target);
  if (on === 'have') return obtain(s, target, required);
  if (on === 'talk') return visit(s, target) ?? { kind: 'talk', to: target };
  if (on === 'use') return goTo(s, zone) ?? { kind: 'use', item: target };
  const object = s.zone.entities.find(
    (thing) => thing.kind === 'object' && !thing.activated && targets.includes(thing.id),
  );
  const site = zoneWhere(s, ({ objects }) => objects?.some(({ id }) => id === target));
  return (
    (takes ? obtain(s, takes, 1) : undefined) ?? goTo(s, site) ?? { kind: 'interact', object: object?.id ?? target }
  );
}

function advance(s: State, id: QuestId): Next {
  const quest = s.quests[id];
  if (quest.status === 'complete') return;
  if (quest.status === 'locked') return advance(s, quest.requires as QuestId);
  if (quest.status === 'available') return visit(s, quest.giver) ?? { kind: 'talk', to: quest.giver };
  if (quest.ready) {
    return (quest.turnInAt === 'quest log' ? undefined : visit(s, quest.turnInAt)) ?? { kind: 'turnIn', quest: id };
  }
  const { stages } = byId(content.quests, id);
  const stage = stages.at(quest.stage - quest.stages - 1) as Stage;
  const errand = id === 'blade' && s.zone.id === 'forest' ? obtain(s, 'timber', 1) : undefined;
  return (
    errand ?? (id === 'chief' || id === 'crypt' ? armForBoss(s, id) : undefined) ?? workOn(s, stage, quest.required)
  );
}

function survive(s: State): Next {
  const { hp, maxHp, gold } = s.player;
  if (hp === 0) return { kind: 'revive' };
  if (s.notice) return { kind: 'dismiss' };
  if (s.dialogue) {
    return { kind: 'choose', option: s.dialogue.options.some(({ id }) => id === 'accept') ? 'accept' : 'goodbye' };
  }
  if (s.zone.id === 'town' && hp < maxHp * 0.6) return gold >= 5 ? { kind: 'rest' } : WAIT;
  if (hp > maxHp * 0.36) return;
  return carried(s, 'potion') > 0 ? { kind: 'use', item: 'potion' } : goTo(s, 'town');
}

function solver(plan: (s: State) => Next): Solver {
  return ({ state, actions = [] }) => {
    const action = survive(state) ?? plan(state) ?? WAIT;
    const inBag = actions.some(({ kind, item }) => kind === 'use' && item === action.item);
    return action.kind === 'use' && actions.length > 0 && !inBag ? { ...action, kind: 'quickUse' } : action;
  };
}

export const finish = (quest: QuestId): Solver => solver((s) => advance(s, quest));

export const collect = (item: string, count: number): Solver => solver((s) => obtain(s, item, count));

export const wear = (item: string): Solver => solver((s) => obtain(s, item, 1) ?? { kind: 'equip', item });
