// victim.js FOLDER TURNS POINT: plays some turns of the bank, and is killed at a point in the commits that follow.
// Each file gives three points: with half of it written, with all of it written, and just after its rename.
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { openWorld } from 'gametask/world';
import { createJiti } from 'jiti';

const [dir, turns, point] = process.argv.slice(2);
const { bank } = await createJiti(import.meta.url, { nativeModules: ['gametask', 'zod'] }).import('./bank.ts');
const world = openWorld(bank(100), { dir });
const play = async () => fs.writeSync(1, `${(await world.turn({ kind: 'pay', n: world.head.turn })).turn}\n`);
for (let turn = 0; turn < Number(turns); turn++) await play();

let left = Number(point);
const pass = (lastAct = () => {}) => {
  if (left-- > 0) return;
  lastAct();
  process.kill(process.pid, 'SIGKILL');
};
const { writeFileSync, renameSync } = fs;
fs.writeFileSync = (file, text, options) => {
  pass(() => writeFileSync(file, text.slice(0, text.length >> 1)));
  writeFileSync(file, text, options);
  pass();
};
fs.renameSync = (from, to) => {
  renameSync(from, to);
  pass();
};
syncBuiltinESMExports();
for (;;) await play();
