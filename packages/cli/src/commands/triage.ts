import { relative } from 'node:path';
import { messageOf, oneLine, shellWord, TaskError, writeStored } from '@gametask/core/base';
import {
  type Repro,
  type Ruling,
  readRulings,
  resolveSettings,
  rulingsText,
  savedRepros,
  triagePath,
} from '@gametask/core/engine';
import { Command } from 'commander';

interface Options {
  reason?: string;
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
  const decide = (decision?: Ruling['decision']) => async (id: string, options: Options) =>
    console.log(await ruleOn(id, decision, options));
  const ruling = (name: string, description: string): Command =>
    command
      .command(name)
      .description(description)
      .argument('<id>', "the finding's id")
      .option('--game <name>', 'which game, if several have a finding with this id');
  command
    .command('list', { isDefault: true })
    .description('list open findings and rulings')
    .action(async () => console.log(await listFindings()));
  ruling('accept', 'a real bug that is known: it fails no test, and a run says when it is gone')
    .requiredOption('-r, --reason <text>', 'why, or its ticket')
    .option('--fail', 'make it fail its test until it is fixed, even if it was only suspected')
    .action(decide('accepted'));
  ruling('dismiss', 'not a bug: it is not reported again')
    .requiredOption('-r, --reason <text>', 'why the game is right')
    .action(decide('dismissed'));
  ruling('reopen', 'take a ruling back').action(decide());
  return command;
}

export async function loadCases(): Promise<{ file: string; rulings: Ruling[]; cases: Case[]; damaged: string[] }> {
  const settings = await resolveSettings(undefined, {}, {});
  const damaged: string[] = [];
  const cases = savedRepros(settings.outputDir, (problem) => damaged.push(problem)).map(
    (saved): Case => ({ ...saved, game: saved.repro.game.name, id: saved.repro.finding.id }),
  );
  // Several tests may meet one cause. The shortest repro stands for it, of those that confirm it if any does.
  const doubt = ({ repro }: Case): number => Number(repro.finding.status !== 'confirmed');
  cases.sort(
    (a, b) => doubt(a) - doubt(b) || a.repro.moves.length - b.repro.moves.length || (a.file < b.file ? -1 : 1),
  );
  const file = triagePath(settings);
  return {
    file,
    damaged,
    rulings: readRulings(file),
    cases: cases.filter((one) => cases.find((other) => same(one, other)) === one),
  };
}

function same(one: Pick<Case, 'game' | 'id'>, other: Pick<Case, 'game' | 'id'>): boolean {
  return one.game === other.game && one.id === other.id;
}

/** The findings that have no ruling, the confirmed ones first. */
export function openCases({ cases, rulings }: { cases: Case[]; rulings: Ruling[] }): Case[] {
  return cases.filter((one) => !rulings.some((ruling) => same(one, ruling)));
}

export async function listFindings(): Promise<string> {
  const all = await loadCases();
  const open = openCases(all);
  const entry = (id: string, status: string, game: string, title: string, detail: string): string =>
    `${oneLine(id)}  ${status}  ${oneLine(game)}: ${oneLine(title)}\n    ${oneLine(detail, 400)}`;
  return [
    ...all.damaged.map((problem) => `Left out: ${oneLine(problem, 400)}`),
    ...open.map(({ id, game, repro: { finding }, file }) =>
      entry(id, finding.status, game, finding.title, `npx gametask replay ${shellWord(relative('.', file))}`),
    ),
    ...all.rulings.map(({ id, decision, fail, game, title, reason }) =>
      entry(id, fail ? 'accepted, failing' : decision, game, title, reason),
    ),
    open.length > 0
      ? '\nRule on one with: npx gametask triage accept|dismiss <id> --reason "..."'
      : 'No open findings.',
  ].join('\n');
}

export async function ruleOn(
  id: string,
  decision: Ruling['decision'] | undefined,
  { reason = '', fail, game }: Options,
): Promise<string> {
  if (decision && reason.trim() === '') throw new TaskError('settings', 'to accept or dismiss, give a reason');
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
  return `${id} is ${decision ?? 'open again'}. Commit ${relative('.', file)}.`;
}
