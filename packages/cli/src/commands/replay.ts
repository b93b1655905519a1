import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import type { Host, Step } from '@gametask/core/base';
import { aligned, counted, oneLine, printable, redact, revealJson } from '@gametask/core/base';
import type { Session } from '@gametask/core/engine';
import {
  changesText,
  createSession,
  mayHaveLostOracle,
  type Repro,
  readDocs,
  readRepro,
  replayRepro,
  resolveSettings,
} from '@gametask/core/engine';
import { Command } from 'commander';
import { findGame } from '../find-game.ts';

interface Options {
  game?: string;
  headed?: boolean;
  step?: boolean;
}

export function replay(): Command {
  return new Command('replay')
    .description('play a repro file, with no model; exits with 1 if its finding happens again')
    .argument('<file>', 'a *.repro.json file')
    .option('--game <file>', "the file that exports the game's definition (default: the one that the repro names)")
    .option('--headed', 'show a browser game in a window, at its real speed')
    .option('--step', 'wait for Enter before each action')
    .action(run);
}

/** A session on the repro's game, with its test's settings and its own seed and setup. */
export async function openReplay(repro: Repro, file: string, options: Options = {}): Promise<Session<unknown>> {
  const root = projectOf(repro, file);
  const { game, settings } = await findGame(repro, root, options.game);
  const host: Host = { root, fixtures: { headed: options.headed === true }, knownToStart: repro.moves.length === 0 };
  const task = { ...settings, seed: repro.seed, setup: revealJson(repro.setup) };
  return createSession(game, await resolveSettings(game, task, host), host);
}

/** The finding if it showed again, and any confirmed bug that the replay met. */
export async function replayOutcome(...[session, repro, hooks]: Parameters<typeof replayRepro<unknown>>) {
  session.referee.docs = await readDocs(session);
  const again = await replayRepro(session, repro, hooks);
  const other = session.referee.standing().find(({ violation }) => violation.status === 'confirmed')?.violation;
  return { again, other };
}

async function run(file: string, options: Options): Promise<void> {
  const repro = readRepro(file);
  const session = await openReplay(repro, file, options);
  const { game } = session;
  const keyboard = options.step ? createInterface({ input: process.stdin }) : undefined;
  const presses = keyboard?.[Symbol.asyncIterator]();
  const say = (text: string): void => console.log(printable(redact(text)));
  const { finding } = repro;
  say(`Replaying ${counted(repro.moves.length, 'step')} of ${game.name}, seed ${repro.seed}: ${finding.title}\n`);
  if (keyboard) say('Press Enter for each action.\n');
  try {
    const { again, other } = await replayOutcome(session, repro, {
      onStep: (step) => say(stepLines(session, step)),
      beforeMove: async () => void (await presses?.next()),
    });
    const found = again ?? other;
    if (found) {
      say(`\n${again ? 'Reproduced' : 'A different bug happened'}: ${found.title} (${found.kind})\n`);
      for (const line of aligned([
        ['expected', found.expected],
        ['observed', found.observed],
      ]))
        say(`  ${line}`);
      if (found.stack) say(found.stack);
      process.exitCode = 1;
    } else if (repro.judged) {
      say('\nNot reproduced: the steps no longer show it.');
      if (mayHaveLostOracle(repro))
        say(
          `An earlier gametask wrote this repro, and its oracle may be gone, so look for yourself: ${finding.observed ?? finding.title}`,
        );
    } else
      say(
        `\nThe steps were played. This repro holds nothing to judge them by, so look for yourself: ${finding.observed ?? finding.title}`,
      );
    if (presses && options.headed) {
      say('\nPress Enter to close the window.');
      await presses.next();
    }
  } finally {
    keyboard?.close();
    await session.close();
  }
}

/** The repro's paths start from its project's folder, which is the current one or lies above the file. */
function projectOf({ test, game }: Repro, file: string): string {
  const path = test?.file ?? game.source;
  if (path === undefined || existsSync(path)) return process.cwd();
  for (let folder = dirname(resolve(file)); folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, path))) return folder;
  }
  return process.cwd();
}

function stepLines({ perception }: Session<unknown>, step: Step<unknown>): string {
  if (!step.before) return step.text ? `      ${oneLine(redact(step.text))}` : '';
  const changes = perception.meaningful(step);
  const outcome = step.fault?.kind ?? (step.rejected ? 'refused' : '');
  return [
    `  ${String(step.number).padEnd(4)}${oneLine(redact(perception.label(step.action, step.before)))}${outcome && ` (${outcome})`}`,
    ...[step.text, changes.length > 0 ? changesText(changes) : '']
      .filter(Boolean)
      .map((line) => `        ${oneLine(redact(line))}`),
  ].join('\n');
}
