import { byId, type Quest, type Spot } from '../content/types.ts';
import { ZONE_SIZE } from '../content/zones.ts';
import { attackPower, defence, inBag, itemName, maxHp, xpToLevelUp } from './character.ts';
import { mobsHere } from './combat.ts';
import { chat, otherPlayers, round } from './crowd.ts';
import { dialogueOptions, questOnOffer } from './dialogue.ts';
import { carried, NODE_CHARGES } from './items.ts';
import { currentStage, isReady, progress, questStatus, turnsInFromLog } from './quests.ts';
import { noise, pick, STREAM } from './random.ts';
import type { Bounty, Entity, Errand, Position, RealmState } from './state.ts';
import { stock } from './trade.ts';
import { here, npcsHere, type Scene } from './world.ts';

const WEATHER = ['clear', 'overcast', 'drizzle', 'fog'];

const onGround = ({ x, y }: Spot): Position => ({ x, y, z: 0 });

function isActivated({ world, content }: Scene, object: string): boolean {
  return content.quests.some(({ id, stages }) => {
    const record = world.quests[id];
    const stage = stages.findIndex(({ on, targets }) => on === 'interact' && targets.includes(object));
    return (
      record && stage >= 0 && (record.stage > stage || record.status === 'complete' || record.used.includes(object))
    );
  });
}

function entities(scene: Scene): Entity[] {
  const { world, content } = scene;
  const { nodes = [], objects = [], services = [] } = here(scene);
  const placed = (id: string, thing: Spot & { name: string }): Pick<Entity, 'id' | 'name' | 'position'> => ({
    id,
    name: thing.name,
    position: onGround(thing),
  });
  return [
    ...mobsHere(scene).map((mob): Entity => {
      const { name, hp, aggressive = false } = byId(content.foes, mob.foe);
      const sway = (axis: number): number =>
        noise(world.seed, STREAM.wander + axis, world.tick * 64 + mob.x + mob.y) - 0.5;
      const spot = { name, x: round(mob.x + sway(0)), y: round(mob.y + sway(1)) };
      return { ...placed(mob.id, spot), kind: 'foe', type: mob.foe, hp: mob.hp, maxHp: hp, aggressive };
    }),
    ...npcsHere(scene).map(
      (npc): Entity => ({
        ...placed(npc.id, npc),
        kind: 'npc',
        hasQuest: !!questOnOffer(scene, npc.id),
        shop: !!npc.sells,
      }),
    ),
    ...nodes.map((node): Entity => {
      const charges = NODE_CHARGES - (world.harvested[node.item] ?? 0);
      return { ...placed(`${node.item}-node`, node), kind: 'resource', item: node.item, charges };
    }),
    ...objects.map(
      (object): Entity => ({ ...placed(object.id, object), kind: 'object', activated: isActivated(scene, object.id) }),
    ),
    ...services.map((service): Entity => ({ ...placed(service.id, service), kind: 'service' })),
  ];
}

function logEntry(scene: Scene, quest: Quest): Bounty | Errand {
  const { world } = scene;
  const { objective, count } = currentStage(world, quest);
  return {
    title: quest.title,
    type: quest.type,
    status: questStatus(world, quest),
    giver: quest.giver,
    requires: quest.requires ?? null,
    stage: (world.quests[quest.id]?.stage ?? 0) + 1,
    stages: quest.stages.length,
    objective,
    required: count,
    ready: isReady(world, quest),
    turnInAt: turnsInFromLog(scene, quest) ? 'quest log' : (quest.receiver ?? quest.giver),
    reward: { ...quest.reward },
    ...(quest.type === 'bounty' ? { kills: progress(world, quest) } : { progress: progress(world, quest) }),
  };
}

function playerView(scene: Scene): RealmState['player'] {
  const { world } = scene;
  return {
    name: 'Wanderer',
    zone: world.zone,
    position: { ...world.position },
    level: world.level,
    xp: world.xp,
    xpToLevelUp: xpToLevelUp(world),
    hp: world.hp,
    maxHp: maxHp(world),
    lives: world.lives,
    attack: attackPower(scene),
    defence: defence(scene),
    gold: world.gold,
    banked: world.banked,
    equipment: { ...world.equipment },
    inventory: carried(scene).map(({ id, name, type }) => ({ id, name, type, count: inBag(world, id) })),
    effects: Object.entries(world.effects).flatMap(([id, turnsLeft]) => (turnsLeft > 0 ? [{ id, turnsLeft }] : [])),
  };
}

function zoneView(scene: Scene): RealmState['zone'] {
  const { world, content } = scene;
  const { id, name, terrain, exits } = here(scene);
  return {
    id,
    name,
    terrain,
    bounds: { min: { x: 0, y: 0, z: 0 }, max: { ...ZONE_SIZE } },
    exits: exits.map((exit) => ({
      to: exit.to,
      name: byId(content.zones, exit.to).name,
      needs: exit.needs ?? null,
      position: onGround(exit),
    })),
    entities: entities(scene),
    respawns: world.mobs
      .filter((mob) => mob.zone === id && mob.hp === 0)
      .map((mob) => ({ type: mob.foe, inTurns: mob.respawnAt - world.tick })),
    shop: stock(scene).map((item) => ({ item: item.id, name: item.name, price: item.value })),
  };
}

/** A fresh copy each time: nothing in it is shared with the world or with an earlier view. */
export function view(scene: Scene, connectionId: string): RealmState {
  const { world, content } = scene;
  const { seed, tick, dialogue } = world;
  return {
    server: { shard: 'ember-2', connectionId, time: Date.now(), latencyMs: 18 + Math.floor(Math.random() * 40), tick },
    environment: {
      hour: (8 + Math.floor(tick / 10)) % 24,
      weather: pick(WEATHER, noise(seed, STREAM.weather, -1 - Math.floor(tick / 25))),
      windSpeed: round(12 * noise(seed, STREAM.weather, tick)),
    },
    player: playerView(scene),
    kills: world.kills,
    beastsSlain: world.beastsSlain,
    zone: zoneView(scene),
    dialogue: dialogue && {
      npc: dialogue.npc,
      name: byId(content.npcs, dialogue.npc).name,
      line: dialogue.line,
      options: dialogueOptions(scene),
    },
    notice: world.notice,
    quests: Object.fromEntries(
      content.quests.map((quest) => [quest.id, logEntry(scene, quest)]),
    ) as RealmState['quests'],
    recipes: content.recipes.map(({ item, station, needs }) => ({
      item,
      name: itemName(scene, item),
      station,
      needs: { ...needs },
    })),
    map: content.zones.map(({ id, name, level, onMap, exits, nodes = [] }) => ({
      id,
      name,
      level,
      x: onMap.x,
      y: onMap.y,
      roads: exits.map((exit) => exit.to),
      residents: content.npcs.filter((npc) => npc.zone === id).map((npc) => npc.id),
      resources: nodes.map((node) => node.item),
      visited: world.visited.includes(id),
    })),
    online: otherPlayers(scene),
    chat: chat(scene),
  };
}
