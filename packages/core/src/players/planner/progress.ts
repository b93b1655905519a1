import type { Step } from '../../contract/step.ts';
import { parentOf, splitPath } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { ID_KEYS, STAGE_KEY } from '../../perception/english/keys.ts';
import { names } from '../../perception/english/names.ts';
import type { Perception } from '../../perception/perception.ts';
import type { Goal } from '../../session/goal.ts';
import type { Read } from '../../session/goal-hints.ts';
import type { Resource, Resources } from './resources.ts';

const FEW_COUNTERS = 3;
const USUAL_QUOTA = 40;

/** A number that rises as the goal nears: the user's own, or one made from what `done` reads and the counters beside it. */
export class Progress<State> {
  private readonly goal: Goal<State> | undefined;
  private readonly perception: Perception<State>;
  /** For a counter with no limit beside it: the goal's own number, if it has one. */
  private readonly quota: number;
  private readonly origins = new Map<string, number>();
  /** The objects that hold what `done` reads, such as one quest. */
  private readonly owners = new Set<string>();

  constructor(goal: Goal<State> | undefined, perception: Perception<State>) {
    this.goal = goal;
    this.perception = perception;
    this.quota = Math.max(0, ...(goal?.text.match(/\d+/g) ?? []).map(Number)) || USUAL_QUOTA;
  }

  /** `placeKeys` is where play has shown the player's place to be, and whatever holds that is the player. */
  score(step: Step<State>, resources: Resources<State>, placeKeys: Change['keys'] = []): number {
    const { goal } = this;
    if (!goal) return 0;
    const stated = goal.progressAt(step);
    if (stated !== undefined) return stated;
    const reads = goal.hints.read(step);
    // `a && b` reads b only once a holds. A search through a list counts once, however long it is.
    let score = new Set(reads.map(({ path, field }) => (field.includes('[]') ? field : path))).size;
    score += goal.hints.itemsPassed(step);
    for (const read of reads) {
      this.perception.noise.keep(read.field);
      score += this.nearness(read);
      const owner = parentOf(read.path);
      if (ID_KEYS.some((key) => read.path.endsWith(`.${key}`))) continue;
      const small =
        splitPath(owner).length > 1 || (owner !== '' && resources.numbersUnder(owner).length <= FEW_COUNTERS);
      const isPlayer = names('self', owner) || splitPath(owner)[0] === this.perception.body(step).owner;
      if (small && !isPlayer && !names('inventory', owner)) this.owners.add(owner);
    }
    this.owners.delete(placeKeys.slice(0, -1).join('.'));
    for (const owner of this.owners) {
      const numbers = resources.numbersUnder(owner);
      // Past its quota, a counter brings the goal no nearer.
      const quotas = numbers.filter(({ leaf, amount }) => amount > 0 && names('limit', leaf));
      for (const resource of numbers) {
        const quota = quotas.find(({ path }) => parentOf(path) === parentOf(resource.path))?.amount ?? this.quota;
        if (STAGE_KEY.test(resource.leaf)) score += 2 * resource.amount;
        else if (!names('vital', resource.leaf) && !names('limit', resource.leaf))
          score += 0.3 * Math.log2(1 + Math.min(quota, Math.abs(resource.amount)));
      }
    }
    return score;
  }

  /** Whether it is a number that the score may follow, so that what moved it is worth repeating. */
  tallies({ numeric, path }: Resource): boolean {
    return (
      numeric &&
      (this.goal?.progress !== undefined ||
        this.origins.has(path) ||
        [...this.owners].some((owner) => path.startsWith(`${owner}.`)))
    );
  }

  private nearness({ path, value }: Read): number {
    if (typeof value !== 'number' || !Number.isFinite(value)) return 0;
    const origin = this.origins.get(path) ?? value;
    this.origins.set(path, origin);
    const leaf = splitPath(path).at(-1) ?? '';
    const bound = this.goal?.hints.bound(leaf);
    if (!bound)
      return names('vital', leaf) || /^(?:[xyz]|\d+|length)$/.test(leaf)
        ? 0
        : Math.sign(value - origin) * Math.log2(1 + Math.abs(value - origin)) * 0.3;
    const gap = (at: number): number => {
      if (bound.operator.startsWith('>')) return Math.max(0, bound.value + Number(bound.operator === '>') - at);
      return bound.operator.startsWith('<')
        ? Math.max(0, at - bound.value + Number(bound.operator === '<'))
        : Math.abs(at - bound.value);
    };
    // Never negative, so the score does not drop when `done` first reads this path.
    return Math.max(0, 2 - gap(value) / Math.max(1, gap(origin)));
  }
}
