import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { isRecord, messageOf, readText, TaskError, writeStored } from '@gametask/core/base';
import { create, ignoreOutput } from './scaffold.ts';
import { SKILL } from './skill.ts';

/** Without the flag, npx would fetch whatever has this name if the project lacked it. */
const SERVER = { command: 'npx', args: ['--no-install', 'gametask', 'mcp'] };

/** Each is written if the project has one of the paths in `signs`, or always if there are none. */
const SKILL_FILES = [
  { file: '.claude/skills/gametask/SKILL.md', signs: [] },
  { file: '.agents/skills/gametask/SKILL.md', signs: ['.agents', '.codex', 'AGENTS.md'] },
];
const SERVER_FILES = [
  { file: '.mcp.json', key: 'mcpServers', signs: [] },
  { file: '.cursor/mcp.json', key: 'mcpServers', signs: ['.cursor'] },
  { file: '.vscode/mcp.json', key: 'servers', signs: ['.vscode/mcp.json'] },
];

const isWanted = ({ signs }: { signs: string[] }): boolean =>
  signs.length === 0 || signs.some((path) => existsSync(path));

/** Adds the skill and the MCP entry. What the user has, or has changed, stays as it is. */
export function addAgentFiles(): void {
  try {
    for (const { file } of SKILL_FILES.filter(isWanted))
      console.log(`  ${create(file, SKILL) ? 'wrote' : 'kept '}  ${file}`);
    for (const { file, key } of SERVER_FILES.filter(isWanted)) console.log(`  ${addServer(file, key)}`);
    ignoreOutput();
  } catch (cause) {
    throw new TaskError('store', `cannot write here: ${messageOf(cause)}`, { cause });
  }
  console.log('\nNext, restart your coding agent and ask it to test the game with gametask.');
}

function addServer(file: string, key: string): string {
  if (create(file, `${JSON.stringify({ [key]: { gametask: SERVER } }, null, 2)}\n`)) return `wrote  ${file}`;
  const text = readText(file);
  const config = parsed(text.trim() || '{}');
  const servers = isRecord(config) ? (config[key] ?? {}) : undefined;
  if (!isRecord(config) || !isRecord(servers)) {
    process.exitCode = 2;
    return `kept   ${file}, which is not plain JSON. Add under "${key}": "gametask": ${JSON.stringify(SERVER)}`;
  }
  if ('gametask' in servers) return `kept   ${file}`;
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? 2;
  const fresh = `${JSON.stringify({ ...config, [key]: { ...servers, gametask: SERVER } }, null, indent)}\n`;
  const mark = readFileSync(file, 'utf8').startsWith('\ufeff') ? '\ufeff' : '';
  writeStored(realpathSync(file), mark + (text.includes('\r\n') ? fresh.replaceAll('\n', '\r\n') : fresh));
  return `added  gametask to ${file}`;
}

function parsed(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}
