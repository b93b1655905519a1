import { join } from 'node:path';
import type { Coverage } from '../contract/run.ts';
import type { Step } from '../contract/step.ts';
import { messageOf } from '../lib/errors.ts';
import { hashText } from '../lib/hash.ts';
import { redact } from '../lib/secrets.ts';
import { MANY_CHANGES } from '../lib/snapshot.ts';
import { type Edge, edgeKey, MemoryStore, nothingRemembered, type Remembered } from './memory-store.ts';
import type { Session } from './session.ts';

// Steps are filed in batches, by when more of the noise is known.
const BATCH = 200;
const CROWDED_BATCH = 8;
const LISTED_PLACES = 100;

/** What a session has seen, and what earlier runs of its game saw. */
export class Memory<State> {
  private readonly session: Session<State>;
  private readonly files: MemoryStore;
  private readonly own = nothingRemembered();
  private readonly transitions = new Set<number>();
  private readonly places = new Set<string>();
  private readonly kinds = new Map<string, number>();
  private unfiled: Step<State>[] = [];
  private loaded: Remembered | undefined;

  constructor(session: Session<State>) {
    this.session = session;
    const { name } = session.game;
    const folder = `${name.replace(/[^\p{L}\d]+/gu, '-').slice(0, 40)}-${hashText(name).toString(36).slice(0, 4)}`;
    this.files = new MemoryStore(join(session.settings.outputDir, 'memory', folder));
    session.onStep((step) => {
      if (step.by === 'proof') return;
      // A crowd's state is soon compressed, and then slow to read.
      if (this.unfiled.push(step) >= (step.changes.length < MANY_CHANGES ? BATCH : CROWDED_BATCH)) this.file();
    });
  }

  /**
   * Whether earlier runs may steer this one. By default they steer hunts and the recording of a route, and nothing
   * else, since one commit must give one verdict.
   */
  get steers(): boolean {
    const { settings, host, goal } = this.session;
    return settings.agent.storedMemory ?? (!goal || (host.test !== undefined && host.update !== 'none'));
  }

  get earlier(): Remembered {
    this.loaded ??= this.session.settings.agent.storedMemory === false ? nothingRemembered() : this.files.read();
    return this.loaded;
  }

  /** Open hypotheses and the like, in words. What is added here is kept for later runs. */
  get notes(): Set<string> {
    for (const note of this.steers ? this.earlier.notes : []) this.own.notes.add(note);
    return this.own.notes;
  }

  /** This run's state-action graph. */
  graph(): Edge[] {
    this.file();
    return [...this.own.edges.values()];
  }

  /** What earlier runs leave to this one, for a prompt: places seen, dead ends, and branches never tried. */
  briefing(): string[] {
    const edges = this.steers ? [...this.earlier.edges.values()] : [];
    const listed = (title: string, items: string[]): string[] =>
      items.length > 0 ? [`${title}: ${[...new Set(items)].slice(0, 10).join('; ')}`] : [];
    const named = (test: (edge: Edge) => boolean): string[] =>
      edges.filter(test).map(({ from, action }) => (from ? `${action} (at ${from})` : action));
    return [
      ...listed('Places seen', edges.map(({ from }) => from).filter(Boolean)),
      ...listed(
        'Never did anything',
        named(({ tries, effects }) => tries > 1 && effects === 0),
      ),
      ...listed(
        'Ended the game',
        named(({ tries, endings }) => endings > 0 && endings === tries),
      ),
      ...listed(
        'Never tried',
        named(({ tries }) => tries === 0),
      ),
      ...this.notes,
    ];
  }

  /** A branch that was on offer, whether or not it was then taken. */
  offered(from: string, action: string): Edge {
    const key = edgeKey(from, action);
    const edge = this.own.edges.get(key) ?? { from, action, to: '', tries: 0, effects: 0, endings: 0, bugs: 0 };
    this.own.edges.set(key, edge);
    return edge;
  }

  coverage(): Coverage {
    this.file();
    const { states } = this.own;
    return {
      states: states.size,
      transitions: this.transitions.size,
      newStates: this.explored ? [...states].filter((state) => !this.earlier.states.has(state)).length : 0,
      places: [...this.places].slice(0, LISTED_PLACES),
      actionKinds: Object.fromEntries(this.kinds),
    };
  }

  /** Memory only saves effort, so a store that cannot be used is a note and not an error. */
  async store(): Promise<void> {
    if (!this.explored || this.session.settings.agent.storedMemory === false) return;
    const edges = this.graph().map((edge): [string, Edge] => {
      const key = edgeKey(edge.from, edge.action);
      const { tries = 0, effects = 0, endings = 0, bugs = 0 } = this.earlier.edges.get(key) ?? {};
      const sums = { tries: tries + edge.tries, effects: effects + edge.effects, endings: endings + edge.endings };
      return [
        key,
        {
          ...edge,
          ...sums,
          from: redact(edge.from),
          action: redact(edge.action),
          to: redact(edge.to),
          bugs: bugs + edge.bugs,
        },
      ];
    });
    try {
      this.files.write({
        ...this.own,
        notes: new Set([...this.own.notes].map((note) => redact(note))),
        edges: new Map(edges),
      });
    } catch (error) {
      this.files.problems.push(`it could not be saved: ${messageOf(error)}`);
    }
    for (const problem of this.files.problems) this.session.notes.add(`memory: ${problem}`);
  }

  /** Following a route or a script teaches nothing new, and so touches no file. */
  private get explored(): boolean {
    const { planner, model, probe } = this.session.actionsBy;
    return Boolean(planner || model || (probe && !this.session.goal));
  }

  private file(): void {
    const { perception } = this.session;
    for (const step of this.unfiled) {
      const place = perception.place(step);
      if (place !== undefined) this.places.add(place);
      this.own.states.add(perception.key(step));
      for (const { kind } of step.actions ?? []) this.kinds.set(kind, this.kinds.get(kind) ?? 0);
      if (!step.before || step.passive) continue;
      const label = perception.label(step.action, step.before);
      this.transitions.add((perception.key(step.before) + hashText(label)) % 2 ** 52);
      this.kinds.set(step.action.kind, (this.kinds.get(step.action.kind) ?? 0) + 1);
      const edge = this.offered(perception.place(step.before) ?? '', label);
      edge.to = place ?? '';
      edge.tries++;
      edge.effects += Number(!perception.sameState(step, step.before));
      edge.endings += Number(step.over);
      edge.bugs += Number(step.violations.some(({ status }) => status === 'confirmed'));
    }
    this.unfiled = [];
  }
}
