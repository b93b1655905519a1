import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { makeProject, pluginConfig, REPO, userEnv } from '../support/project.ts';

const game = (turnInAt) => `import { defineGame } from 'gametask';
export const camp = defineGame({
  name: 'camp',
  suspect: ['text'],
  connect() {
    let state;
    const look = (more) => ({ state, actions: [{ kind: 'attack' }, { kind: 'turnIn' }, { kind: 'greet' }], ...more });
    return {
      reset() {
        state = { quest: { text: 'Defeat 6 bandits', kills: 0, required: 6, status: 'active' } };
        return look();
      },
      act({ kind }) {
        const { quest } = state;
        if (kind === 'greet') return look({ text: 'Hail, undefined!' });
        if (kind === 'attack' && quest.status === 'active' && quest.kills < 6) quest.kills++;
        else if (kind === 'turnIn' && quest.status === 'active' && quest.kills >= ${turnInAt}) quest.status = 'complete';
        else return look({ rejected: true });
        return look();
      },
    };
  },
});
`;

const project = makeProject(
  {
    'vitest.config.js': pluginConfig(),
    'camp.js': game(5),
    'camp.test.js': `import { gameTask } from 'gametask/vitest';
import { camp } from './camp.js';
gameTask('kill 6 NPCs', { game: camp, done: (s) => s.quest.status === 'complete' });
`,
  },
  'gametask triage ',
);
afterAll(project.remove);

const gametask = (...args) =>
  execa(process.execPath, [join(REPO, 'dist/cli.js'), ...args], {
    cwd: project.root,
    env: userEnv(),
    extendEnv: false,
    reject: false,
    all: true,
  });

async function runSuite(...args) {
  const { all, exitCode } = await project.vitest([
    'run',
    ...args,
    '--reporter=default',
    '--reporter=json',
    '--outputFile.json=out.json',
  ]);
  const tests = JSON.parse(project.read('out.json')).testResults.flatMap((file) => file.assertionResults);
  return { all, exitCode, tests, run: tests.find(({ title }) => title === 'kill 6 NPCs').meta.gametask.runs[0] };
}

describe('from a failure to its fix', { timeout: 120_000 }, () => {
  let [failure, count, greeting] = [];
  beforeAll(async () => {
    const { run } = await runSuite();
    [count, greeting] = ['count', 'text'].map((kind) => run.findings.find((finding) => finding.kind === kind));
    await gametask('triage', 'accept', count.id, '--fail', '--reason', 'to be fixed');
    failure = await runSuite();
    await gametask('triage', 'reopen', count.id);
    rmSync(project.path('gametask.findings.json'));
  }, 120_000);

  test('the task fails on the quest that completes at 5 of 6, once that is accepted as failing', () => {
    expect(failure.exitCode).toBe(1);
    expect(failure.all).toContain('Bug in "kill 6 NPCs": the quest completed after 5 kills (count, step');
    expect(failure.all).toContain('expected  6, from "Defeat 6 bandits" in the quest log');
    expect(failure.all).toContain(`npx gametask replay ${count.reproFile}`);
    expect(greeting).toMatchObject({ kind: 'text', status: 'suspected' });
  });

  test('replay shows it again, and says when a file is not a repro', async () => {
    const { all, exitCode } = await gametask('replay', count.reproFile);
    expect(all).toContain('Reproduced: the quest completed after 5 kills');
    expect(exitCode).toBe(1);
    project.write('newer.repro.json', project.read(count.reproFile).replace('"version": 1', '"version": 2'));
    const newer = await gametask('replay', 'newer.repro.json');
    expect(newer.all).toContain('has version 2, from a newer gametask');
    expect(newer.exitCode).not.toBe(0);
  });

  test('triage lists both findings, and wants a known id and a reason', async () => {
    const { all } = await gametask('triage');
    expect(all).toContain(`${count.id}  suspected  camp: the quest completed after 5 kills`);
    expect(all).toContain(`${greeting.id}  suspected`);
    expect((await gametask('triage', 'accept', 'count-nothing', '-r', 'x')).all).toContain('there is no finding');
    expect((await gametask('triage', 'accept')).exitCode).toBe(2);
    expect((await gametask('triage', 'accept', count.id, '-r', ' ')).all).toContain('give a reason');
    expect(project.has('gametask.findings.json')).toBe(false);
  });

  test('once they are ruled on the task passes, and the scripted spec is one to paste', async () => {
    await gametask('triage', 'accept', count.id, '--reason', 'GAME-12');
    await gametask('triage', 'dismiss', greeting.id, '--reason', 'a placeholder');
    const { run, exitCode } = await runSuite();
    expect(exitCode).toBe(0);
    expect(run.findings).toEqual([]);
    expect(run.known).toContainEqual(expect.objectContaining({ id: count.id, reason: 'GAME-12', recurred: true }));

    const rulings = project.read('gametask.findings.json');
    await gametask('triage', 'reopen', count.id);
    project.write('pasted.test.js', count.spec);
    const pasted = await runSuite();
    expect(pasted.tests.map(({ status }) => status).sort()).toEqual(['failed', 'passed']);
    project.write('gametask.findings.json', `\uFEFF${rulings.replaceAll('\n', '\r\n')}`);
  });

  test('after the fix, replay and the pasted spec pass, and the known bug is reported as gone', async () => {
    project.write('camp.js', game(6));
    const replayed = await gametask('replay', count.reproFile);
    expect(replayed.all).toContain('Not reproduced');
    expect(replayed.exitCode).toBe(0);
    const { run, all, exitCode } = await runSuite();
    expect(exitCode).toBe(0);
    expect(run.known).toContainEqual(expect.objectContaining({ id: count.id, recurred: false }));
    expect(all).toMatch(/no longer happens/);
    expect(all).toContain(`triage reopen ${count.id}`);
  });
});
