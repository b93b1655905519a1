import { actionText, type Step } from '../contract/step.ts';
import { Trail } from '../contract/trail.ts';
import { hashText } from '../lib/hash.ts';
import type { Session } from '../session/session.ts';
import type { PlayMove, Start } from './baseline.ts';
import { playMoveOf } from './perform.ts';
import { TRAIT_WEIGHTS, traitsOf } from './traits.ts';

/** A line of play that exploring has seen. */
export interface Branch {
  start: Start;
  parent?: Branch;
  move?: PlayMove;
  length: number;
  children: Map<string, Branch>;
  /** Indexes into the tree's `weights`. */
  traits: number[];
  /** It lies on a chosen play. */
  chosen?: boolean;
}

/** A reset costs about as much as this many actions, to play and to read. */
const COST_OF_A_PLAY = 4;

/** Every line of play seen, and the choice of the few that show the most. */
export class PlayTree {
  private readonly roots = new Map<string, Branch>();
  private readonly trail = new Trail<Branch>();
  private readonly indexes = new Map<number, number>();
  /** What each trait is worth, until a chosen play shows it. */
  private readonly weights: number[] = [];
  private readonly ends = new Set<Branch>();
  /** By action, the shortest line on which the game accepted it, which makes for short repros. */
  private readonly earliest = new Map<string, Branch>();

  private readonly costOfAPlay: number;

  constructor(costOfAReset: number) {
    this.costOfAPlay = COST_OF_A_PLAY + costOfAReset;
  }

  add<State>(session: Session<State>, step: Step<State>): void {
    const parent = this.trail.at(step.before);
    if (step.fault || (step.before && !parent)) return;
    const { setup } = session.settings;
    const siblings = parent?.children ?? this.roots;
    const name = parent ? actionText(step.action) : JSON.stringify([step.seed, setup]);
    let branch = siblings.get(name);
    if (!branch) {
      branch = {
        start: parent?.start ?? { setup, seed: step.seed },
        parent,
        move: parent && playMoveOf(session, step),
        length: step.number,
        children: new Map(),
        traits: traitsOf(session, step).map(([trait, weight]) => this.indexOf(trait, weight)),
      };
      siblings.set(name, branch);
      if (!step.rejected && !step.unoffered) this.noteIfEarliest(session.perception.effects(step).label, branch);
    }
    this.trail.set(step, branch);
  }

  /** Chooses the line of play that led to a step, whatever it shows. */
  keep(step: Step<unknown>): void {
    const branch = this.trail.at(step) ?? this.trail.at(step.before);
    if (branch) this.choose(branch);
  }

  /** The actions of the chosen plays. */
  get actions(): number {
    return [...this.ends].reduce((sum, { length }) => sum + length, 0);
  }

  /**
   * Greedy set cover: adds the play that shows the most for each action, until all traits of at least the weight
   * `least` are shown or the plays hold `actions` in all.
   */
  cover(actions: number, least: number): void {
    for (let left = actions - this.actions; left > 0; left = actions - this.actions) {
      const best = this.best(left, least);
      if (!best) return;
      this.choose(best);
    }
  }

  plays(): (Start & { moves: PlayMove[] })[] {
    return [...this.ends].map((end) => ({
      ...end.start,
      moves: lineTo(end).flatMap(({ move }) => move ?? []),
    }));
  }

  private noteIfEarliest(label: string, branch: Branch): void {
    const known = this.earliest.get(label);
    if (known && known.length <= branch.length) return;
    const trait = this.indexOf(`earliest ${label}`, TRAIT_WEIGHTS.effect);
    known?.traits.splice(known.traits.indexOf(trait), 1);
    branch.traits.push(trait);
    this.earliest.set(label, branch);
  }

  private best(left: number, least: number): Branch | undefined {
    const { weights } = this;
    const held = new Uint16Array(weights.length);
    let best: { branch: Branch; rate: number } | undefined;
    // `paid` is the length of a chosen play that ends on the way, and would only grow longer.
    const visit = (branch: Branch, before: number, paid: number): void => {
      let gain = before;
      for (const trait of branch.traits) {
        const weight = weights[trait] as number;
        if ((held[trait] as number)++ === 0 && weight >= least) gain += weight;
      }
      const cost = branch.length - paid;
      const rate = gain / (cost + (paid > 0 ? 1 : this.costOfAPlay));
      if (gain > before && cost <= left && rate > (best?.rate ?? 0)) best = { branch, rate };
      const paidHere = this.ends.has(branch) ? branch.length : paid;
      for (const child of branch.children.values()) visit(child, gain, paidHere);
      for (const trait of branch.traits) (held[trait] as number)--;
    };
    for (const root of this.roots.values()) visit(root, 0, 0);
    return best?.branch;
  }

  private choose(end: Branch): void {
    if (end.chosen) return;
    for (const branch of lineTo(end)) {
      branch.chosen = true;
      this.ends.delete(branch);
      for (const trait of branch.traits) this.weights[trait] = 0;
    }
    this.ends.add(end);
  }

  private indexOf(trait: string, weight: number): number {
    const hash = hashText(trait);
    if (!this.indexes.has(hash)) this.indexes.set(hash, this.weights.push(weight) - 1);
    return this.indexes.get(hash) as number;
  }
}

function lineTo(end: Branch): Branch[] {
  const line: Branch[] = [];
  for (let branch: Branch | undefined = end; branch; branch = branch.parent) line.push(branch);
  return line.reverse();
}
