import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { userEnv } from '../support/project.ts';
import { CLI, stallCode, stallProject } from './stall.ts';

const LAMP_RULE = { when: "action.item === 'lamp' && !refused", expect: 'delta(s => s.gold) === -3' };

async function connect(root: string) {
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: root, env: userEnv() }),
  );
  onTestFinished(() => client.close());
  const result = (name: string, input = {}) =>
    client.callTool({ name, arguments: input }, undefined, { timeout: 200_000 });
  const call = async (name: string, input = {}): Promise<string> => (await result(name, input)).content[0].text;
  return { client, errors, result, call };
}

test('a client takes a noisy game from a route to a report, a rule and a verified patch', async () => {
  const project = stallProject({ lamp: 4 });
  const { client, errors, result, call } = await connect(project.root);

  const { tools } = await client.listTools();
  expect(tools).toHaveLength(12);
  expect(JSON.stringify(tools.find(({ name }) => name === 'start'))).toContain("passed to the game's reset");

  expect(await call('start')).toMatch(/State at #0: \{room:"road".*Offered elsewhere: .*buy item=lamp\/rope/s);
  expect(await call('play', { plan: ['go stall', 'buy rope', 'buy lamp'] })).toMatch(
    /now offered \[buy: lamp, rope.*#3 buy lamp: gold 9→5[^\n]*$/s,
  );
  expect(await call('play', { plan: [{ op: 'back', step: 0 }] })).toBe('On offer at #0: go stall');
  await call('play', { plan: [{ op: 'back', step: 3 }] });
  expect(await call('route', { out: 'lamp.route.json' })).toContain('routes: { file: "lamp.route.json" }');
  expect(await result('route', { out: 'lamp.route.json' })).toMatchObject({ isError: true });
  expect((await result('screenshot')).content[1]).toMatchObject({ type: 'image', data: 'iVBORw==' });
  expect(await call('search', { query: 'lamp' })).toContain('[1] A lamp costs 3 gold.');

  const reported = await call('report', { step: 3, title: 'a lamp costs 4', sentence: 1, ...LAMP_RULE });
  expect(reported).toMatch(/repro +go stall, buy lamp \(2 steps, seen again in 3 of 3/);
  const [, finding] = /Reported as (\S+):/.exec(reported) ?? [];
  const rope = {
    sentence: 'A rope costs 1 gold.',
    when: "action.item === 'rope' && !refused",
    expect: 'delta(s => s.gold) === -1',
  };
  expect(await call('rules', { propose: [rope], accept: ['held'] })).toContain('Accepted 1 rule.');
  expect(await call('hunt')).toMatch(new RegExp(`^(?!.*Suspicion).*Reported already, and seen again: ${finding}`, 's'));

  project.write(
    'stall.test.js',
    `import { gameBaseline, gameTask } from 'gametask/vitest';
import { stall } from './stall.game.js';
gameTask('buy a lamp', { game: stall, done: (s) => s.bag.includes('lamp'), routes: { file: 'lamp.route.json' } });
gameBaseline('how it plays', { game: stall, pictures: false, budget: { actions: 40 } });`,
  );
  const recorded = await project.vitest();
  expect(recorded.exitCode, recorded.all).toBe(0);

  project.write('stall.js', stallCode({ lamp: 2, rope: 5 }));
  expect(await call('verify', { finding })).toMatch(
    /STILL THERE: gold 10 -> 8.*FAILED.*A rope costs 1 gold.*ELSEWHERE: buy rope.*Not verified[^\n]*$/s,
  );
  project.write('stall.js', stallCode({ tax: 1 }));
  expect(await call('verify', { finding })).toMatch(
    /Repro +gone.*\n +SIDE EFFECT: debt unchanged, now \+1\n\nNot verified: the repro's action also changes/s,
  );
  const bare = JSON.parse(project.read(`.gametask/verified/${finding}.repro.json`));
  const unnamed = { ...bare, finding: { ...bare.finding, id: 'bare', paths: undefined }, outcome: undefined };
  project.write('bare.repro.json', JSON.stringify(unnamed));
  project.write('stall.js', stallCode());
  expect(await call('verify', { finding: 'bare.repro.json' })).toMatch(/names no field.*\n\nVerified/);
  // A second test that met the same cause.
  project.write('.gametask/reports/other/copy.repro.json', project.read(`.gametask/verified/${finding}.repro.json`));
  expect(await call('inspect', { path: 'gold' })).toContain('At #3, gold: 6');
  expect(await call('verify', { finding })).toMatch(
    /Repro +gone\nTests +1 game test passed\nBaseline +1 difference.*\nVerified/s,
  );

  expect(await call('triage')).not.toContain(finding);

  const left = await result('play', { plan: [{ op: 'force', action: { kind: 'leave' } }] });
  expect(left).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('exit code 3') }] });
  expect(await call('inspect', { path: 'bag' })).toContain('["rope","lamp"]');
  expect(errors).toEqual([]);
}, 400_000);

