import { DRAWS } from '../../contract/rendered.ts';
import type { Difference } from '../../contract/run.ts';
import { actionsTo } from '../../contract/step.ts';
import { messageOf, TaskError } from '../../lib/errors.ts';
import { redact } from '../../lib/secrets.ts';
import { counted, grouped } from '../../lib/text.ts';
import { decodePixels, type Pixels } from '../../perception/screens/metrics.ts';
import {
  boxAround,
  busyShare,
  changedCells,
  isFlat,
  type Region,
  regionsOf,
  widened,
} from '../../perception/screens/regions.ts';
import type { Session } from '../../session/session.ts';
import { traceOf } from '../../session/trace.ts';
import type { Picture } from '../baseline.ts';
import { differingKeys, isPath, numeralsIn } from '../facts.ts';
import type { Performer } from '../perform.ts';
import { beforeAndAfter } from './exhibit.ts';
import { cellsIn, sameSize, type Take, takesOf } from './take.ts';

/** How a screen differs from its picture. Those of one `sort` are told once. */
interface ScreenChange extends Pick<Difference, 'title' | 'was' | 'now'> {
  sort: string;
  regions: Region[];
}

const MORE_DRAWS = { factor: 4, calls: 200 };
/** Of the screen, for a flat area to be called blank. */
const BLANK_SHARE = 0.04;

/** Takes each picture again, where the game has got there as it did. What differs must do so twice. */
export async function pictureDifferences<State>(
  performer: Performer<State>,
  pictures: Picture[],
): Promise<Difference[]> {
  const found: { picture: Picture; before: Pixels; take: Take<State>; change: ScreenChange }[] = [];
  for (const play of new Set(pictures.map((picture) => picture.play))) {
    const own = pictures.filter((picture) => picture.play === play);
    const numbers = own.map(({ step }) => step);
    const session = await performer.sessionFor(play.setup);
    const takes = await takesOf(performer, play, numbers);
    let retakes: typeof takes | undefined;
    for (const picture of own) {
      const take = takes.get(picture.step);
      // Where the state, the text or the offers differ, the screen will too, and that is told already or fails nothing.
      if (!take || !departures(picture, take).every(({ key, isNew }) => isNew && isPath(key))) continue;
      const before = await decodePixels(Buffer.from(picture.webp, 'base64')).catch((cause: unknown) => {
        throw new TaskError('store', `a picture in the baseline cannot be read: ${messageOf(cause)}`, { cause });
      });
      if (!sameSize(before, take.picture)) {
        session.notes.add("The screen has another size than the baseline's pictures, so they were not compared.");
        continue;
      }
      judgeDraws(session, picture, take);
      if (!screenChange(picture, before, take, take)) continue;
      retakes ??= await takesOf(performer, play, numbers, { linger: true });
      const retake = retakes.get(picture.step);
      const change = retake && sameSize(before, retake.picture) && screenChange(picture, before, take, retake);
      if (change) found.push({ picture, before, take, change });
    }
  }
  found.sort((a, b) => a.picture.step - b.picture.step);
  const changes = found.map(({ change }) => change);
  const differences: Difference[] = [];
  for (const { picture, before, take, change } of found) {
    const alike = found.filter((other) => causeOf(other.change, changes) === change.sort);
    if (alike.find((other) => other.change.sort === change.sort)?.picture !== picture) continue;
    const { sort, regions, title, ...words } = change;
    const { setup, seed, steps } = picture.play;
    const session = await performer.sessionFor(setup);
    const id = `picture-${sort}`;
    differences.push({
      id,
      kind: 'picture',
      title: `${steps[picture.step]?.label}: ${title}`,
      ...words,
      plays: new Set(alike.map((other) => other.picture.play)).size,
      setup,
      seed,
      repro: actionsTo(take.step),
      steps: traceOf(session, take.step),
      pictures: await beforeAndAfter(session, id, before, take.picture, regions),
    });
  }
  return differences;
}

/** A thing that has come or gone only looks different where the backdrop is busy, and is known there by its size. */
function causeOf({ sort, regions: [region] }: ScreenChange, all: ScreenChange[]): string {
  if (sort !== 'changed' || !region) return sort;
  const isAsLarge = (other: Region): boolean =>
    [other.width / region.width, other.height / region.height].every((ratio) => ratio >= 0.5 && ratio <= 2);
  return all.find((other) => other.sort !== sort && other.regions.some(isAsLarge))?.sort ?? sort;
}

