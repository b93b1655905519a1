import { readdirSync } from 'node:fs';

const SUFFIX = '.bench.ts';
const all = readdirSync(new URL('.', import.meta.url))
  .filter((file) => file.endsWith(SUFFIX))
  .map((file) => file.slice(0, -SUFFIX.length));
const asked = process.argv.slice(2);
const unknown = asked.filter((name) => !all.includes(name));
if (unknown.length > 0) throw new Error(`No benchmark named ${unknown.join(', ')}. There are: ${all.join(', ')}`);

for (const name of asked.length > 0 ? asked : all) {
  console.log(`\n## ${name}\n`);
  const benchmark: { default: () => Promise<void> } = await import(`./${name}${SUFFIX}`);
  await benchmark.default();
}
