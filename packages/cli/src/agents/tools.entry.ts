// The process in which the MCP server's tools run. A game may print, crash or spin here without harm to the server.

import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { isTaskError, messageOf, printable, redact } from '@gametask/core/base';
import { Investigator } from './investigator.ts';
import type { Answer } from './requests.ts';
import { TOOLS, type ToolContext } from './tools.ts';

const CLI = fileURLToPath(new URL('cli.js', import.meta.url));
const ending = new AbortController();

const context: ToolContext = {
  investigator: new Investigator(),
  command: (...args) =>
    new Promise((resolve) => {
      const options = { env: { ...process.env, FORCE_COLOR: '0' }, maxBuffer: 2 ** 28, signal: ending.signal };
      execFile(process.execPath, [CLI, ...args], options, (error, stdout, stderr) =>
        resolve({ text: `${stdout}${stderr}`.trim(), exitCode: error ? Number(error.code) || 2 : 0 }),
      );
    }),
};

process.on('message', async ({ name, input }: { name: string; input: never }) => {
  const answer = await TOOLS[name]?.run(input, context).catch((error: unknown): Answer => {
    if (!isTaskError(error)) console.error(error);
    return { text: messageOf(error), exitCode: 2 };
  });
  process.send?.({ ...answer, text: printable(redact(answer?.text ?? '')) });
});

process.on('disconnect', () => {
  ending.abort();
  void context.investigator.close().finally(() => process.exit());
});
