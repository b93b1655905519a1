import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { TraceStep } from '../contract/trace.ts';
import { literal } from '../lib/literal.ts';
import { redactJson } from '../lib/secrets.ts';
import { pathFrom, readText } from '../lib/text-file.ts';
import type { Session } from '../session/session.ts';
import type { Repro } from './repro-file.ts';

/** A scripted test that fails for as long as the bug is there. It is written to stand beside the task's own spec. */
export function scriptedSpec<State>(
  { game, host, settings }: Session<State>,
  repro: Repro,
  steps: readonly TraceStep[],
): string {
  const { seed, setup, finding, moves } = redactJson(repro);
  const name = exportedName(game.source) ?? 'game';
  const from = game.source && pathFrom(host.test ? dirname(host.test.file) : settings.root, game.source);
  const inSpec = !from || game.source === host.test?.file;
  const ownRules = Object.entries(settings.always ?? {}).filter(
    ([rule, test]) => finding.expected === rule && game.always?.[rule] !== test,
  );
  const options = [
    `seed: ${seed}`,
    ...(setup === undefined ? [] : [`setup: ${literal(setup)}`]),
    ...ownRules.map(([rule, test]) => `always: { ${literal(rule)}: ${String(test)} }`),
  ];
  const lines: { code: string; times: number }[] = [];
  for (const [index, { action, forced }] of moves.entries()) {
    // Were the way there to close, as when a button is renamed, the test would pass and check nothing.
    const leadsThere = index < moves.length - 1 && !forced && steps[index]?.rejected !== true;
    const act = `await player.act(${literal(action)})`;
    const code = leadsThere ? `expect((${act}).rejected).toBe(false);` : `${act};`;
    const last = lines.at(-1);
    if (last?.code === code) last.times++;
    else lines.push({ code, times: 1 });
  }
  const runner = host.fixtures?.page ? 'playwright' : 'vitest';
  return [
    `import { expect, test } from 'gametask/${runner}';`,
    ...(inSpec ? [] : [`import { ${name} } from ${literal(from.startsWith('../') ? from : `./${from}`)};`]),
    '',
    `test(${literal(`no longer: ${finding.title}`)}, async ({ agent }) => {`,
    `  const player = await agent.start(${name}, { ${options.join(', ')} });`,
    ...lines.map(({ code, times }) => `  ${times > 1 ? `for (let i = 0; i < ${times}; i++) ` : ''}${code}`),
    `  expect(player).${finding.status === 'suspected' ? `toHaveNoFindings(${literal(finding.kind)})` : 'toHaveNoBugs()'};`,
    '});',
    '',
  ].join('\n');
}

function exportedName(source: string | undefined): string | undefined {
  if (!source || !existsSync(source)) return undefined;
  return /const ([\w$]+)[^=\n]*= *define[A-Z]\w*[<(]/.exec(readText(source))?.[1];
}
