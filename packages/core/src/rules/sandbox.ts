import { createContext, Script } from 'node:vm';
import type { QuickJSContext, QuickJSHandle, QuickJSWASMModule } from 'quickjs-emscripten-core';
import type { Action } from '../contract/game.ts';
import { TaskError } from '../lib/errors.ts';
import { isRecord, type Key } from '../lib/paths.ts';
import { GUEST_PROGRAM } from './guest.ts';

/** A rule's JavaScript. `when` and `expect` are expressions, or bodies that `return`; `remember` is statements. */
export interface RuleCode {
  when?: string;
  expect: string;
  remember?: string;
  /** Tables and functions that the rest may use, each as an expression under its name. */
  helpers?: Record<string, string>;
}

/** What a rule may read of one step. */
export interface RuleScene {
  before: unknown;
  after: unknown;
  first: unknown;
  action: Action;
  text: string;
  offers: readonly Action[];
  offersBefore: readonly Action[];
  refused: boolean;
  over: boolean;
  setup: unknown;
}

/** As JSON, by the index of the rule. */
export type RuleMemories = Record<number, string | undefined>;

export type Definition =
  { id: number; problem?: undefined } | { part: 'when' | 'expect' | 'remember'; problem: string };

export interface Judgements {
  /** A character for each rule: `-` it did not apply, `h` held, `b` broken, `e` it threw. */
  outcomes: string;
  /** The new memory, as JSON, of each rule whose memory changed. */
  changed: Record<number, string>;
}

export interface RuleTrace {
  problem?: string;
  /** The last plain values that the rule read, each with its path and as text. */
  reads: [keys: string[], value: string][];
  /** Where the last call of `same` found its two values to differ. */
  unlike?: [path: string, one: string, other: string];
  /** The keys for which some read gave a value. */
  found: string[];
}

/** QuickJS asks whether to stop once in 10,000 jumps or calls. Counting those gives one answer on every machine. */
const MOST_POLLS = 1_000;
/** For a loop inside one of its built-in functions, where it does not ask. */
const MOST_MS = 20_000;
const STACK_BYTES = 200_000;
const MEMORY_PAGES = { initial: 256, maximum: 8_192 };

let opening: Promise<RuleSandbox> | undefined;

/** One for the process, as it holds nothing of a run but the last step that it was shown. */
export function openSandbox(): Promise<RuleSandbox> {
  opening ??= (async () => {
    const { newQuickJSWASMModuleFromVariant, newVariant } = await import('quickjs-emscripten-core');
    const { default: build } = await import('@jitl/quickjs-wasmfile-release-sync');
    const variant = newVariant(build as never, { wasmMemory: new WebAssembly.Memory(MEMORY_PAGES) });
    return new RuleSandbox(await newQuickJSWASMModuleFromVariant(variant as never));
  })();
  return opening;
}

/** QuickJS in WebAssembly, with no function of the host's in it: only text goes in and out. */
export class RuleSandbox {
  private readonly engine: QuickJSWASMModule;
  private running: { context: QuickJSContext; guest: QuickJSHandle };
  private readonly definitions = new Map<string, Definition>();
  private scene: RuleScene | undefined;
  private shown: { now?: object; rest?: object } = {};
  private polls = Number.POSITIVE_INFINITY;
  // Only for its timeout, which can stop WebAssembly. It isolates nothing, and no rule's code runs in it.
  private readonly timed = { script: new Script('work()'), scope: createContext({}) };

  constructor(engine: QuickJSWASMModule) {
    this.engine = engine;
    this.running = this.start();
  }

  define({ when, expect, remember, helpers = {} }: RuleCode): Definition {
    const parts = Object.entries({ when, expect, remember }).flatMap(([part, code]) => {
      const used = Object.entries(helpersUsedBy(code ?? '', helpers));
      return code === undefined
        ? []
        : [[part, code, used.map(([name, value]) => `const ${name} = (${value}\n);`).join('')]];
    });
    const key = JSON.stringify(parts);
    const known = this.definitions.get(key) ?? this.ask<Definition>('define', { parts });
    if (!known) return { part: 'expect', problem: 'it is nested too deeply' };
    this.definitions.set(key, known);
    return known;
  }

  /** Sends only what differs from the last scene, so a step costs what it changed, whatever the size of the state. */
  see(scene: RuleScene): void {
    const { before, offersBefore, after, offers, ...rest } = scene;
    const was = { state: before, offers: offersBefore };
    const is = { state: after, offers };
    const { shown } = this;
    const patches = { back: patchOf(shown.now, was), forward: patchOf(was, is), rest: patchOf(shown.rest, rest) };
    if (this.send(JSON.stringify(['see', patches], keepingNumbers), Number.POSITIVE_INFINITY) === undefined)
      throw new TaskError('observation', "the state does not fit in the rules' limit of 512 MB of memory");
    this.shown = { now: is, rest };
    this.scene = scene;
  }

