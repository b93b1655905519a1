// The process in which the MCP server's tools run. A game may print, crash or spin here without harm to the server.

import { isTaskError, messageOf, printable, redact } from '@gametask/core/base';
import { Investigator } from './investigator.ts';
import type { Answer } from './requests.ts';
import { TOOLS } from './tools.ts';

const investigator = new Investigator();

process.on('message', async ({ name, input }: { name: string; input: never }) => {
  const answer = await TOOLS[name]?.run(input, investigator).catch((error: unknown): Answer => {
    if (!isTaskError(error)) console.error(error);
    return { text: messageOf(error), exitCode: 2 };
  });
  process.send?.({ ...answer, text: printable(redact(answer?.text ?? '')) });
});

process.on('disconnect', () => {
  void investigator.close().finally(() => process.exit());
});
