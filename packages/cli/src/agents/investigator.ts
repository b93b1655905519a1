import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { isTaskError, parseStored, redactJson, revealJson, TaskError, writeStored } from '@gametask/core/base';
import type { Operation, Workbench, WorkbenchPosition } from '@gametask/core/engine';
import { loadWorkbench, resolveSettings, savePlayAsRoute } from '@gametask/core/engine';
import * as z from 'zod';
import { openSession } from '../definitions.ts';
import { findingText } from './finding-text.ts';
import { type Answer, type GameStart, startShape } from './requests.ts';

const journalSchema = z.object({
  version: z.literal(1),
  start: z.object(startShape),
  position: z.custom<WorkbenchPosition>((value) => Array.isArray((value as WorkbenchPosition | undefined)?.steps)),
});

/** The project's one investigation. Its journal lets the next process, with the code as it is then, go on from here. */
export class Investigator {
  private opened: { workbench: Workbench<unknown>; start: GameStart } | undefined;

  async start(start: GameStart): Promise<Answer> {
    await this.close();
    await this.open(start, { steps: [], at: 0, duplicates: [...(await knownDuplicates())] });
    return this.run([]);
  }

  async run(operations: Operation[]): Promise<Answer> {
    const { workbench, start } = await this.resume();
    const { text, images, findings } = await workbench.run(operations);
    const journal = { version: 1, start, position: workbench.position };
    writeStored(await journalFile(), JSON.stringify(redactJson(journal)), { fsync: false });
    return { text: [text, ...findings.map(findingText)].join('\n'), images };
  }

  async saveRoute(out: string, force = false): Promise<Answer> {
    if (!force && existsSync(out)) throw new TaskError('store', `${out} is already there; "force" overwrites it`);
    const { session } = (await this.resume()).workbench;
    const { current, settings } = session;
    const restore = session.amend({ seed: current.seed });
    const written = await savePlayAsRoute(session, current, resolve(out)).finally(restore);
    const setup = settings.setup === undefined ? '' : `, setup: ${JSON.stringify(settings.setup)}`;
    const task = `seed: ${current.seed}${setup}, routes: { file: ${JSON.stringify(written)} }`;
    return { text: `Kept the route in ${written}. A task follows it with:\n  ${task}` };
  }

  /** The game of the investigation, if there is one. */
  async started(): Promise<Omit<GameStart, 'sources'>> {
    const { sources: _, ...choice } = revealJson(parseStored(await journalFile(), journalSchema))?.start ?? {};
    return choice;
  }

  async close(): Promise<void> {
    await this.opened?.workbench.session.close();
    this.opened = undefined;
  }

  private async resume(): Promise<NonNullable<Investigator['opened']>> {
    if (this.opened) return this.opened;
    const journal = revealJson(parseStored(await journalFile(), journalSchema));
    return this.open(journal?.start ?? {}, journal?.position);
  }

  private async open(start: GameStart, position?: WorkbenchPosition): Promise<NonNullable<Investigator['opened']>> {
    const { file, sources = [], ...choice } = start;
    const session = await openSession(file, choice);
    try {
      this.opened = { workbench: await (await loadWorkbench()).Workbench.open(session, sources, position), start };
      return this.opened;
    } catch (error) {
      await session.close();
      throw error;
    }
  }
}

/** By suspicion, the finding whose bug it was judged to show again. */
export async function knownDuplicates(): Promise<Map<string, string>> {
  try {
    return new Map(parseStored(await journalFile(), journalSchema)?.position.duplicates);
  } catch (error) {
    // A damaged journal must not keep anyone from starting afresh.
    if (isTaskError(error, 'store')) return new Map();
    throw error;
  }
}

async function journalFile(): Promise<string> {
  return join((await resolveSettings(undefined, {}, {})).outputDir, 'investigation.json');
}
