import { TaskError } from '../lib/errors.ts';
import { splitPath } from '../lib/paths.ts';
import { counted } from '../lib/text.ts';
import { isNamed } from '../perception/english/names.ts';
import { stagesOf } from './essential.ts';
import { type Event, eventsIn, steadyPaths } from './events.ts';
import { isAmount, type Milestone, type Milestones, type Requirements, requirementText, type Value } from './file.ts';
import { heldIn, type Moment, type Trace, valuesOf } from './trace.ts';

export const TRACES = { fewest: 2, most: 10 };

export function checkTraceCount(count: number): void {
  if (count >= TRACES.fewest && count <= TRACES.most) return;
  throw new TaskError(
    'settings',
    `milestones are learned from 2 to 10 passing traces, not from ${counted(count, 'trace')}`,
  );
}

/** One event, as it came about in each trace. */
type Shared = [Event, ...Event[]];

/** The events that all traces share, in the stages that they all keep to. */
export function learnFromTraces(traces: readonly Trace[], goal?: string): Milestones {
  const isSteady = steadyPaths();
  const shared = mostTelling(sharedEvents(traces.map((trace) => eventsIn(trace, isSteady, goal ?? ''))));
  const start: Record<string, Value> = {};
  const contexts = contextPaths(traces, isSteady);
  const milestones: Milestone[] = [];
  for (const stage of stagesOf(shared, (event) => event.map(({ at }) => at))) {
    stage.forEach((event, index) => {
      const { path, condition } = event[0];
      const when = { [path]: condition };
      const anyOrder = index > 0 || undefined;
      milestones.push({
        name: requirementText(path, condition),
        when,
        anyOrder,
        ...howReached(event, stage, traces, contexts, isSteady),
      });
    });
  }
  for (const path of milestones.flatMap(({ given = {} }) => Object.keys(given))) {
    const [first] = valuesOf(traces[0] as Trace, path);
    if (first !== undefined) start[path] = first;
  }
  const last = shared.findLast((event) => event.every(({ lasting }) => lasting))?.[0];
  return {
    goal,
    traces: traces.length,
    milestones,
    end: last && { [last.path]: last.condition },
    start: filled(start),
  };
}

function sharedEvents([first, ...others]: Map<string, Event>[]): Shared[] {
  return [...(first ?? [])].flatMap(([key, event]) => {
    const partners = others.flatMap((events) => events.get(key) ?? []);
    const shared: Shared = [event, ...partners];
    return partners.length === others.length && !isSideEffect(shared) ? [shared] : [];
  });
}

/** A level gained, say, by whatever happened to be done. */
function isSideEffect(event: Shared): boolean {
  const [{ condition }] = event;
  return (
    isAmount(condition) && condition.atLeast > 1 && new Set(event.map(({ label }) => label.split(' ')[0])).size > 1
  );
}

/** Of the events that always come together, one says enough; a second that lasts may show a different failure. */
function mostTelling(shared: Shared[]): Shared[] {
  const together = new Map<string, Shared[]>();
  for (const event of shared) {
    const key = event.map(({ at }) => at).join();
    together.set(key, [...(together.get(key) ?? []), event]);
  }
  const telling = (event: Shared): number => Math.min(...event.map((one) => one.telling));
  const root = (event: Shared): string | undefined => splitPath(event[0].path)[0];
  return [...together.values()]
    .flatMap((events) => {
      const [best, ...rest] = events.sort((one, other) => telling(other) - telling(one)) as [Shared, ...Shared[]];
      const isStatus = ({ lasting, condition }: Event): boolean =>
        lasting && condition !== best[0].condition && typeof condition === 'string';
      const second = rest.find(
        (event) => root(event) !== root(best) && event.every(isStatus) && !isPlace(event[0].path),
      );
      // What one milestone hands over and a later one takes is essential, though it shows in neither.
      const handed = rest.find((event) => event[0].isItem && together.has(event.map(({ lostAt }) => lostAt).join()));
      return [...new Set([handed, second, best])].filter((event) => event !== undefined);
    })
    .sort((one, other) => one[0].at - other[0].at);
}

function isPlace(path: string): boolean {
  return splitPath(path).some((key) => isNamed('place', key));
}

/** The paths that say where the player is or whom they face: those named so, and those that actions set by name. */
function contextPaths(traces: readonly Trace[], isSteady: (path: string) => boolean): string[] {
  const paths = new Set<string>();
  for (const { label, shifts } of traces.flatMap(({ moments }) => moments.slice(1))) {
    const [best] = [...shifts]
      .filter(([path, { after, inPassing }]) => {
        if (typeof after !== 'string' || inPassing || path.includes('[')) return false;
        return (label.endsWith(` ${after}`) || isNamed('place', splitPath(path).at(-1) ?? '')) && isSteady(path);
      })
      .map(([path]) => path);
    if (best) paths.add(best);
  }
  return [...paths];
}

function howReached(
  event: Shared,
  stage: Shared[],
  traces: readonly Trace[],
  contexts: string[],
  isSteady: (path: string) => boolean,
): Pick<Milestone, 'by' | 'given' | 'tries'> {
  const moments = event.map(({ at }, index) => traces[index]?.moments[at] as Moment);
  const by = [...new Set(moments.map(({ label }) => label))].filter(Boolean);
  const given: Requirements = {};
  // Milestones that may come in any order still have an order among some of them.
  const before = (one: Shared, other: Shared): boolean => one.every(({ at }, index) => at < (other[index] as Event).at);
  const earlier = stage.filter((other) => before(other, event) && other.every(({ lasting }) => lasting));
  for (const other of earlier) {
    if (!earlier.some((later) => before(other, later))) given[other[0].path] = other[0].condition;
  }
  for (const path of contexts) {
    const [value, ...others] = event.map(({ at }, index) => valuesOf(traces[index] as Trace, path)[at - 1]);
    if (typeof value === 'string' && others.every((other) => other === value)) given[path] = value;
  }
  for (const path of moments[0]?.shifts.keys() ?? []) {
    const spent = moments.map(({ shifts }) => {
      const { before, after = 0 } = shifts.get(path) ?? {};
      return typeof before === 'number' && typeof after === 'number' ? before - after : 0;
    });
    const [amount = 0] = spent;
    const isCost = amount > 0 && spent.every((other) => other === amount) && path !== event[0].path;
    if (isCost && isSteady(path) && !isScenery(path, moments) && !isUpkeep(path, traces[0] as Trace))
      given[path] = { atLeast: amount };
  }
  const tries = event.map(({ at }, index) => {
    const trace = traces[index] as Trace;
    const held = heldIn(trace, given);
    return trace.moments.filter(({ label }, now) => now <= at && by.includes(label) && held[now - 1]).length;
  });
  const most = Math.max(...tries);
  return { by: by.length > 0 ? by : undefined, given: filled(given), tries: most > 1 ? most : undefined };
}

/** Air or food, which most steps use up. */
function isUpkeep(path: string, { moments }: Trace): boolean {
  return moments.length > 4 && moments.filter(({ shifts }) => shifts.has(path)).length > moments.length * 0.7;
}

/** What vanishes as the player moves on was not spent. */
function isScenery(path: string, moments: Moment[]): boolean {
  return (
    isPlace(path) ||
    /position/.test(path) ||
    moments.some(({ shifts }) => [...shifts.values()].some(({ inPassing }) => inPassing))
  );
}

function filled<T extends object>(record: T): T | undefined {
  return Object.keys(record).length > 0 ? record : undefined;
}
