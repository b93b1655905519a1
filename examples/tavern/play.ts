// Plays a stored tavern: npx jiti examples/tavern/play.ts FOLDER, then lines such as "buy lantern".
import { createInterface } from 'node:readline';
import { openWorld } from 'gametask/world';
import { tavern } from './tavern.ts';

const PARAMS: Record<string, string> = { go: 'to', talk: 'to', buy: 'ware', fight: 'foe' };

const world = openWorld(tavern, { dir: process.argv[2], model: { name: process.env.TAVERN_MODEL || undefined } });
console.log(world.look());
for await (const line of createInterface({ input: process.stdin })) {
  const [kind, ...words] = line.trim().split(/\s+/);
  if (!kind) continue;
  const { narration } = await world.turn({ kind, [PARAMS[kind] ?? 'what']: words.join(' ') });
  console.log(narration.replace(/\p{Cc}/gu, ' '));
}
await world.close();
