import { describe, expect, test } from 'vitest';
import { search } from './fixtures/project/search.js';
import { askingFor, fixGames, projectWith, storedJson } from './support.ts';

const RELEASED = storedJson('ids.json');
// What differs from the release on purpose. Each has its upgrade step in CHANGELOG.md.
const CHANGED = { count: { status: 'suspected' } };
const CASES = Object.entries(RELEASED).map(([name, finding]) => ({ name, ...finding, ...CHANGED[name] }));
const TIMINGS = '.gametask/timings';
const idsOf = (findings) => findings.map(({ id }) => id);

// People commit these ids, in gametask.findings.json and in their trackers.
test.each(CASES)('the bug in $name is $id', async ({ name, id, kind, status }) => {
  const run = await search(name, projectWith(TIMINGS).root, askingFor(kind));
  expect(run.error).toBeUndefined();
  expect(run.findings).toContainEqual(expect.objectContaining({ id, kind, status }));
});

describe('a repro', () => {
  function replay(name, env = {}) {
    const { reproFile } = RELEASED[name];
    return projectWith(reproFile).gametask(['replay', reproFile], env);
  }

  // The command asks for no kind: the file names it.
  test.each(['hang', 'witness', 'secretSetup', 'count', 'paidTwice', 'lossySave', 'deadEnd'])(
    'of %s is reproduced by the command',
    async (name) => {
      const { all, exitCode } = await replay(name);
      expect([all, exitCode]).toEqual([expect.stringContaining('\nReproduced'), 1]);
    },
  );

  test.each(['witness', 'paidTwice'])('of %s passes after the fix', async (name) => {
    const { all, exitCode } = await replay(name, { FIXED: '1' });
    expect([all, exitCode]).toEqual([expect.stringContaining('Not reproduced'), 0]);
  });

  // The release could not judge a lost item by a replay, and says so in the file.
  test('of lostItem is played to its end', async () => {
    const { all, exitCode } = await replay('lostItem');
    expect(all).toMatch(/1 +go shed.*2 +take key.*3 +discard key/s);
    expect(exitCode).toBeLessThan(2);
  });

  test.each(CASES.filter(({ name }) => name !== 'lostItem'))(
    'of $name shows its bug to a hunt that is too short to find it',
    async ({ name, id, kind, reproFile }) => {
      const run = await search(name, projectWith(TIMINGS, reproFile).root, {
        budget: { actions: 1 },
        ...askingFor(kind),
      });
      expect(idsOf(run.findings)).toEqual([id]);
    },
  );
});

describe('a ruling', () => {
  const ruledOn = (name, settings = {}) => search(name, projectWith('gametask.findings.json').root, settings);

  test.each(['crash', 'secretSetup', 'count'])('that accepts %s lets it pass, as known', async (name) => {
    const known = [{ id: RELEASED[name].id, reason: `GAME-${name}`, recurred: true }];
    expect(await ruledOn(name)).toMatchObject({ verdict: 'passed', findings: [], known });
  });

  test('that accepts a bug tells when it is gone', async () => {
    fixGames();
    expect((await ruledOn('crash')).known).toMatchObject([{ id: RELEASED.crash.id, recurred: false }]);
  });

  // The ruling is all the asking that it needs: a build that it failed must not turn green.
  test.each(['always', 'paidTwice'])('with --fail on %s fails until the fix', async (name) => {
    const run = await ruledOn(name);
    expect([run.verdict, idsOf(run.findings)]).toEqual(['bug', [RELEASED[name].id]]);
    fixGames();
    expect((await ruledOn(name)).verdict).toBe('passed');
  });

  test.each(['loggedError', 'costlyRefusal'])('that dismisses %s silences it', async (name) => {
    expect(await ruledOn(name, askingFor(RELEASED[name].kind))).toMatchObject({ verdict: 'passed', findings: [] });
  });

  test('is listed, and outlives a change to another', async () => {
    const project = projectWith('gametask.findings.json');
    const { findings } = storedJson('gametask.findings.json');
    const { all } = await project.gametask(['triage']);
    for (const { id } of findings) expect(all).toContain(id);
    expect((await project.gametask(['triage', 'reopen', RELEASED.count.id])).exitCode).toBe(0);
    const kept = JSON.parse(project.read('gametask.findings.json')).findings;
    expect(kept).toMatchObject(findings.filter(({ id }) => id !== RELEASED.count.id));
  });
});