  /** Undefined if the rules were stopped for running too long. An id under 0 is passed over. */
  judge(ids: readonly number[], memories: RuleMemories): Judgements | undefined {
    return this.ask('judge', { ids, memories });
  }

  /** For each action, the indexes of the rules whose `when` would hold if it were taken next and changed nothing. */
  foresee(ids: readonly number[], memories: RuleMemories, actions: readonly Action[]): number[][] | undefined {
    return this.ask('foresee', { ids, memories, actions });
  }

  /** Runs one rule again and notes what it reads, which is many times slower. */
  explain(id: number, memory: string | undefined): RuleTrace | undefined {
    return this.ask('explain', { id, memory });
  }

  private start(): RuleSandbox['running'] {
    const context = this.engine.newContext();
    this.polls = Number.POSITIVE_INFINITY;
    context.runtime.setMaxStackSize(STACK_BYTES);
    context.runtime.setInterruptHandler(() => --this.polls < 0);
    return { context, guest: context.unwrapResult(context.evalCode(GUEST_PROGRAM)) };
  }

  /** For a request that runs or parses a rule's code. */
  private ask<Answer>(name: string, request: object): Answer | undefined {
    const { script, scope } = this.timed;
    scope.work = () => this.send(JSON.stringify([name, request]), MOST_POLLS);
    try {
      return script.runInContext(scope, { timeout: MOST_MS });
    } catch {
      this.restart();
      return undefined;
    }
  }

  /** After the timeout, or an overflow of the host's stack, QuickJS was left in the middle of a call. */
  private restart(): void {
    this.running = this.start();
    for (const [parts, { problem }] of this.definitions)
      if (problem === undefined) this.send(`["define",{"parts":${parts}}]`, Number.POSITIVE_INFINITY);
    this.shown = {};
    if (this.scene) this.see(this.scene);
  }

  private send<Answer>(request: string, polls: number): Answer | undefined {
    const { context, guest } = this.running;
    this.polls = polls;
    const json = context.newString(request);
    const result = context.callFunction(guest, context.undefined, json);
    const answer = result.error ? undefined : JSON.parse(context.getString(result.value));
    result.dispose();
    json.dispose();
    return answer;
  }
}

/** Those that the code names, each after those that it names in turn. */
export function helpersUsedBy(code: string, helpers: Record<string, string>): Record<string, string> {
  const used = new Map<string, string>();
  const seen = new Set<string>();
  const visit = (text: string): void => {
    for (const name of text.match(/(?<![^.]\.)(?<![\p{L}\d_$])[\p{L}_$][\p{L}\d_$]*/gu) ?? []) {
      if (seen.has(name) || !Object.hasOwn(helpers, name)) continue;
      seen.add(name);
      visit(helpers[name] as string);
      used.set(name, helpers[name] as string);
    }
  };
  visit(code);
  return Object.fromEntries(used);
}

/** JSON would turn NaN into null, and hide the bug. */
function keepingNumbers(_key: string, value: unknown): unknown {
  return typeof value === 'number' && !Number.isFinite(value) ? `\0number ${value}` : value;
}

/** `shape` is a list's length, or a record's keys where they differ. */
type ScenePatch = { whole: unknown } | { shape?: number | string[]; parts: [Key, ScenePatch][] };

/** Snapshots share their unchanged parts, so most of a state is ruled out by identity. */
function patchOf(old: unknown, fresh: unknown): ScenePatch {
  const parts: [Key, ScenePatch][] = [];
  if (Array.isArray(old) && Array.isArray(fresh)) {
    for (let index = 0; index < fresh.length; index++)
      if (old[index] !== fresh[index]) parts.push([index, patchOf(old[index], fresh[index])]);
    return { shape: fresh.length, parts };
  }
  if (!isRecord(old) || !isRecord(fresh)) return { whole: fresh };
  const [keys, oldKeys] = [Object.keys(fresh), Object.keys(old)];
  for (const key of keys) {
    const was = Object.hasOwn(old, key) ? old[key] : undefined;
    if (was !== fresh[key]) parts.push([key, patchOf(was, fresh[key])]);
  }
  const sameKeys = keys.length === oldKeys.length && keys.every((key, index) => key === oldKeys[index]);
  return { shape: sameKeys ? undefined : keys, parts };
}
