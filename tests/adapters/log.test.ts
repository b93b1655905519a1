import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../packages/adapters/src/process/lines.ts';
import { GameLog } from '../../packages/adapters/src/process/log.ts';
import { RpcClient } from '../../packages/adapters/src/wire/client.ts';
import { parseJson, writeJson } from '../../packages/adapters/src/wire/json.ts';

function errorsIn(text) {
  const log = new GameLog();
  for (const line of text.split('\n')) log.add('stderr', line);
  return log.takeErrors();
}

test.each([
  'ERROR could not save',
  'Error: no such item',
  'error: no such item',
  '[error] no such item',
  '[ERROR] [inventory] no such item',
  '[inventory] ERROR: no such item',
  '\x1b[31mERROR\x1b[0m no such item',
  'ERROR:root:no such item',
  'CRITICAL:root:the world is gone',
  '2027-01-02 10:00:00,123 - game.shop - ERROR - no such item',
  '2027-01-02 10:00:00,123 game.shop ERROR no such item',
  '2027-01-02 10:00:00.123 | CRITICAL | shop:buy:7 - no such item',
  '10:00:00.123 [main] ERROR com.game.Shop - no such item',
  '[10:00:00] [Server thread/ERROR]: no such item',
  '[2027-01-02T10:00:00Z ERROR game::shop] no such item',
  'time=2027-01-02T10:00:00Z level=ERROR msg="no such item"',
  '{"level":"error","msg":"no such item"}',
  '{"level":50,"msg":"no such item"}',
  'FATAL: out of memory',
  'fatal error: all goroutines are asleep',
  'panic: runtime error: index out of range',
  "thread 'main' panicked at src/main.rs:2:5:",
  'TypeError: x is not a function',
  'KeyError: 0',
  'java.lang.NullPointerException',
  'NullReferenceException: Object reference not set',
  'Unhandled exception. System.Exception: boom',
  'SCRIPT ERROR: _ready: Invalid call.',
])('an error: %s', (line) => expect(errorsIn(line)).toHaveLength(1));

test.each([
  'loaded with 0 errors',
  'errors: 0',
  'error: none',
  'Error count: 0',
  'ERROR RATE 0%',
  'Error handling is ready',
  'ErrorHandler: installed',
  'LastError: none',
  'no error',
  '[INFO] ERROR is a level',
  'WARNING: error: will retry',
  'DEBUG TypeError: handled',
  'log level=error',
  '{"level":"info","error":null}',
  '{"event":"level-up","level":50}',
  'CRITICAL HIT! 20 damage',
  'Critical: 20 damage',
  '[CRITICAL] 20 damage',
  '10:00:00 FATAL BLOW',
  'Fatal blow by the troll',
  'panic: 3',
  'Panic: rising',
  'The Terror: a ship',
  'The robot says: "Error: does not compute"',
  '    at the gate stands a guard',
  '(node:1) ExperimentalWarning: a feature',
  'game.py:3: DeprecationWarning: old',
  '127.0.0.1 - - [02/Jan/2027 10:00:00] "GET /error HTTP/1.1" 200 -',
])('not an error: %s', (line) => expect(errorsIn(line)).toEqual([]));

test('a trace is one error, headed by its exception', () => {
  const python = 'Traceback (most recent call last):\n  File "game.py", line 3, in buy\n    shop[item]';
  expect(errorsIn(`hello\n${python}\nKeyError: 'axe'\nbye`)).toEqual([`KeyError: 'axe'\n${python}`]);
  const node = 'TypeError: no lid\n    at open (chest.js:1:1)';
  expect(errorsIn(`${node}\n${node}\nbye`)).toEqual([node]);
});

test('a flood of errors is kept in bounds', () => {
  const errors = errorsIn(Array.from({ length: 5000 }, (_, n) => `ERROR ${n + 1} ${'x'.repeat(2000)}`).join('\n'));
  expect([errors.length, errors[0].length]).toEqual([1000, 1003]);
});

const seeded = { seed: 1, numRuns: 200 };

test('lines do not depend on how the bytes are split', async () => {
  const line = fc.string({ unit: 'grapheme' }).filter((text) => !/[\r\n\uFEFF]/.test(text));
  const property = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const bytes = Buffer.from(lines.map((text) => `${text}\r\n`).join(''));
    const stream = new PassThrough();
    const read = [];
    readLines(stream, 10_000, (text) => read.push(text));
    for (let at = 0; at < bytes.length; at += size) stream.write(bytes.subarray(at, at + size));
    await once(stream.end(), 'end');
    expect(read).toEqual(lines);
  });
  await fc.assert(property, seeded);
});

test('NaN and Infinity survive as numbers, and as words in strings', () => {
  const words = fc.constantFrom('NaN', '"Infinity', '\\', '\\"-Infinity');
  const item = fc.oneof(words, fc.string(), fc.constantFrom(Number.NaN, Infinity, -Infinity, null, 1.5));
  const property = fc.property(fc.array(item), (list) => void expect(parseJson(writeJson(list))).toEqual(list));
  fc.assert(property, seeded);
});

test('no line makes the client or the log throw', () => {
  const pieces = fc.constantFrom(
    '{',
    '}',
    '"jsonrpc":"2.0"',
    '"id":1',
    '"error":',
    '"result":',
    'null',
    'NaN',
    ',',
    '"',
  );
  const line = fc.array(fc.oneof(pieces, fc.string())).map((parts) => parts.join(''));
  const property = fc.property(line, (text) => {
    const client = new RpcClient(() => {});
    client.call('act').catch(() => {});
    const logged = client.receive(text);
    new GameLog().add('stdout', text);
    // A line is never lost: it is logged, it answers, or it ends the connection.
    expect(logged !== undefined || !client.waiting).toBe(true);
  });
  fc.assert(property, { ...seeded, numRuns: 2000 });
});
