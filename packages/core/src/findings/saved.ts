import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Finding } from '../contract/finding.ts';
import { idOf } from '../contract/oracle.ts';
import { RESET } from '../contract/step.ts';
import { isTaskError, messageOf, TaskError } from '../lib/errors.ts';
import { redactJson, revealJson } from '../lib/secrets.ts';
import { writeStored } from '../lib/stored-file.ts';
import { slug } from '../lib/text.ts';
import { parseAction } from '../perception/effects.ts';
import type { Session } from '../session/session.ts';
import { describeFinding } from './describe.ts';
import { replayRepro } from './replay.ts';
import { mayHaveLostOracle, REPRO_SUFFIX, type Repro, readRepro, reproText } from './repro-file.ts';
import type { Triage } from './triage.ts';

const UNPLAYABLE = Symbol('unplayable');

/**
 * Tries the repros of this test's accepted bugs and of its earlier runs, and leaves the game freshly reset.
 * They are played in a session of their own, so that nothing is learned from them that would change this run's play.
 */
export async function replaySavedRepros<State>(session: Session<State>, triage: Triage): Promise<void> {
  const committed = triage.rulings.flatMap(({ repro }) => (repro && belongsTo(session, repro) ? [repro] : []));
  // An outcome that nobody has called a bug may come back for ever in a game that was mended elsewhere.
  const local = localRepros(session).filter(({ finding, outcome }) => !outcome && !triage.rulingOn(finding.id));
  // A hang costs the whole deadline, and this run will meet it again if it is still there.
  const repros = [...committed, ...local.filter(({ finding }) => !session.goal || finding.kind !== 'hang')];
  if (!session.canReset || !repros.some(({ judged }) => judged)) return;
  await session.close();
  for (const repro of repros.filter(({ judged }) => judged)) {
    const finding = await replayAside(session, repro);
    if (finding === UNPLAYABLE) continue;
    if (committed.includes(repro) && !mayHaveLostOracle(repro)) triage.tried.add(repro.finding.id);
    if (!committed.includes(repro) && !finding && !mayHaveLostOracle(repro))
      session.notes.add(`The repro of an earlier finding no longer shows it: ${repro.finding.title}`);
    if (finding) triage.replayed.set(finding.id, { finding, repro, committed: committed.includes(repro) });
  }
  await session.reset();
}

/**
 * Names this test's accepted bugs that were not seen, and that nothing may be watching for any more. One that is to
 * fail the test is an error, since the build would else turn green with the bug still there.
 */
export function checkUnwatchedBugs<State>(session: Session<State>, triage: Triage): void {
  const failing: string[] = [];
  for (const { id, title, fail, repro } of triage.rulings) {
    if (!repro || !mayHaveLostOracle(repro) || !belongsTo(session, repro)) continue;
    if (triage.replayed.has(id) || session.referee.standing().some((seen) => seen.id === id)) continue;
    const advice =
      `The accepted bug ${id} was not seen, but may still be there: an earlier gametask found it, and its oracle ` +
      `may be gone. Check it by hand, state it as an "always" rule, and run: gametask triage reopen ${id} (${title})`;
    if (fail && !hasKeptItsId(repro)) failing.push(advice);
    else session.notes.add(advice);
  }
  if (failing.length > 0) throw new TaskError('store', failing.join('\n'));
}

/** Whether an oracle of today would give this id to the repro's last move. */
function hasKeptItsId({ finding, moves }: Repro): boolean {
  const { verb } = parseAction(moves.at(-1)?.action ?? RESET);
  const causes: Record<string, string> = { 'double-reward': verb, refusal: verb, slow: verb, undo: 'reload' };
  return finding.kind in causes && idOf({ ...finding, cause: causes[finding.kind] }) === finding.id;
}

async function replayAside<State>(
  session: Session<State>,
  repro: Repro,
): Promise<Finding | undefined | typeof UNPLAYABLE> {
  const { usage, actionsBy } = session;
  const aside = session.aside({ seed: repro.seed, setup: revealJson(repro.setup) });
  try {
    const violation = await replayRepro(aside, repro);
    const { id, kind } = repro.finding;
    if (aside.referee.sightings.get(id)?.onRequest && !session.referee.isAskedFor(kind, id)) return UNPLAYABLE;
    if (!violation) return undefined;
    const seed = repro.seed === session.settings.seed ? undefined : repro.seed;
    const proof = { attempts: 1, recurred: 1 };
    return { ...describeFinding(aside, violation, aside.current), id, seed, proof };
  } catch (error) {
    if (!isTaskError(error) || error.kind === 'aborted') throw error;
    session.notes.add(`The repro of "${repro.finding.title}" could not be played: ${error.message}`);
    return UNPLAYABLE;
  } finally {
    await aside.close();
    usage.actions += aside.usage.actions;
    actionsBy.proof = (actionsBy.proof ?? 0) + aside.usage.actions;
  }
}

function belongsTo<State>({ host, goal }: Session<State>, repro: Repro): boolean {
  return repro.goal === goal?.text && (!repro.test || repro.test.titles.at(-1) === host.test?.titles.at(-1));
}

function reproFilesIn(folder: string): string[] {
  try {
    const names = existsSync(folder) ? readdirSync(folder) : [];
    return names
      .filter((name) => name.endsWith(REPRO_SUFFIX))
      .sort()
      .map((name) => join(folder, name));
  } catch {
    // Saving reports the folder's trouble, if there is anything to save.
    return [];
  }
}

function localRepros<State>(session: Session<State>): Repro[] {
  return reproFilesIn(session.reportFolder).flatMap((file) => {
    try {
      return [readRepro(file)];
    } catch (error) {
      session.notes.add(`A saved repro was left out: ${messageOf(error)}`);
      return [];
    }
  });
}

/** Replaces this test's repro files, and resolves with their paths. A failure is a note: the findings stand. */
export async function saveRepros<State>(session: Session<State>, repros: readonly Repro[]): Promise<string[]> {
  const folder = session.reportFolder;
  const files = repros.map(({ finding: { id, kind } }, index) => {
    const first = repros.findIndex(({ finding }) => finding.kind === kind) === index;
    return join(folder, slug(first ? kind : id) + REPRO_SUFFIX);
  });
  try {
    for (const file of reproFilesIn(folder)) if (!files.includes(file)) rmSync(file, { force: true });
    if (repros.length === 0) return [];
    for (const [index, repro] of repros.entries()) {
      writeStored(files[index] as string, reproText(redactJson(repro)), { fsync: false });
    }
    return files;
  } catch (error) {
    session.notes.add(`The repro files could not be written: ${messageOf(error)}`);
    return [];
  }
}
