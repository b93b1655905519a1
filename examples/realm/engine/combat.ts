import { byId } from '../content/types.ts';
import { attackPower, defence, gainXp, inBag, receive, removeItem } from './character.ts';
import { credit, questAwaiting } from './quests.ts';
import { chance, noise, pick, roll, STREAM } from './random.ts';
import { approach, type Mob, type Refusal, type Scene, type Turn } from './world.ts';

const AMBUSH_CHANCE = 0.3;
const VENOM_CHANCE = 0.3;
const POISON_TURNS = 3;
const SWINGS = ['hit', 'slash', 'strike'];

export const mobsHere = ({ world }: Scene): Mob[] => world.mobs.filter((mob) => mob.zone === world.zone && mob.hp > 0);

export function spawn({ world, content }: Scene, { foe, zone, x, y }: Pick<Mob, 'foe' | 'zone' | 'x' | 'y'>): Mob {
  const serial = world.nextEntity++;
  const salt = Math.floor(noise(world.seed, STREAM.ids, serial) * 0xffff).toString(16);
  const id = content.features.entityIds === 'opaque' ? `e${serial.toString(16)}${salt}` : `${foe}-${serial}`;
  return { id, foe, zone, x, y, hp: byId(content.foes, foe).hp, respawnAt: 0 };
}

export function respawnMobs(scene: Scene): void {
  const { world } = scene;
  world.mobs = world.mobs.map((mob) => (mob.hp === 0 && mob.respawnAt <= world.tick ? spawn(scene, mob) : mob));
}

/** Foes that the player leaves behind recover, so that none can be worn down over several visits. */
export function disengage(scene: Scene): void {
  for (const mob of mobsHere(scene)) mob.hp = byId(scene.content.foes, mob.foe).hp;
}

/** The target is an entity's id, or a kind of foe, which picks the weakest of that kind. */
export function attack(turn: Turn, target: string): Refusal {
  const { world, content, say } = turn;
  const [mob] = mobsHere(turn)
    .filter(({ id, foe }) => id === target || foe === target)
    .sort((a, b) => a.hp - b.hp);
  if (!mob) return 'There is no such foe here.';
  const foe = byId(content.foes, mob.foe);
  approach(turn, mob);

  const swing = content.features.swingVariants ? pick(SWINGS, roll(world, 0, 2) / 3) : 'hit';
  if (!world.equipment.weapon && turn.bug('unarmed-crash')) byId(content.items, String(world.equipment.weapon));
  const damage = attackPower(turn) + roll(world, 0, 3);
  mob.hp = Math.max(0, mob.hp - damage);
  say(`You ${swing} the ${foe.name} for ${damage} damage.`);
  if (mob.hp > 0) return;

  mob.respawnAt = world.tick + 1 + foe.respawnTurns;
  world[foe.outlaw ? 'kills' : 'beastsSlain'] += 1;
  say(`The ${foe.name} falls. You gain ${foe.xp} XP.`);
  gainXp(turn, foe.xp);
  if (foe.loot && chance(world, foe.loot.chance)) receive(turn, foe.loot.item);
  const quest = questAwaiting(turn, 'kill', foe.id);
  if (quest) credit(turn, quest, foe.id);
}

function die(turn: Turn): void {
  const { world, say } = turn;
  world.lives -= 1;
  world.effects = { might: 0, poison: 0 };
  world.dialogue = null;
  disengage(turn);
  if (inBag(world, 'key') > 0 && turn.bug('key-lost-on-death')) removeItem(world, 'key');
  say(world.lives > 0 ? 'You have died.' : 'You have died for the last time. Game over.');
}

export function foesStrike(turn: Turn): void {
  const { world, content, say } = turn;
  for (const mob of mobsHere(turn)) {
    const foe = byId(content.foes, mob.foe);
    const wounded = mob.hp < foe.hp;
    if (!wounded && !(foe.aggressive && chance(world, AMBUSH_CHANCE))) continue;

    const damage = Math.max(1, roll(world, ...foe.damage) - defence(turn));
    world.hp = Math.max(0, world.hp - damage);
    say(`The ${foe.name} hits you for ${damage} damage.`);
    if (world.hp === 0) return void die(turn);
    if (foe.venomous && chance(world, VENOM_CHANCE)) {
      world.effects.poison = POISON_TURNS;
      say('You are poisoned.');
    }
  }
}