test('rules and hunts follow a kept route, and a finding that is taken back leaves the list', async () => {
  const { root, write, read } = stallProject();
  const vault = `import { defineGame } from 'gametask';
console.log('noise');
export const vault = defineGame({
  name: 'vault', docs: ['design.md'], actions: ['left', 'right'], budget: { actions: 80 }, explore: 0,
  connect() {
    let state, typed;
    return {
      reset: () => ((typed = ''), { state: (state = { gold: 0 }) }),
      act({ kind }) {
        process.stderr.write('noise');
        typed += kind[0];
        return { state: (state = { gold: state.gold + (typed === 'lrrlllrlrrrllrl' ? 9 : 0) }) };
      },
    };
  },
});`;
  write('stall.game.js', vault);
  write('design.md', 'The vault holds 5 gold. Gold is scarce.');
  const { call } = await connect(root);
  const ids = (text: string) => [...new Set(text.match(/(?:design|effect)-\w+/g))];

  expect(await call('doctor')).toMatch(/^(?!.*noise).*Ready for tasks/s);
  await call('play', { plan: [...'lrrlllrlrrrllrl'].map((key) => (key === 'l' ? 'left' : 'right')) });
  expect(await call('screenshot')).toBe('This game has no screenshots.');
  const proposed = await call('rules', {
    propose: [
      { sentence: 1, when: 'delta(s => s.gold) > 0', expect: 'after.gold === 5' },
      { sentence: 2, expect: 'after.gold < 2' },
    ],
  });
  const [prize = '', scarce = ''] = ids(proposed);
  // Without their plays, only a route leads there.
  const [proposals] = readdirSync(join(root, '.gametask/rules')).map((name) => `.gametask/rules/${name}`) as [string];
  write(proposals, JSON.stringify(JSON.parse(read(proposals), (key, value) => (key === 'plays' ? undefined : value))));
  expect(await call('hunt')).toContain(`still open in "triage": ${[prize, scarce].sort().join(', ')}`);
  await call('route', { out: 'routes/vault.route.json' });
  expect(await call('hunt')).toContain(`Suspicion ${prize}`);
  write(
    'vault.test.js',
    `import { gameHunt } from 'gametask/vitest';
import { vault } from './stall.game.js';
gameHunt('all', { game: vault });`,
  );
  await call('start', { file: 'vault.test.js', test: 'all' });
  expect(await call('rules')).toMatch(/^(?!.*noise).*suspected +The vault holds 5 gold/s);

  expect(await call('triage', { id: prize, decision: 'accept' })).toBe('to accept or dismiss, give a reason');
  expect(await call('triage', { id: scarce, decision: 'withdraw' })).toBe(`${scarce} is withdrawn.`);
  expect(ids(await call('triage'))).toEqual([prize]);
  const repro = JSON.parse(read(`.gametask/reports/investigation-vault/${prize}.repro.json`));
  await call('rules', { remove: [/Rule (\w+)/.exec(proposed)?.[1]] });
  expect(await call('triage')).toBe('No open findings.');

  // One test may confirm what another only suspects, by a longer way.
  const confirmed = {
    ...repro,
    finding: { ...repro.finding, status: 'confirmed' },
    moves: [...repro.moves, ...repro.moves],
  };
  write('.gametask/reports/one/design.repro.json', JSON.stringify(repro));
  write('.gametask/reports/other/design.repro.json', JSON.stringify(confirmed));
  expect(await call('triage', { id: prize, decision: 'withdraw' })).toBe(`${prize} is confirmed, and stays.`);
  expect(await call('triage')).toContain(`${prize}  confirmed`);
}, 400_000);
