import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { expect, onTestFinished, test } from 'vitest';
import { userEnv } from '../support/project.ts';
import { CLI, stallCode, stallProject } from './stall.ts';

const LAMP_RULE = { when: "action.item === 'lamp' && !refused", expect: 'delta(s => s.gold) === -3' };

test('a client takes a noisy game from a route to a report, a rule and a verified patch', async () => {
  const project = stallProject({ lamp: 4 });
  const client = new Client({ name: 'test', version: '1' });
  const errors: Error[] = [];
  client.onerror = (error) => errors.push(error);
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp'], cwd: project.root, env: userEnv() }),
  );
  onTestFinished(() => client.close());
  const result = (name: string, input = {}) =>
    client.callTool({ name, arguments: input }, undefined, { timeout: 200_000 });
  const call = async (name: string, input = {}): Promise<string> => (await result(name, input)).content[0].text;

  const { tools } = await client.listTools();
  expect(tools).toHaveLength(12);
  expect(JSON.stringify(tools.find(({ name }) => name === 'start'))).toContain("passed to the game's reset");

  expect(await call('start')).toMatch(/State at #0: \{room:"road".*Offered elsewhere: .*buy item=lamp\/rope/s);
  expect(await call('play', { plan: ['go stall', 'buy rope', 'buy lamp'] })).toContain('#3 buy lamp: gold 9→5');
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
  expect(await call('hunt')).toMatch(/Suspicion design-\w+: the game breaks "A lamp costs 3 gold."/);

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
    /STILL THERE: gold 10 -> 8.*FAILED.*A rope costs 1 gold.*ELSEWHERE: buy rope.*Not verified/s,
  );
  project.write('stall.js', stallCode());
  expect(await call('inspect', { path: 'gold' })).toContain('At #3, gold: 6');
  expect(await call('verify', { finding })).toMatch(
    /Repro +gone\nTests +1 game test passed\nBaseline +1 difference.*\nVerified/s,
  );

  const left = await result('play', { plan: [{ op: 'force', action: { kind: 'leave' } }] });
  expect(left).toMatchObject({ isError: true, content: [{ text: expect.stringContaining('exit code 3') }] });
  expect(await call('inspect', { path: 'bag' })).toContain('["rope","lamp"]');
  expect(errors).toEqual([]);
}, 400_000);
