import { DRAWS } from '../../contract/rendered.ts';
import { changedShare } from '../../perception/screens/metrics.ts';
import { cellShare, changedCells, widened } from '../../perception/screens/regions.ts';
import type { Picture, StoredPlay } from '../baseline.ts';
import type { Performer } from '../perform.ts';
import { cellsText, sameSize, type Take, takesOf } from './take.ts';

interface Vantage<State> {
  play: StoredPlay;
  take: Take<State>;
}

const MOST_PICTURES = 8;
const PLAYS_TO_VIEW = 5;
const VIEWS_A_PLAY = 5;
/** A screen of which more than this is never the same twice is no stable point. */
const MOST_UNSTEADY = 0.5;

/** Pictures of the start and of the screens that are least like each other, with what in them does not repeat. */
export async function recordPictures<State>(performer: Performer<State>, plays: StoredPlay[]): Promise<Picture[]> {
  const candidates: Vantage<State>[] = [];
  for (const play of variedPlays(plays)) {
    const last = play.steps.length - 1;
    const numbers = Array.from({ length: VIEWS_A_PLAY }, (_, index) => Math.ceil((last * (index + 1)) / VIEWS_A_PLAY));
    const takes = await takesOf(performer, play, candidates.length === 0 ? [0, ...numbers] : numbers);
    candidates.push(...[...takes.values()].map((take) => ({ play, take })));
  }
  const chosen = leastAlike(candidates);
  const pictures: Picture[] = [];
  for (const play of new Set(chosen.map((vantage) => vantage.play))) {
    const takes = chosen.filter((vantage) => vantage.play === play).map(({ take }) => take);
    const numbers = takes.map(({ step }) => step.number);
    const again = await takesOf(performer, play, numbers, { linger: true });
    const otherSeed = await takesOf(performer, play, numbers, { seedOffset: 1 });
    for (const { webp, picture, step } of takes) {
      const [twin, cousin] = [again.get(step.number), otherSeed.get(step.number)];
      if (!twin || !sameSize(picture, twin.picture)) continue;
      const unsteady = widened(changedCells(picture, twin.picture).keys(), picture);
      if (cellShare(unsteady, picture) > MOST_UNSTEADY) continue;
      const isComparable = cousin && sameSize(picture, cousin.picture);
      const isSteady = (text: string): boolean => !!twin.step.rendered?.numbers.some((other) => other.text === text);
      pictures.push({
        play,
        step: step.number,
        unsteady: cellsText(unsteady),
        byChance: isComparable ? cellsText(widened(changedCells(picture, cousin.picture).keys(), picture)) : undefined,
        rolls: step.rendered?.rolls === twin.step.rendered?.rolls ? step.rendered?.rolls : -1,
        draws: step.rendered?.counts[DRAWS] || undefined,
        shows: Object.fromEntries(
          step.rendered?.numbers.filter(({ text }) => isSteady(text)).map(({ place, text }) => [place, text]) ?? [],
        ),
        webp: webp.toString('base64'),
      });
    }
  }
  return pictures;
}

/** Each next play is the one with the most actions and effects that the others lack. */
function variedPlays(plays: StoredPlay[]): StoredPlay[] {
  const seen = new Set<string>();
  const newsIn = ({ steps }: StoredPlay): Set<string> =>
    new Set(steps.flatMap(({ label, facts }) => [label, ...facts.keys()]).filter((trait) => !seen.has(trait)));
  const chosen: StoredPlay[] = [];
  while (chosen.length < Math.min(PLAYS_TO_VIEW, plays.length)) {
    const best = plays
      .filter((play) => !chosen.includes(play))
      .reduce((a, b) => (newsIn(b).size > newsIn(a).size ? b : a));
    for (const trait of newsIn(best)) seen.add(trait);
    chosen.push(best);
  }
  return chosen;
}

/** The first, and then always the one that is furthest from all those that are kept. */
function leastAlike<State>(candidates: Vantage<State>[]): Vantage<State>[] {
  const chosen: Vantage<State>[] = [];
  const distances = new Map(candidates.map((candidate) => [candidate, Number.POSITIVE_INFINITY]));
  while (chosen.length < MOST_PICTURES && distances.size > 0) {
    const [next] = [...distances].reduce((a, b) => (b[1] > a[1] ? b : a));
    chosen.push(next);
    for (const [other, distance] of distances) {
      const [one, two] = [next.take.picture, other.take.picture];
      const apart = sameSize(one, two) ? changedShare(one, two) : 1;
      if (apart === 0) distances.delete(other);
      else distances.set(other, Math.min(distance, apart));
    }
  }
  return chosen;
}
