import { readFileSync } from 'node:fs';
import { makeProject } from '../tests/support/project.ts';
import { median, printTable } from './table.ts';

const ROUNDS = Number(process.env.ROUNDS ?? 7);

const GAME = `import { defineGame } from 'gametask';
export const counter = defineGame({
  name: 'counter',
  connect() {
    let count = 0;
    const see = (to) => ({ state: { count: (count = to) }, actions: [{ kind: 'add' }] });
    return { reset: () => see(0), act: () => see(count + 1) };
  },
});`;

// A linked package would go through Vite's transform, which an installed one does not.
const EXTERNAL = 'test: { server: { deps: { external: [/\\/dist\\//] } } }';

const empty = (count: number): Record<string, string> => ({
  'vitest.config.js': `export default { ${EXTERNAL} };`,
  'a.test.js': `import { test } from 'vitest';\n${lines(count, (index) => `test('test ${index}', () => {});`)}`,
});

const tasks = (count: number, plugin: boolean, settings: string): Record<string, string> => ({
  'vitest.config.js': plugin
    ? `import { gametask } from 'gametask/vitest';\nexport default { plugins: [gametask()], ${EXTERNAL} };`
    : `export default { ${EXTERNAL} };`,
  'game.js': GAME,
  'a.test.js': `import { gameTask } from 'gametask/vitest';\nimport { counter } from './game.js';\n${lines(
    count,
    (index) => `gameTask('count to 3, take ${index}', { game: counter, done: (s) => s.count === 3${settings} });`,
  )}`,
});

function lines(count: number, line: (index: number) => string): string {
  return Array.from({ length: count }, (_, index) => line(index)).join('\n');
}

/** Of the child processes that have ended, in ms. Linux counts it in hundredths of a second. */
function childrenCpu(): number {
  const fields = readFileSync('/proc/self/stat', 'latin1').split(') ')[1]?.split(' ') ?? [];
  return 10 * (Number(fields[13]) + Number(fields[14]));
}

/** Whole `vitest run` commands that replay stored routes, against as many empty tests. The cases take turns. */
export default async function startup(): Promise<void> {
  for (const count of [1, 200]) {
    const cases = Object.entries({
      'empty tests': empty(count),
      'replays, no plugin': tasks(count, false, ', explore: 0'),
      'replays, with reports': tasks(count, true, ', explore: 0'),
      'replays and default probes, with reports': tasks(count, true, ''),
    }).map(([name, files]) => ({ name, project: makeProject(files), wall: [] as number[], cpu: [] as number[] }));
    try {
      // The first round records the routes.
      for (let round = 0; round <= ROUNDS; round++) {
        for (const { project, wall, cpu } of cases) {
          const before = childrenCpu();
          const { exitCode, all, durationMs } = await project.vitest();
          if (exitCode !== 0) throw new Error(String(all));
          if (round === 0) continue;
          if (String(all).includes('the planner')) throw new Error(`The routes were not replayed:\n${all}`);
          wall.push(durationMs);
          cpu.push(childrenCpu() - before);
        }
      }
    } finally {
      for (const { project } of cases) project.remove();
    }
    const base = cases[0] ?? { wall: [], cpu: [] };
    printTable(
      cases.map(({ name, wall, cpu }) => ({
        Tests: count,
        Case: name,
        'Wall ms': Math.round(median(wall)),
        'Wall ratio': (median(wall) / median(base.wall)).toFixed(2),
        'CPU ms': median(cpu),
        'CPU ratio': (median(cpu) / median(base.cpu)).toFixed(2),
      })),
    );
  }
}
