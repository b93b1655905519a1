import { realpathSync } from 'node:fs';
import type { Profiler } from 'node:inspector';
import { Session as InspectorSession } from 'node:inspector/promises';
import type { Host } from '../../contract/host.ts';
import { type FileLines, type Inspector, mergeLines } from '../../contract/lines.ts';
import { withDeadline } from '../../lib/deadline.ts';
import { messageOf } from '../../lib/errors.ts';
import { hashText } from '../../lib/hash.ts';
import { pathFrom } from '../../lib/text-file.ts';
import { filesAt } from '../../perception/docs.ts';
import { type Statements, statementsOf } from './script.ts';

const ANSWER_MS = 5000;
const NOT_THE_GAME = /^(?!file:|https?:|\/|[a-z]:[\\/])|[\\/]node_modules[\\/]/i;

/**
 * V8 has one set of counters for a thread, so this does too. It is never stopped, since functions that were compiled
 * meanwhile would from then on be counted only as wholes. `player` is the run whose game ran last.
 */
const thisThread: { inspector?: Promise<Inspector>; player?: LineCoverage } = {};

async function startCounting(inspector: Inspector): Promise<Inspector> {
  await inspector.send('Debugger.enable');
  await inspector.send('Debugger.setBreakpointsActive', { active: false });
  await inspector.send('Profiler.enable');
  await inspector.send('Profiler.startPreciseCoverage', { callCount: true, detailed: true });
  return inspector;
}

/** Which statements of the game's files a run has reached, from V8's block coverage. */
export class LineCoverage {
  /** How many have been reached. */
  reached = 0;
  private readonly files: string[];
  private readonly root: string;
  private readonly notes: Set<string>;
  private readonly local: Inspector | undefined;
  /** Those of workers and pages, each with its scripts by id. */
  private readonly remote = new Map<Inspector, Map<string, Statements>>();
  private readonly localScripts = new Map<string, Statements>();
  /** By address and text, since a page's scripts are loaded again at each reset. */
  private readonly scripts = new Map<string, Statements>();
  private reading: Promise<unknown> = Promise.resolve();

  private constructor(files: string[], root: string, notes: Set<string>, local: Inspector | undefined) {
    this.files = files;
    this.root = root;
    this.notes = notes;
    this.local = local;
  }

  static async start(patterns: readonly string[], root: string, host: Host, notes: Set<string>): Promise<LineCoverage> {
    const files: string[] = [];
    for (const pattern of patterns) {
      const found = await filesAt(root, pattern);
      if (found.length === 0) notes.add(`lines: no file matches "${pattern}"`);
      files.push(...found.map((file) => realpathSync(file)));
    }
    // Reading the counters clears them, so they cannot be shared.
    if (host.countsLines || process.env.NODE_V8_COVERAGE) return new LineCoverage(files, root, notes, undefined);
    if (!thisThread.inspector) {
      const session = new InspectorSession();
      session.connect();
      thisThread.inspector = startCounting({ send: (method, params) => session.post(method, params) });
    }
    return new LineCoverage(files, root, notes, await thisThread.inspector);
  }

  /** For a game that runs elsewhere, before its code is loaded and until `ended`. */
  async attach(inspector: Inspector, ended: AbortSignal): Promise<void> {
    this.remote.set(await startCounting(inspector), new Map());
    ended.addEventListener('abort', () => this.remote.delete(inspector));
  }

  /** Called before the game runs, so that what ran earlier in this thread goes to the run that it belongs to. */
  takeTurn(): void {
    const { player } = thisThread;
    if (!this.local || player === this) return;
    thisThread.player = this;
    if (player) player.readFrom(this.local, player.localScripts);
    else void this.local.send('Profiler.takePreciseCoverage');
  }

  /** Counts what has run since it was last called. */
  async read(): Promise<void> {
    for (const [inspector, scripts] of this.remote) this.readFrom(inspector, scripts);
    if (this.local && this.remote.size === 0 && thisThread.player === this)
      this.readFrom(this.local, this.localScripts);
    await this.reading;
  }

  /** Called before the game is closed. */
  async close(): Promise<void> {
    await this.read();
    if (thisThread.player === this) thisThread.player = undefined;
  }

  lines(): FileLines[] {
    const statements = [...this.scripts.values()].flatMap((script) => [...script.values()].flat());
    const root = realpathSync(this.root);
    const lines = mergeLines(
      statements.map(({ file, line, reached }) => ({ file, reached: reached ? [line] : [], unreached: [line] })),
    );
    return lines.map((one) => ({ ...one, file: pathFrom(root, one.file) }));
  }

  /** Why there are no lines. */
  get excuse(): string {
    return this.local
      ? 'lines: none of those files ran in this process, in a worker or in a Chromium page.'
      : "lines: a game in this process is not counted while the runner's own V8 coverage is on.";
  }

  /** Coverage is never worth a verdict, so a failure is a note. */
  private readFrom(inspector: Inspector, scripts: Map<string, Statements>): void {
    const taken = inspector.send('Profiler.takePreciseCoverage') as Promise<Profiler.TakePreciseCoverageReturnType>;
    const earlier = this.reading;
    const count = async (): Promise<void> => {
      const [answer] = await Promise.all([withDeadline(taken, ANSWER_MS), earlier]);
      for (const { scriptId, url, functions } of typeof answer === 'symbol' ? [] : answer.result) {
        if (NOT_THE_GAME.test(url)) continue;
        const statements = scripts.get(scriptId) ?? (await this.load(inspector, scriptId, url));
        scripts.set(scriptId, statements);
        for (const { ranges } of statements.size > 0 ? functions : []) this.mark(statements, ranges);
      }
    };
    this.reading = count().catch((error) => this.notes.add(`lines: some were not counted: ${messageOf(error)}`));
  }

  private async load(inspector: Inspector, scriptId: string, url: string): Promise<Statements> {
    try {
      const answer = await inspector.send('Debugger.getScriptSource', { scriptId });
      const source = (answer as { scriptSource: string }).scriptSource;
      const key = `${url.replace(/\?.*/, '')} ${hashText(source)}`;
      if (!this.scripts.has(key)) this.scripts.set(key, await statementsOf({ url, source }, this.files, inspector));
      return this.scripts.get(key) as Statements;
    } catch (error) {
      this.notes.add(`lines: ${url} was left out: ${messageOf(error)}`);
      return new Map();
    }
  }

  /** The first range is the whole function, and each later one lies inside or after those before it. */
  private mark(statements: Statements, ranges: Profiler.CoverageRange[]): void {
    for (const statement of statements.get(ranges[0]?.endOffset ?? -1) ?? []) {
      const { offset, reached } = statement;
      if (
        reached ||
        !ranges.findLast(({ startOffset, endOffset }) => startOffset <= offset && offset < endOffset)?.count
      )
        continue;
      statement.reached = true;
      this.reached++;
    }
  }
}
