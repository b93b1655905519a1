import { StringDecoder } from 'node:string_decoder';
import type { GameContext } from '@gametask/core/base';
import { nextTurn, TaskError } from '@gametask/core/base';
import { departureOf } from '../crash.ts';
import { openSocket, type ServerOptions, startServer } from '../network/server.ts';
import { clockSettings, type DeterministicOptions } from '../virtual/deterministic.ts';
import { catchUp } from '../wire/game.ts';
import type { Line } from './line.ts';
import { Replies, type ReplyOptions } from './replies.ts';
import { telnetFilter } from './telnet.ts';

export type SocketOptions = ServerOptions & ReplyOptions & DeterministicOptions;

/** A text game on a TCP port. With `start`, the server is this line's own. */
export async function dial(options: SocketOptions, seed: number, context: GameContext): Promise<Line> {
  const timing = options.deterministic ? clockSettings(options) : undefined;
  if (timing && !options.start) throw new TaskError('settings', 'terminal: deterministic needs start');
  const server = await startServer(
    'terminal',
    ['telnet', 'tcp'],
    options,
    context,
    timing && { seed, now: timing.now },
  );
  const clock = server.process?.clock;
  const socket = await server.reach(async () => {
    // A server may wait for a timer before it listens. Only one that is at rest and still refuses does.
    await clock?.move(0);
    return openSocket(server.url).catch(async (error) => {
      await clock?.move('next');
      throw error;
    });
  });
  const lineEnd = server.url.protocol === 'telnet:' ? '\r\n' : '\n';
  // Under tcp:// too: no UTF-8 text holds a command's first byte, and one after a prompt would make the game seem to hang.
  const filter = telnetFilter((bytes) => socket.write(bytes));
  const decoder = new StringDecoder('utf8');
  const replies = new Replies(options, { echoes: false });
  let ended: Line['ended'];
  let lastErrors: string[] = [];
  let cause: unknown;
  let closing = false;

  async function hungUp(): Promise<void> {
    const loss = closing ? undefined : await server.blame({ cause, answered: socket.bytesRead > 0, waiting: false });
    const errors = loss ? departureOf(loss) : [];
    lastErrors = errors ?? [];
    ended = { how: 'hung up', fault: errors ? undefined : () => loss as Error };
    replies.end();
  }
  socket.on('data', (chunk: Buffer) => replies.add(decoder.write(filter(chunk))));
  socket.on('error', (error) => (cause = error)).on('close', hungUp);

  async function pass(ms: number): Promise<string> {
    await clock?.move(ms);
    await nextTurn();
    await catchUp(server.log);
    // A death under the clock closes the socket, and is told once its cause is known.
    return socket.destroyed || socket.readableEnded ? replies.next() : replies.take().trim();
  }

  return {
    name: server.name,
    replies,
    get ended() {
      return ended;
    },
    async exchange(line, isAction) {
      if (isAction && line === 'wait' && timing?.wait !== undefined) return pass(timing.wait);
      const coming = replies.next(line);
      if (line !== undefined && !ended) socket.write(line + lineEnd);
      const reply = await (clock?.until(coming, () => replies.isWhole) ?? coming);
      return isAction && timing && !ended ? `${reply}\n${await pass(timing.step)}`.trim() : reply;
    },
    ready: () => server.process?.family.look(),
    async errors() {
      await catchUp(server.log);
      return [...lastErrors.splice(0), ...server.log.takeErrors()];
    },
    close() {
      closing = true;
      socket.destroy();
      return server.close();
    },
  };
}