/** The keys of all that the steps up to a picture did otherwise, each with whether it was recorded at all. */
function departures<State>({ play, step }: Picture, { outcomes }: Take<State>): { key: string; isNew: boolean }[] {
  return play.steps
    .slice(0, step + 1)
    .flatMap(({ facts }, index) =>
      differingKeys(facts, outcomes[index]?.facts ?? new Map()).map((key) => ({ key, isNew: !facts.has(key) })),
    );
}

function screenChange<State>(
  picture: Picture,
  before: Pixels,
  take: Take<State>,
  retake: Take<State>,
): ScreenChange | undefined {
  const diceMoved = [take, retake].some(({ step }) => step.rendered?.rolls !== picture.rolls);
  if (diceMoved && picture.byChance === undefined) return undefined;
  const cells = changedCells(before, take.picture);
  const unsteady = widened(changedCells(take.picture, retake.picture).keys(), before);
  const byChance = diceMoved ? cellsIn(picture.byChance ?? '') : [];
  for (const cell of [...cellsIn(picture.unsteady), ...unsteady, ...byChance]) cells.delete(cell);
  // Other dice scatter things anywhere, and a new part of the state may be drawn. Then only what has gone counts.
  const expectsNew = byChance.length > 0 || departures(picture, take).length > 0;
  const regions = regionsOf(cells, before).filter((region) => !expectsNew || hasGone(before, take.picture, region));
  if (regions.length > 0) return { ...describeRegions(before, take.picture, regions), regions };
  const shownAt = ({ step }: Take<State>, place: string): string | undefined =>
    step.rendered?.numbers.find((numbers) => numbers.place === place)?.text;
  for (const [place, was] of diceMoved ? [] : Object.entries(picture.shows)) {
    const now = shownAt(take, place);
    if (
      now === undefined ||
      now !== shownAt(retake, place) ||
      String(numeralsIn(redact(now))) === String(numeralsIn(was))
    )
      continue;
    return {
      sort: 'number',
      title: `the screen shows "${now}", not "${was}"`,
      was: `"${was}"`,
      now: `"${now}"`,
      regions,
    };
  }
  return undefined;
}

const hasGone = (before: Pixels, after: Pixels, region: Region): boolean =>
  busyShare(after, region) < busyShare(before, region) / 2;

function describeRegions(before: Pixels, after: Pixels, regions: Region[]): Omit<ScreenChange, 'regions'> {
  const [largest] = regions as [Region];
  const all = boxAround(regions, before);
  const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;
  const at = ({ left, top, width, height }: Region): string =>
    `${percent(left + width / 2, before.width)} across and ${percent(top + height / 2, before.height)} down`;
  const share = (all.width * all.height) / (before.width * before.height);
  if (share >= BLANK_SHARE && isFlat(after, all) && !isFlat(before, all))
    return {
      sort: 'blank',
      title: 'the screen is blank where it was not',
      was: `a picture around ${at(all)}`,
      now: 'one colour',
    };
  const more = regions.length > 1 ? `, and changes in ${counted(regions.length - 1, 'more place')}` : '';
  const [thing, nothing] = [`something at ${at(largest)}`, 'nothing there'];
  if (hasGone(before, after, largest))
    return { sort: 'gone', title: 'something has vanished from the screen', was: thing, now: nothing + more };
  if (hasGone(after, before, largest))
    return { sort: 'new', title: 'something new is on the screen', was: nothing, now: thing + more };
  return { sort: 'changed', title: 'the screen looks different', was: thing, now: `something else there${more}` };
}

/** More work is no difference in how the game plays, so it is only suspected. */
function judgeDraws<State>({ referee }: Session<State>, { draws }: Picture, { step }: Take<State>): void {
  const now = step.rendered?.counts[DRAWS] ?? 0;
  if (!draws || now < draws * MORE_DRAWS.factor || now < draws + MORE_DRAWS.calls) return;
  const violation = {
    kind: 'slow',
    status: 'suspected' as const,
    title: 'frames do far more work than they did',
    expected: `about ${grouped(draws)} ${DRAWS}, from the baseline`,
    observed: grouped(now),
  };
  referee.report(violation, step);
}
