// Builds of a game with one mechanical change each. Some play exactly as the healthy build does.
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { compileFunction } from 'node:vm';
import ts from 'typescript';
import { seededDice } from './dice.ts';
import type { Engine, Entry } from './entry.ts';
import type { YardstickGame } from './load.ts';
import { mutationsOf } from './mutations.ts';

export interface Mutant {
  /** Such as `game.ts:12 < to <=`. */
  name: string;
  create(bugs?: ReadonlySet<string>): Engine<unknown>;
}

/** In one call of the game. A mutant that loops for longer crashes. */
const MOST_TURNS = 200_000;
let turns = 0;

const compiled = new Map<string, string>();

/** Always the same sample. It holds no mutant that crashes before the first action. */
export function mutantsOf(game: YardstickGame, count = 40): Mutant[] {
  const folder = dirname(game.design);
  const dice = seededDice(1);
  const bugNames = game.bugs.map(({ name }) => name);
  const files = readdirSync(folder).filter((file) => file.endsWith('.ts') && file !== 'entry.ts');
  const candidates = files.sort().flatMap((file) => {
    const source = readFileSync(join(folder, file), 'utf8');
    return mutationsOf(source, bugNames).map((mutation) => ({ ...mutation, file, source, order: dice.next() }));
  });
  const mutants: Mutant[] = [];
  for (const { file, source, start, end, line, replacement } of candidates.sort((a, b) => a.order - b.order)) {
    if (mutants.length === count) break;
    const create = buildWith(folder, file, source.slice(0, start) + replacement + source.slice(end));
    const name = `${file}:${line} ${source.slice(start, end).replace(/\s+/g, ' ')} to ${replacement}`;
    if (create) mutants.push({ name, create });
  }
  return mutants;
}

/** The game with one file's source replaced, unless it does not start. */
export function buildWith(folder: string, file: string, source: string): Mutant['create'] | undefined {
  const modules = new Map<string, object>();
  function load(path: string): object {
    const known = modules.get(path);
    if (known) return known;
    const exports = {};
    modules.set(path, exports);
    const code = compile(path === join(folder, file) ? source : readFileSync(path, 'utf8'));
    const require = (name: string): object => load(resolve(dirname(path), name));
    compileFunction(code, ['exports', 'require', 'countTurn'])(exports, require, countTurn);
    return exports;
  }
  try {
    const { entry } = bounded(load)(join(folder, 'entry.ts')) as { entry: Entry<unknown> };
    const create: Mutant['create'] = (bugs) => boundedEngine(bounded(entry.create)(bugs));
    create().reset({ seed: 1 });
    return create;
  } catch {
    return undefined;
  }
}

function countTurn(): void {
  if (++turns > MOST_TURNS) throw new Error('The game loops for ever');
}

function bounded<Args extends unknown[], Result>(call: (...args: Args) => Result): (...args: Args) => Result {
  return (...args) => {
    turns = 0;
    return call(...args);
  };
}

function boundedEngine(engine: Engine<unknown>): Engine<unknown> {
  return {
    reset: bounded(engine.reset.bind(engine)),
    act: bounded(engine.act.bind(engine)),
    save: engine.save && bounded(engine.save.bind(engine)),
    load: engine.load && bounded(engine.load.bind(engine)),
  };
}

function compile(source: string): string {
  const compilerOptions = { module: ts.ModuleKind.CommonJS, target: ts.ScriptTarget.ES2023 };
  const code =
    compiled.get(source) ??
    ts.transpileModule(source, { compilerOptions, transformers: { after: [countLoopTurns] } }).outputText;
  compiled.set(source, code);
  return code;
}

const countLoopTurns: ts.TransformerFactory<ts.SourceFile> = (context) => {
  const { factory } = context;
  const count = (): ts.Statement =>
    factory.createExpressionStatement(factory.createCallExpression(factory.createIdentifier('countTurn'), [], []));
  function visit<Node extends ts.Node>(node: Node): Node {
    const body = ts.isIterationStatement(node, false) ? node.statement : undefined;
    const visitChild = (child: ts.Node): ts.Node =>
      child === body ? factory.createBlock([count(), visit(body)]) : visit(child);
    return ts.visitEachChild(node, visitChild, context);
  }
  return visit;
};
