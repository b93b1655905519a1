import { readdirSync, readFileSync } from 'node:fs';
import { basename, dirname, extname, join, parse, resolve } from 'node:path';
import type { Blame, MilestoneResult } from '../../contract/run.ts';
import { TaskError } from '../../lib/errors.ts';
import { writeStored } from '../../lib/stored-file.ts';
import type { ModelClient } from '../../llm/client.ts';
import { loadScreen, type Screen } from '../../perception/screens/metrics.ts';
import { stagesOf } from '../essential.ts';
import type { Milestone, Milestones } from '../file.ts';
import { matchInOrder } from '../match.ts';
import { Equivalence } from './equivalence.ts';

const IMAGE = /^[^.].*\.(?:png|jpe?g|webp)$/i;
const MOST_SCREENS = 2000;

/** Learns from folders of screenshots, and copies the essential ones into a folder beside `file`. */
export async function learnFromScreens(
  folders: readonly string[],
  file: string,
  model: ModelClient | undefined,
): Promise<Milestones> {
  const kinds: Screen[] = [];
  const traces: number[][] = [];
  await withEquivalence(file, model, async (equivalence) => {
    for (const folder of folders) {
      const trace: number[] = [];
      for (const path of screensIn(folder)) {
        const screen = await loadScreen(path);
        let kind = 0;
        while (kind < kinds.length && !(await equivalence.same(kinds[kind] as Screen, screen))) kind++;
        if (kind === kinds.length) kinds.push(screen);
        trace.push(kind);
      }
      traces.push(trace);
    }
  });
  const milestones: Milestone[] = [];
  let endScreen: string | undefined;
  const firstSeen = (kind: number): number[] => traces.map((trace) => trace.indexOf(kind));
  const shared = [...new Set(traces[0])].filter((kind) => !firstSeen(kind).includes(-1));
  for (const stage of stagesOf(withoutDrifters(shared, firstSeen), firstSeen)) {
    for (const kind of stage) {
      const { path } = kinds[kind] as Screen;
      const screen = `${basename(imageFolder(file))}/${milestones.length + 1}${extname(path)}`;
      writeStored(join(dirname(file), screen), readFileSync(path));
      milestones.push({ name: parse(path).name, screen, anyOrder: kind !== stage[0] || undefined });
      if (traces.every((trace) => trace.at(-1) === kind)) endScreen = screen;
    }
  }
  return { traces: traces.length, milestones, endScreen };
}

/** A screen that comes before several others in one trace and after them in another, as a loading screen may, is chance. */
function withoutDrifters(kinds: number[], firstSeen: (kind: number) => number[]): number[] {
  const times = kinds.map(firstSeen);
  const crossings = times.map(
    (own) => times.filter((other) => new Set(own.map((at, trace) => at < (other[trace] as number))).size > 1).length,
  );
  const most = Math.max(...crossings);
  const drifter = crossings.indexOf(most);
  const standsOut = most > 1 && drifter === crossings.lastIndexOf(most);
  return standsOut ? withoutDrifters(kinds.toSpliced(drifter, 1), firstSeen) : kinds;
}

export async function checkScreens(
  { milestones, endScreen }: Milestones,
  folder: string,
  file: string,
  shownAs: string,
  model: ModelClient | undefined,
): Promise<MilestoneResult> {
  const load = (screen: string): Promise<Screen> => loadScreen(resolve(dirname(file), screen));
  const wanted = await Promise.all(milestones.map(({ screen }) => load(screen as string)));
  const hits: number[][] = wanted.map(() => []);
  let endMatches = true;
  await withEquivalence(file, model, async (equivalence) => {
    let screen: Screen | undefined;
    for (const [step, path] of screensIn(folder).entries()) {
      screen = await loadScreen(path);
      for (const [index, one] of wanted.entries()) if (await equivalence.same(one, screen)) hits[index]?.push(step);
    }
    if (endScreen && screen) endMatches = await equivalence.same(await load(endScreen), screen);
  });
  const result = matchInOrder(shownAs, milestones, hits, endMatches);
  if (result.passed) return result;
  const blame: Blame =
    endScreen && endMatches
      ? { on: 'game', evidence: `the last screen was reached without "${result.missing[0]}"` }
      : { on: 'unknown', evidence: 'screenshots alone do not show which actions were tried' };
  return { ...result, blame };
}

function imageFolder(file: string): string {
  return `${file.replace(/\.json$/, '')}.screens`;
}

/** In the order of their names, with `9.png` before `10.png`. */
function screensIn(folder: string): string[] {
  const names = readdirSync(folder).filter((name) => IMAGE.test(name));
  if (names.length === 0) throw new TaskError('settings', `${folder} holds no PNG, JPEG or WebP screenshots`);
  if (names.length > MOST_SCREENS)
    throw new TaskError('settings', `${folder} holds more than the limit of ${MOST_SCREENS} screenshots`);
  return names.sort(new Intl.Collator('en', { numeric: true }).compare).map((name) => join(folder, name));
}

async function withEquivalence(
  file: string,
  model: ModelClient | undefined,
  work: (equivalence: Equivalence) => Promise<void>,
): Promise<void> {
  const equivalence = new Equivalence(join(imageFolder(file), 'answers.json'), model);
  try {
    await work(equivalence);
  } finally {
    // Answers were paid for, even if a later call failed.
    await equivalence.store();
  }
}
