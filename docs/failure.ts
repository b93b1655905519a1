// Draws docs/failure.svg from a real run of the Realm with one bug switched on. Build the package first.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { html } from '../packages/core/src/report/html/markup.ts';
import { makeProject, pluginConfig, REPO } from '../tests/support/project.ts';

const project = makeProject({
  'vitest.config.js': pluginConfig(),
  'realm.game.ts': `export { realm } from ${JSON.stringify(join(REPO, 'examples/realm/realm.game.ts'))};`,
  'quests.test.ts': `import { gameTask } from 'gametask/vitest';
import { realm } from './realm.game.ts';

gameTask('kill 6 NPCs', {
  game: realm,
  explore: 100, // A number has no time limit, so a busy machine adds no note.
  done: (s) => s.quests.cull.status === 'complete',
  always: { 'the cull takes 6 kills': ({ quests: { cull } }) => cull.status !== 'complete' || cull.kills >= 6 },
});
`,
});
const { stderr } = await project.vitest(['run'], { REALM_BUGS: 'cull-early' });
project.remove();
const shown = String(stderr).match(/^ FAIL .*?^ ❯ quests\.test\.ts:\S+/ms)?.[0];
if (!shown) throw new Error(`The task did not fail:\n${stderr}`);

const COLOURS: [RegExp, string][] = [
  [/^ FAIL|^Error|<- here/, '#ff8582'],
  [/^ {2}(Replay|Diagnosis)|❯/, '#7db0ff'],
  [/^ {2}(seed|Reproduced|Also|Note)/, '#99a3b3'],
];
const lines = shown.split('\n');
const width = Math.ceil(Math.max(...lines.map(({ length }) => length)) * 7.9) + 40;
const height = lines.length * 19 + 34;
const rows = lines.map((line, index) => {
  const colour = COLOURS.find(([pattern]) => pattern.test(line))?.[1] ?? '#e4e8ef';
  return html`<text x="20" y="${31 + index * 19}" fill="${colour}" xml:space="preserve">${line}</text>\n`;
});
const picture = html`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${width} ${height}" width="${width}" role="img" font-size="13" font-family="ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace">
<title>A failed game task in Vitest</title><rect width="100%" height="100%" rx="10" fill="#14171d"/>
${rows}</svg>\n`;
writeFileSync(join(REPO, 'docs/failure.svg'), picture.source);
console.log(shown);
