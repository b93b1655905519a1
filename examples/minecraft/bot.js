import { once } from 'node:events';
import { serve } from 'gametask/adapters';
import { createBot } from './install/index.js';
import { startWorld, VERSION } from './world.js';

const bot = createBot({ host: '127.0.0.1', port: await startWorld(), version: VERSION, username: 'tester' });
const hits = {};
const dead = new Set();
bot.on('entityHurt', ({ id }) => (hits[id] = (hits[id] ?? 0) + 1)).on('entityDead', ({ id }) => dead.add(id));
await once(bot, 'spawn');

const distanceTo = (position) => Math.round(bot.entity.position.xzDistanceTo(position));

function observe() {
  const alive = Object.values(bot.entities).filter(({ id, name }) => name === 'zombie' && !dead.has(id));
  const zombies = alive.map(({ id, position }) => ({ id, distance: distanceTo(position), hits: hits[id] ?? 0 }));
  return { state: { kills: dead.size, health: bot.health, zombies } };
}

// Both actions run after the zombie: an attack for ten swings, an approach until it is close or five seconds have passed.
async function act({ kind, target }) {
  const zombie = bot.entities[target];
  if (!zombie) return { ...observe(), rejected: true };
  for (let tick = 0; tick < (kind === 'attack' ? 10 : 100) && !dead.has(target); tick++) {
    if (kind === 'approach' && distanceTo(zombie.position) <= 2) break;
    await bot.lookAt(zombie.position, true);
    if (kind === 'attack') bot.attack(zombie);
    for (const control of ['forward', 'sprint']) bot.setControlState(control, true);
    await bot.waitForTicks(1);
  }
  bot.clearControlStates();
  return observe();
}

async function reset() {
  for (let count = 0; count < 6; count++) bot.chat('/summon zombie');
  while (observe().state.zombies.length < 6) await bot.waitForTicks(1);
  return observe();
}

await serve({ reset, act, observe }, { port: Number(process.argv[2]) });
