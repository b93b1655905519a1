import type { Step } from '../../contract/step.ts';
import { Trail } from '../../contract/trail.ts';
import { isRecord, type JsonRecord, valueAt } from '../../lib/paths.ts';
import type { Change } from '../../lib/snapshot.ts';
import { completes } from '../../oracles/inferred/count.ts';
import { counterAt, countersIn } from '../../oracles/inferred/reading/counters.ts';
import { Deeds, mentions, parseAction } from '../../oracles/inferred/reading/deed.ts';
import { anyOf, isAchieved, isErrand, saysAchieved } from '../../perception/english/lexicon.ts';
import type { Session } from '../../session/session.ts';

const isChore = anyOf('drop sell buy equip unequip craft deposit withdraw gather attack abandon eat drink rest wait');
const handsIn = anyOf('turn-in hand-in claim deliver report complete submit');
const givesUp = anyOf('abandon cancel reset');
const MOST_COUNTERS = 40;
const MOST_OPTIONS = 400;
const watchers = new WeakMap<object, unknown>();

interface Full<State> {
  /** The earliest step that filled it. */
  step: Step<State>;
  path: string;
  text: string;
  /** Its record has a flag or a status that is still to be set. */
  awaited: boolean;
  /** Something came of it, in some game. */
  settled: boolean;
  /** What has been on offer since, and whether it was tried. */
  options: Map<string, boolean>;
}

/**
 * A counter is full, everything on offer has been tried since, and still nothing has come of it. An agent that never
 * filled the counter, or left something untried, proves nothing.
 */
export class MissingTrigger<State> {
  private readonly session: Session<State>;
  /** By the path of the record that holds it. */
  private readonly counters = new Map<string, Full<State>>();
  private readonly fullOnLine = new Trail<readonly string[]>();

  private constructor(session: Session<State>) {
    this.session = session;
    session.onStep((step) => this.learn(step));
  }

  /** It listens from the first call on. */
  static of<State>(session: Session<State>): MissingTrigger<State> {
    if (!watchers.has(session)) watchers.set(session, new MissingTrigger(session));
    return watchers.get(session) as MissingTrigger<State>;
  }

  /** `wanted` are the paths that an unfinished task was waiting on. */
  conclude(wanted: readonly string[] = []): void {
    for (const [owner, { step, path, text, awaited, settled, options }] of this.counters) {
      if (settled || options.size === 0 || options.size >= MOST_OPTIONS || [...options.values()].includes(false))
        continue;
      if (!awaited && !wanted.some((other) => other.startsWith(owner))) continue;
      this.session.referee.report(
        {
          kind: 'stuck',
          status: 'suspected',
          title: `${path} reached ${text}, and nothing came of it`,
          cause: `trigger ${path}`,
          expected: 'some action to complete it',
          observed: `all ${options.size} actions that could have were tried afterwards`,
          paths: [path],
        },
        step,
        {
          like: (other) =>
            other.changes.some((change) => change.path === path && filledBy(other, change) !== undefined),
        },
      );
    }
  }

  private learn(step: Step<State>): void {
    let owners = this.fullOnLine.at(step.before) ?? [];
    if (step.fault || step.acceptedUnoffered) return;
    for (const change of step.changes) {
      const record = filledBy(step, change);
      const owner = change.path.slice(0, -String(change.keys.at(-1)).length);
      if (!record || owners.includes(owner) || (!this.counters.has(owner) && this.counters.size >= MOST_COUNTERS))
        continue;
      const { value, required } = counterAt(record, change.keys.at(-1)) ?? {};
      const known = this.counters.get(owner);
      const [text, awaited] = [`${value} of ${required}`, isErrand(owner) && isAwaited(record)];
      if (!known)
        this.counters.set(owner, { step, path: change.path, text, awaited, settled: false, options: new Map() });
      else if (step.number < known.step.number) known.step = step;
      owners = [...owners, owner];
    }
    const open = owners.filter((owner) => this.follow(owner, step));
    if (open.length > 0) this.fullOnLine.set(step, open);
  }

  /** Says whether the counter is still full and waiting. */
  private follow(owner: string, step: Step<State>): boolean {
    const full = this.counters.get(owner) as Full<State>;
    if (full.settled) return false;
    const { session } = this;
    const deed = Deeds.of(session).at(step);
    const own = step.changes.filter(({ path }) => path.startsWith(owner) || `${path}.` === owner);
    const fell = own.some(({ path, before, after }) => path === full.path && (after as number) < (before as number));
    const movedOn = own.some((change) => completes(change) || (owner !== '' && typeof change.after !== 'number'));
    if (givesUp(deed.verb) || (fell && !movedOn && isChore(deed.verb))) return false;
    full.settled = fell || movedOn || (step.over && !session.perception.vitals(step).some(({ value }) => value <= 0));
    // Where a thing is handed in may matter as much as the handing.
    const keyOf = ({ verb, label, words }: ReturnType<typeof parseAction>, at: Step<State>): string | undefined =>
      handsIn(verb) || mentions(words, owner)
        ? `${session.perception.place(at)} ${label}`
        : isChore(verb)
          ? undefined
          : label;
    const tried = step.before && this.fullOnLine.at(step.before)?.includes(owner) && keyOf(deed, step.before);
    if (tried) full.options.set(tried, true);
    const same =
      tried !== false && tried !== undefined && !deed.moved && step.actions && step.actions === step.before?.actions;
    for (const action of same || full.options.size >= MOST_OPTIONS ? [] : session.offered(step)) {
      const named = parseAction(action, session.perception.meaning(action, step));
      const key = givesUp(named.verb) ? undefined : keyOf(named, step);
      if (key !== undefined && !full.options.has(key)) full.options.set(key, false);
    }
    return true;
  }
}

/** The record whose last open counter this change has filled. */
function filledBy(step: Step<unknown>, { keys, before, after }: Change): JsonRecord | undefined {
  if (typeof after !== 'number' || !(after > (before as number))) return undefined;
  const record = valueAt(step.state, keys.slice(0, -1));
  const counters = isRecord(record) ? countersIn(record) : [];
  const fills = counters.some(({ key, required }) => key === keys.at(-1) && (before as number) < required);
  return fills && counters.every(({ value, required }) => value >= required) ? (record as JsonRecord) : undefined;
}

function isAwaited(record: JsonRecord): boolean {
  const { status = record.state } = record;
  if (Object.values(record).some((value) => Array.isArray(value) && value.some(isRecord))) return false;
  if (typeof status === 'string') return !saysAchieved(status);
  return Object.keys(record).some((key) => record[key] === false && isAchieved(key));
}
