import { expect, test } from 'vitest';
import { stallProject } from './stall.ts';

test('an investigation goes on from one command to the next', async () => {
  const { gametask } = stallProject({ lamp: 4 });
  await gametask('investigate', 'play', 'go stall', 'buy lamp', '{"op":"back","step":1}', 'buy rope');
  const claim = ['--step', '2', '--title', 'too dear', '--expect', 'delta(s => s.gold) === -3'];
  const { stdout } = await gametask('investigate', 'report', ...claim);
  const [, id = ''] = /Suspicion (\S+): the model suspects: too dear\n.*\n.*gold 10 -> 6/.exec(stdout) ?? [];
  const last = await gametask('investigate', 'play', `{"op":"amend","id":"${id}","withdraw":true}`, '{"op":"inspect"}');
  expect(last.stdout).toContain(`${id} is withdrawn.\nAt #3: {room:"stall",gold:9,bag:["rope"],debt:0}`);
  expect(await gametask('verify', id)).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('no finding') });
});

test("a report's rule is not flagged as a finding by the next command", async () => {
  const { gametask } = stallProject({ lamp: 4 });
  await gametask('investigate', 'play', 'go stall', 'buy lamp');
  const claim = ['--when', "action.item === 'lamp' && !refused", '--expect', 'delta(s => s.gold) === -3'];
  const reported = await gametask('investigate', 'report', '--step', '2', '--title', 'too dear', ...claim);
  const [, id] = /Reported as (\S+):/.exec(reported.stdout) ?? [];
  const { stdout } = await gametask('investigate', 'play', '{"op":"back","step":1}', 'buy lamp');
  expect(stdout).toContain(`known ${id}`);
  expect(stdout).not.toMatch(/FINDING|Suspicion/);
});

test("init --agents keeps the user's entries and edits", async () => {
  const { gametask, write, read, has } = stallProject();
  write('.mcp.json', '\ufeff{\r\n\t"mcpServers": { "mine": { "command": "mine" } },\r\n\t"other": 1\r\n}');
  write('.cursor/mcp.json', '{ // a comment\n}');
  const first = await gametask('init', '--agents');
  expect([first.exitCode, read('.cursor/mcp.json')]).toEqual([2, '{ // a comment\n}']);
  expect(first.stdout).toContain('.cursor/mcp.json, which is not plain JSON');
  expect(read('.mcp.json')).toMatch(/^\ufeff\{\r\n\t"mcpServers"/);
  expect(JSON.parse(read('.mcp.json').slice(1))).toEqual({
    mcpServers: { mine: { command: 'mine' }, gametask: { command: 'npx', args: ['--no-install', 'gametask', 'mcp'] } },
    other: 1,
  });
  expect([read('.claude/skills/gametask/SKILL.md').split('\n')[1], has('tests')]).toEqual(['name: gametask', false]);

  const edits = {
    '.claude/skills/gametask/SKILL.md': 'Mine.',
    '.mcp.json': '{"mcpServers":{"gametask":{}}}',
    '.cursor/mcp.json': '',
  };
  for (const [file, text] of Object.entries(edits)) write(file, text);
  expect((await gametask('init', '--agents')).exitCode).toBe(0);
  expect(Object.keys(edits).map(read)).toEqual(['Mine.', edits['.mcp.json'], expect.stringContaining('"gametask"')]);
});
