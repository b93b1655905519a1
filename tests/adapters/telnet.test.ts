import { once } from 'node:events';
import { createServer } from 'node:net';
import fc from 'fast-check';
import { terminal } from 'gametask/adapters';
import { expect, onTestFinished, test } from 'vitest';
import { mud } from '../../examples/mud/mud.game.ts';
import { telnetFilter } from '../../packages/adapters/src/terminal/telnet.ts';
import { open, playOnly, playTask, theBug, theError } from './helpers.ts';

test('telnet commands are taken out and refused, however the stream is cut', () => {
  const byte = fc.integer({ min: 1, max: 255 });
  const doubled = (bytes) => bytes.flatMap((one) => (one === 255 ? [255, 255] : one));
  const piece = fc.oneof(
    fc.array(byte).map((data) => ({ sent: doubled(data), data })),
    fc.array(byte).map((inner) => ({ sent: [255, 250, ...doubled(inner), 255, 240] })),
    fc.integer({ min: 241, max: 249 }).map((code) => ({ sent: [255, code] })),
    byte.map((option) => ({ sent: [255, 251, option], answer: [255, 254, option] })),
    byte.map((option) => ({ sent: [255, 253, option], answer: [255, 252, option] })),
    byte.map((option) => ({ sent: [255, 252, option] })),
  );
  fc.assert(
    fc.property(fc.array(piece), fc.integer({ min: 1, max: 9 }), (pieces, size) => {
      const all = (key) => pieces.flatMap((one) => one[key] ?? []);
      const [sent, data, answers] = [all('sent'), [], []];
      const filter = telnetFilter((bytes) => answers.push(...bytes));
      for (let at = 0; at < sent.length; at += size) data.push(...filter(Buffer.from(sent.slice(at, at + size))));
      expect([data, answers]).toEqual([all('data'), all('answer')]);
    }),
    { seed: 1 },
  );
});

/** A server that is already running, with a count of steps for each client. */
async function hall(prompt = '> ') {
  const heard = [];
  const server = createServer((socket) => {
    let steps = 0;
    socket.on('error', () => {});
    socket.write(Buffer.concat([Buffer.from([255, 253, 31]), Buffer.from(`\x1b[1m광장\x1b[0m\r\n${prompt}`)]));
    socket.on('data', (bytes) => {
      heard.push(...bytes);
      if (bytes.includes('leave')) socket.end('Farewell.\r\n');
      else if (bytes.includes('collapse')) server.close() && socket.destroy();
      else if (bytes.includes('walk')) socket.write(`Steps: ${++steps}\r\n${prompt}\xff\xf9`, 'latin1');
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const parse = ({ text }) => ({ state: { steps: Number(/Steps: (\d+)/.exec(text)?.[1] ?? 0) } });
  return { heard, options: { url: `telnet://127.0.0.1:${server.address().port}`, prompt: prompt || undefined, parse } };
}

test('plays a running server, connects anew for each game, and takes a hang-up for its end', async () => {
  const { heard, options } = await hall();
  const game = await open(terminal(options));
  expect(await game.reset({ seed: 1 })).toEqual({ state: { steps: 0 }, text: '광장' });
  expect(await game.act({ kind: 'walk' })).toEqual({ state: { steps: 1 }, text: 'Steps: 1' });
  expect(heard).toEqual([255, 252, 31, ...Buffer.from('walk\r\n')]);
  expect(await game.act({ kind: 'leave' })).toMatchObject({ text: 'Farewell.', over: true });
  await game.reset({ seed: 1 });
  expect((await game.act({ kind: 'walk' })).state).toEqual({ steps: 1 });
});

test("under tcp:// too, telnet's go-ahead does not hide the prompt", async () => {
  const { heard, options } = await hall();
  const game = await open(terminal({ ...options, url: options.url.replace('telnet', 'tcp') }));
  await game.reset({ seed: 1 });
  expect((await game.act({ kind: 'walk' })).text).toBe('Steps: 1');
  expect(Buffer.from(heard).toString()).toMatch(/walk\n$/);
});

test('with no prompt, silence ends a reply', async () => {
  const game = await open(terminal({ ...(await hall('')).options, quiet: 20 }));
  expect((await game.reset({ seed: 1 })).text).toBe('광장');
  expect((await game.act({ kind: 'ponder' })).text).toBe('');
});

test('a silent server hangs, one that goes down crashes, and one that is not there is an error', async () => {
  const { options } = await hall();
  expect(theBug(await playOnly('ponder', terminal(options), { actionTimeout: 200 }), 'hang')).toContain('did not come');
  expect(theBug(await playOnly('collapse', terminal(options)), 'crash')).toContain('stopped listening');
  expect(theError(await playOnly('walk', terminal(options)))).toContain('nothing listens there');
  expect(theError(await playOnly('walk', terminal({ url: options.url })))).toContain('If it shows none, set quiet');
});

test('the planner plays a real MUD', { tags: ['tinymux'] }, async () => {
  const done = ({ carrying }) => carrying.includes('lamp') && carrying.includes('rope');
  const run = await playTask({ game: mud, goal: 'carry a lamp and a rope', done });
  expect([run.verdict, run.error, run.findings]).toEqual(['passed', undefined, []]);
});
