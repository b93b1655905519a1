// Which planted bug a finding is about, judged by replaying its repro in other builds. No model and no words decide.
import { join } from 'node:path';
import type { Finding } from 'gametask';
import { replayRepro } from '../../packages/core/src/findings/replay.ts';
import { readRepro } from '../../packages/core/src/findings/repro-file.ts';
import { createSession } from '../../packages/core/src/run/create-session.ts';
import { resolveSettings } from '../../packages/core/src/run/settings/resolve.ts';
import { inScratch } from '../scratch.ts';
import { firstDifference } from '../yardstick/answers.ts';
import type { YardstickGame } from '../yardstick/load.ts';

export interface Attribution {
  /** Several if its last step takes them all. None for a false report: the healthy build shows it, or no one bug accounts for it. */
  bugs: string[];
  /** Whether its repro shows it in a build with that bug alone. */
  showsAlone: boolean;
}

export async function attribute(game: YardstickGame, finding: Finding, root: string): Promise<Attribution> {
  const repro = readRepro(join(root, finding.reproFile as string));
  const shows = (bugs: string[]): Promise<boolean> =>
    inScratch(async (empty) => {
      const definition = { name: '1', connect: () => game.create(new Set(bugs)), docs: [game.design] };
      const host = { root: empty };
      const session = createSession(definition, await resolveSettings(definition, { seed: repro.seed }, host), host);
      return (await replayRepro(session, repro).finally(() => session.close())) !== undefined;
    });
  if (await shows([])) return { bugs: [], showsAlone: false };
  const all = game.bugs.map(({ name }) => name);
  const line = { seed: repro.seed, actions: finding.repro };
  const causes: { bug: string; at: number; showsAlone: boolean }[] = [];
  for (const bug of all) {
    const others = all.filter((other) => other !== bug);
    const at = firstDifference(game.create(new Set(all)), game.create(new Set(others)), line);
    if (at !== undefined && !(await shows(others))) causes.push({ bug, at, showsAlone: await shows([bug]) });
  }
  // A bug early in the repro may only have opened the way to the one at its end.
  const [cause] = causes.sort((a, b) => Number(b.showsAlone) - Number(a.showsAlone) || b.at - a.at);
  const equals = causes.filter(({ at, showsAlone }) => at === cause?.at && showsAlone === cause.showsAlone);
  return { bugs: equals.map(({ bug }) => bug), showsAlone: cause?.showsAlone ?? false };
}

/** Each report counts for one bug. */
export function bugsFoundBy(reports: Attribution[]): Set<string> {
  const found = new Set<string>();
  for (const { bugs } of reports.toSorted((a, b) => a.bugs.length - b.bugs.length)) {
    const bug = bugs.find((own) => !found.has(own));
    if (bug) found.add(bug);
  }
  return found;
}
