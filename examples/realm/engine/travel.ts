import { byId } from '../content/types.ts';
import { ZONE_SIZE } from '../content/zones.ts';
import { inBag, itemName, maxHp, removeItem } from './character.ts';
import { disengage } from './combat.ts';
import { credit, currentStage, questAwaiting } from './quests.ts';
import { noise, STREAM } from './random.ts';
import { approach, here, type Refusal, type Turn } from './world.ts';

export const HOME = 'town';
export const CENTRE = { x: ZONE_SIZE.x / 2, y: ZONE_SIZE.y / 2 + 1, z: 0 };

function arrive(turn: Turn, id: string): void {
  const { world, content } = turn;
  const zone = byId(content.zones, id);
  const gate = zone.exits.find((exit) => exit.to === world.zone) ?? CENTRE;
  world.position = { x: gate.x + 3 * Math.sign(CENTRE.x - gate.x), y: gate.y + 2 * Math.sign(CENTRE.y - gate.y), z: 0 };
  world.zone = id;
  if (!world.visited.includes(id)) world.visited.push(id);
  turn.say(`You enter ${zone.name}. ${zone.description}`);
}

export function move(turn: Turn, to: string): Refusal {
  const { world, content } = turn;
  const exit = here(turn).exits.find((candidate) => candidate.to === to);
  if (!exit) return 'No road leads there from here.';
  if (exit.needs && inBag(world, exit.needs) === 0) return `You need a ${itemName(turn, exit.needs)} to go there.`;

  if (world.zone === 'island' && inBag(world, 'ticket') === 0 && turn.bug('ferry-home-hang')) turn.host.hang();
  if (exit.needs && (exit.spends || (to === 'den' && turn.bug('den-spends-key')))) removeItem(world, exit.needs);
  disengage(turn);
  arrive(turn, to);
  if (exit.drop && turn.bug('cliff-fall')) world.position.z = -12;
  if (to === 'mine' && turn.bug('slow-mine')) turn.host.stall(300);
  if (noise(world.seed, STREAM.notices, world.tick) < content.features.noticeChance) {
    world.notice = 'The Lantern Festival is coming to Emberford!';
    turn.say(`Notice: ${world.notice}`);
  }
}

export function revive(turn: Turn): Refusal {
  const { world } = turn;
  if (world.hp > 0) return 'You are alive.';
  const tithe = Math.floor(world.gold / 10);
  world.gold -= tithe;
  world.hp = maxHp(world) / 2;
  turn.say(`The shrine calls you back. You pay ${tithe} gold.`);
  const hasGate = byId(turn.content.zones, HOME).exits.some((exit) => exit.to === world.zone);
  arrive(turn, HOME);
  if (!hasGate && turn.bug('revive-off-map')) world.position = { x: -1, y: -1, z: 0 };
}

export function interact(turn: Turn, id: string): Refusal {
  const object = here(turn).objects?.find((candidate) => candidate.id === id);
  if (!object) return 'There is no such thing here.';
  const { crypt } = turn.world.quests;
  const relit = crypt?.stage === 0 && crypt.used.includes(id) && turn.bug('brazier-counts-again');
  const quest = relit ? byId(turn.content.quests, 'crypt') : questAwaiting(turn, 'interact', id);
  if (!quest) return `You have no business with the ${object.name} now.`;
  const { takes } = currentStage(turn.world, quest);
  if (takes && inBag(turn.world, takes) === 0) return `You need ${itemName(turn, takes)}.`;
  approach(turn, object);
  credit(turn, quest, id);
}

export function relog(turn: Turn): Refusal {
  const cull = turn.world.quests.cull;
  if (cull?.status === 'active' && cull.count > 0 && turn.bug('relog-forgets-kills')) cull.count = 0;
  return void turn.say('You log out and back in. Your character is as you left it.');
}
