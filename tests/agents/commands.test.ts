import { describe, expect, test } from 'vitest';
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

describe("a report's rule, in the next commands,", () => {
  const BUY_AGAIN = ['investigate', 'play', '{"op":"back","step":1}', 'buy lamp'];

  async function reported() {
    const { gametask } = stallProject({ lamp: 4 });
    await gametask('investigate', 'play', 'go stall', 'buy lamp');
    const body = 'const paid = before.gold - after.gold; return paid === 3; // by the docs';
    const claim = ['--when', "action.item === 'lamp' && !refused", '--expect', body];
    const { stdout } = await gametask('investigate', 'report', '--step', '2', '--title', 'too dear', ...claim);
    return { gametask, id: /Reported as (\S+):/.exec(stdout)?.[1], file: /\S+\.repro\.json/.exec(stdout)?.[0] ?? '' };
  }

  test('is no finding until it is accepted, and is then told once', async () => {
    const { gametask, id } = await reported();
    const { stdout } = await gametask(...BUY_AGAIN);
    expect(stdout).toContain(`known ${id}`);
    expect(stdout).not.toMatch(/FINDING|Suspicion/);
    await gametask('rules', 'accept', '--all');
    expect((await gametask(...BUY_AGAIN)).stdout).toContain('the game breaks "Never again: too dear"');
    expect((await gametask(...BUY_AGAIN)).stdout).not.toContain('the game breaks');
  });

  test('is withdrawn with the report, whose repro replays until then', async () => {
    const { gametask, id, file } = await reported();
    expect(await gametask('replay', file)).toMatchObject({ exitCode: 1, stderr: '' });
    await gametask('investigate', 'play', `{"op":"amend","id":"${id}","withdraw":true}`);
    expect((await gametask('rules', 'accept', '--all')).stdout).toBe('There is nothing new to accept.');
  });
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
