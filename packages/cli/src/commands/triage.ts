import { relative } from 'node:path';
import { messageOf, oneLine, shellWord, TaskError, writeStored } from '@gametask/core/base';
import {
  REPRO_SUFFIX,
  type Repro,
  type Ruling,
  readRepro,
  readRulings,
  resolveSettings,
  rulingsText,
  triagePath,
} from '@gametask/core/engine';
import { Command } from 'commander';

interface Options {
  reason: string;
  fail?: boolean;
  game?: string;
}

interface Case {
  game: string;
  id: string;
  repro: Repro;
  file: string;
}

export function triage(): Command {
  const command = new Command('triage').description('list the findings of the latest runs, and accept or dismiss them');
  const ruling = (name: string, description: string): Command =>
    command
      .command(name)
      .description(description)
      .argument('<id>', "the finding's id")
      .option('--game <name>', 'which game, if several have a finding with this id');
  command.command('list', { isDefault: true }).description('list open findings and rulings').action(list);
  ruling('accept', 'a real bug that is known: it fails no test, and a run says when it is gone')
    .requiredOption('-r, --reason <text>', 'why, or its ticket')
    .option('--fail', 'make it fail its test until it is fixed, even if it was only suspected')
    .action((id: string, options: Options) => rule(id, 'accepted', options));
  ruling('dismiss', 'not a bug: it is not reported again')
    .requiredOption('-r, --reason <text>', 'why the game is right')
    .action((id: string, options: Options) => rule(id, 'dismissed', options));
  ruling('reopen', 'take a ruling back').action((id: string, options: Options) => rule(id, undefined, options));
  return command;
}

export async function loadCases(): Promise<{ file: string; rulings: Ruling[]; cases: Case[] }> {
  const settings = await resolveSettings(undefined, {}, {});
  const { glob } = await import('tinyglobby');
  const files = await glob(`reports/*/*${REPRO_SUFFIX}`, { cwd: settings.outputDir, absolute: true });
  const cases = files.flatMap((file): Case[] => {
    try {
      const repro = readRepro(file);
      return [{ game: repro.game.name, id: repro.finding.id, repro, file }];
    } catch (error) {
      console.error(`Left out: ${oneLine(messageOf(error), 400)}`);
      return [];
    }
  });
  // Several tests may meet one cause. The shortest repro stands for it.
  cases.sort((a, b) => a.repro.moves.length - b.repro.moves.length || (a.file < b.file ? -1 : 1));
  const file = triagePath(settings);
  return {
    file,
    rulings: readRulings(file),
    cases: cases.filter((one) => cases.find((other) => same(one, other)) === one),
  };
}

function same(one: Pick<Case, 'game' | 'id'>, other: Pick<Case, 'game' | 'id'>): boolean {
  return one.game === other.game && one.id === other.id;
}

async function list(): Promise<void> {
  const { rulings, cases } = await loadCases();
  const open = cases.filter((one) => !rulings.some((ruling) => same(one, ruling)));
  const entry = (id: string, status: string, game: string, title: string, detail: string): void =>
    console.log(`${oneLine(id)}  ${status}  ${oneLine(game)}: ${oneLine(title)}\n    ${oneLine(detail, 400)}`);
  for (const status of ['confirmed', 'suspected']) {
    for (const { id, game, repro, file } of open.filter(({ repro }) => repro.finding.status === status)) {
      entry(id, status, game, repro.finding.title, `npx gametask replay ${shellWord(relative('.', file))}`);
    }
  }
  for (const { id, decision, fail, game, title, reason } of rulings)
    entry(id, fail ? 'accepted, failing' : decision, game, title, reason);
  console.log(
    open.length > 0
      ? '\nRule on one with: npx gametask triage accept|dismiss <id> --reason "..."'
      : 'No open findings.',
  );
}

async function rule(
  id: string,
  decision: Ruling['decision'] | undefined,
  { reason, fail, game }: Options,
): Promise<void> {
  if (decision && reason.trim() === '') throw new TaskError('settings', '--reason must not be empty');
  const { file, rulings, cases } = await loadCases();
  const wanted = (one: { id: string; game: string }): boolean => one.id === id && (game ?? one.game) === one.game;
  const candidates = [
    ...(decision ? cases : [])
      .filter(wanted)
      .map((one) => ({ ...one, title: one.repro.finding.title, trigger: one.repro.finding.trigger })),
    ...rulings.filter(wanted),
  ];
  const [found] = candidates;
  if (!found)
    throw new TaskError(
      'settings',
      `there is no ${decision ? 'finding' : 'ruling'} "${id}"; "gametask triage" lists them`,
    );
  if (candidates.some((other) => other.game !== found.game)) {
    throw new TaskError('settings', `several games have a finding "${id}"; name one with --game`);
  }
  const kept = rulings.filter((ruling) => !same(ruling, found));
  const repro = decision === 'accepted' ? found.repro : undefined;
  if (decision)
    kept.push({ game: found.game, id, title: found.title, trigger: found.trigger, decision, reason, fail, repro });
  try {
    writeStored(file, rulingsText(kept));
  } catch (cause) {
    throw new TaskError('store', `${file} could not be written: ${messageOf(cause)}`, { cause });
  }
  console.log(`${id} is ${decision ?? 'open again'}. Commit ${relative('.', file)}.`);
}
