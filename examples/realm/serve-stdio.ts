import { createInterface } from 'node:readline';
import type { Action, Json } from 'gametask';
import { createEngine, nameList } from './engine/engine.ts';
import { busyWait, waitForQuickBarCooldown } from './engine/host.ts';

interface Params {
  seed?: number;
  setup?: Json;
  action?: Action;
  saved?: Json;
}

type Reply = { result: unknown } | { error: { code: number; message: string; data?: { stack?: string } } };

const { REALM_BUGS, REALM_UPDATES, REALM_SAVES } = process.env;

const engine = createEngine(
  { bugs: nameList(REALM_BUGS), updates: nameList(REALM_UPDATES) },
  { hang: waitForQuickBarCooldown, exit: (code) => process.exit(code), stall: busyWait },
);

const methods = new Map<string, (params: Params) => unknown>([
  ['reset', ({ seed = 1, setup }) => engine.reset({ seed, setup })],
  ['act', ({ action }) => engine.act(action as Action)],
]);
if (REALM_SAVES !== 'off') methods.set('save', engine.save).set('load', ({ saved = null }) => engine.load(saved));

function answer(method: string, params: Params): Reply {
  const run = methods.get(method);
  if (!run) return { error: { code: -32601, message: `No method "${method}"` } };
  if (method === 'act' && typeof params.action?.kind !== 'string') {
    return { error: { code: -32602, message: 'An action needs a kind' } };
  }
  try {
    return { result: run(params) };
  } catch (thrown) {
    const { name, message, stack } = thrown as Error;
    return { error: { code: -32000, message: `${name}: ${message}`, data: { stack } } };
  }
}

function handle(line: string): Reply & { id: Json } {
  try {
    const { id, method, params } = JSON.parse(line);
    return { id, ...answer(method, params ?? {}) };
  } catch {
    return { id: null, error: { code: -32700, message: 'A request is one JSON object on one line' } };
  }
}

createInterface({ input: process.stdin }).on('line', (line) => {
  process.stdout.write(`${JSON.stringify({ jsonrpc: '2.0', ...handle(line) })}\n`);
});
