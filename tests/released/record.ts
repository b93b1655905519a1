// Usage: npx jiti tests/released/record.ts FOLDER_OF_A_BUILT_RELEASE
// Has that release write fixtures/stored. The files there are from 4feee8f, and stand for what users have committed:
// a test that fails on them is never mended by recording them again.
import assert from 'node:assert';
import { cpSync, existsSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join, resolve } from 'node:path';
import { startModelServer } from '../support/model-server.ts';
import { openProject, STORED } from './project.ts';

assert(!existsSync(STORED), `${STORED} is there already`);
const project = openProject([], resolve(process.argv[2]));
const { root, path } = project;
const load = (name: string) => import(createRequire(path('package.json')).resolve(name));
const keep = (file: string, as = file) => cpSync(path(file), join(STORED, as), { recursive: true });

async function succeed(command: ReturnType<typeof project.gametask>) {
  const { exitCode, all } = await command;
  assert.equal(exitCode, 0, all);
}

async function recordRoutes() {
  const typed = ['go armoury', 'take sword', 'go yard', 'go hall', 'attack', 'attack', 'attack', 'take crown', ':quit'];
  await succeed(project.gametask(['play', '--out', 'routes/by-a-person.route.json'], {}, `${typed.join('\n')}\n`));
  await succeed(project.vitest(['run', '-t', 'marked as a hint'], { CASTLE: 'unsteady' }));
  await succeed(project.vitest(['run']));
  await succeed(project.playwright(['test']));
  await succeed(project.gametask(['learn', 'milestones.test.js']));
  keep('routes');
  keep('__routes__');
  rmSync(path('.gametask'), { recursive: true });
}

async function recordFindings() {
  const { games, search } = await load('./search.js');
  process.env.FIXED = '1';
  await search('slow', root);
  keep('.gametask/timings');
  delete process.env.FIXED;

  const findings = {};
  for (const name of Object.keys(games)) {
    const run = await search(name, root);
    assert.equal(run.findings.length, 1, `${name}: ${JSON.stringify(run.error ?? run.findings)}`);
    const [{ id, kind, status, reproFile }] = run.findings;
    findings[name] = { id, kind, status, reproFile };
    keep(reproFile);
  }
  project.write('ids.json', `${JSON.stringify(findings, null, 2)}\n`);
  keep('ids.json');

  const rulings = {
    crash: ['accept'],
    secretSetup: ['accept'],
    count: ['accept'],
    always: ['accept', '--fail'],
    paidTwice: ['accept', '--fail'],
    loggedError: ['dismiss'],
    costlyRefusal: ['dismiss'],
  };
  for (const [name, ruling] of Object.entries(rulings)) {
    await succeed(
      project.gametask(['triage', ...ruling, findings[name].id, '--game', name, '--reason', `GAME-${name}`]),
    );
  }
  keep('gametask.findings.json');
  rmSync(path('.gametask'), { recursive: true });
}

async function recordMemory() {
  const { hunt } = await load('gametask');
  const { library } = await load('./others.js');
  const read = new Set();
  await hunt({ game: library(read), budget: { actions: 6 } }, { root });
  keep('.gametask/memory');
  project.write('shelves-read.json', `${JSON.stringify([...read])}\n`);
  keep('shelves-read.json');
}

async function recordChecks() {
  const { hunt } = await load('gametask');
  const { store } = await load('./others.js');
  const steps = [{ action: 'buy pick', until: '', expect: 'gold -= 4 and bag has pick' }];
  const server = await startModelServer((_, index) => ({
    experiments: index ? [] : [{ rule: 1, fresh: true, steps }],
  }));
  process.env.FIXED = '1';
  await hunt({ game: store, title: 'the store', model: server.model, budget: { actions: 20 } }, { root });
  delete process.env.FIXED;
  await server.close();
  keep('.gametask/checks');
  await succeed(project.gametask(['checks', 'accept', '--held']));
  keep('gametask.checks.json');
}

async function recordWorld() {
  const { openWorld } = await load('gametask/world');
  const { well } = await load('./others.js');
  const world = openWorld(well, { dir: path('world') });
  for (const wish of ['rain', 'sun', 'snow']) await world.turn({ kind: 'wish', for: wish });
  await world.close();
  await succeed(project.gametask(['world', 'branch', 'world', 'retry', 'main@1']));
  keep('world');
}

async function recordStudio() {
  await succeed(project.gametask(['studio', '--seed', '7', '--games', '1', '--genre', 'adventure', '--out', 'studio']));
  keep('studio');
}

for (const record of [recordRoutes, recordFindings, recordMemory, recordChecks, recordWorld, recordStudio])
  await record();
project.remove();
