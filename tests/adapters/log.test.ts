import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from '../../packages/adapters/src/process/lines.ts';
import { GameLog } from '../../packages/adapters/src/process/log.ts';
import { RpcClient } from '../../packages/adapters/src/wire/client.ts';
import { parseJson, writeJson } from '../../packages/adapters/src/wire/json.ts';

function errorsIn(text, stream = 'stderr', seen = undefined) {
  const log = new GameLog();
  for (const line of text.split('\n')) log.add(stream, line);
  return log.takeErrors(seen);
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
  '[12:00:00 ERR] save failed',
  '2027-01-02 10:00:00.123 +00:00 [FTL] save failed',
  '10:00AM ERR save failed',
  'ERRO[0000] save failed',
  'fail: Game.Save[0]',
  '10:00:00 crit: Game.Save[12] lost',
  '2027-01-02 10:00:00.1234|ERROR|Game.Save|failed',
  '2027-01-02T10:00:00.123Z\terror\tgame/save.go:7\tfailed',
  'LogTemp: Error: save failed',
  '[2027.01.04-12.00.00:123][  0]LogSave: Error: failed',
  'E/Unity: save failed',
  'E/Unity   ( 1234): save failed',
  '01-04 12:00:00.123  1234  1256 E Unity   : save failed',
  'E0104 12:00:00.123 game.cc:12] save failed',
  'E, [2027-01-02T10:00:00.1 #12] ERROR -- : save failed',
  'Jan  4 12:00:00 box game[12]: ERROR save failed',
  '[2027-01-02 10:00:00,123] CRITICAL in app: failed',
  '{"name":"game","pid":1,"level":50,"msg":"failed"}',
  '{"@t":"2027","@mt":"failed","@l":"Error"}',
  '{"EventId":0,"LogLevel":"Error","Message":"failed"}',
  'msg="save \\"a\\" failed" level=error',
  'panic: boom',
  "game.rb:3:in `buy': no lid (RuntimeError)",
  'lua: game.lua:3: attempt to index a nil value',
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
  '[12:00:00 WRN] ERROR ahead',
  '[12:00:00 INF] no error: fine',
  'warn: Game.Save[0]',
  'fail: you miss the troll',
  'crit: 20 damage',
  'LogTemp: Warning: Error: slow',
  'W/Unity: error ahead',
  'E/W: the road runs east and west',
  'W0104 12:00:00.123 game.cc:12] error ahead',
  '{"level":"info","last":{"level":"error"}}',
  'level=info msg="level=error is set"',
  '10:00:00 the robot says ERROR twice',
  'The train leaves\n  at 12:30:45',
  'You arrive\n  at St.Mary (the church)',
  '(node:1) Warning: old\n    at open (/game/chest.js:1:1)\n    at run (/game/chest.js:2:1)',
  'Trace: here\n    at open (/game/chest.js:1:1)',
])('not an error: %s', (line) => expect(errorsIn(line)).toEqual([]));

test('a trace is one error, headed by its exception', () => {
  const python = 'Traceback (most recent call last):\n  File "game.py", line 3, in buy\n    shop[item]';
  expect(errorsIn(`hello\n${python}\nKeyError: 'axe'\nbye`)).toEqual([`KeyError: 'axe'\n${python}`]);
  const node = 'TypeError: no lid\n    at open (chest.js:1:1)';
  expect(errorsIn(`${node}\n${node}\nbye`)).toEqual([node]);
});

test.each([
  'Failed to save: TypeError: no lid\n    at open (/game/chest.js:1:1)\n    at node:internal/main:2:1',
  'could not save\n  File "game.py", line 3, in buy\n    shop[item]',
  'com.game.Oops: no lid\n\tat com.game.Chest.open(Chest.java:7)',
  'Could not save\n   at Game.Chest.Open(Int32 id) in C:\\Chest.cs:line 7',
  'recovered: no lid\ngoroutine 1 [running]:\nmain.open(0x1)\n\t/game/chest.go:7 +0x1d\nmain.main()\n\t/game/main.go:2',
  'game.lua:3: no lid\nstack traceback:\n\t[C]: in ?',
  "no lid\ngame.rb:3:in 'Chest#open'\ngame.rb:9:in '<main>'",
  'no lid\nstack backtrace:\n   0: game::open',
])('a trace under any line is one error: %s', (trace) => expect(errorsIn(`hi\n${trace}\nbye`)).toEqual([trace]));

test('story on stdout is no error, but a logger or a trace there is', () => {
  for (const story of ['Error: you cannot go that way.', 'ERROR: ACCESS DENIED']) {
    expect(errorsIn(story, 'stdout')).toEqual([]);
  }
  expect(errorsIn('[ERROR] the door is shut', 'stdout', { text: '[ERROR] the door is shut' })).toEqual([]);
  for (const error of ['ERROR: could not save', 'error: no item', 'Error: no lid\n    at open (chest.js:1:1)']) {
    expect(errorsIn(error, 'stdout')).toEqual([error]);
  }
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
