import type { Connect } from '@gametask/core/base';
import { sleep } from '@gametask/core/base';
import { ending } from './ending.ts';
import { type Command, checkCommand } from './process/command.ts';
import { launch } from './process/launch.ts';
import { GameLog, type LogOptions } from './process/log.ts';
import type { Untyped } from './untyped.ts';
import { type DeterministicOptions, deterministic, withClock } from './virtual/deterministic.ts';
import type { Origin } from './virtual/inside.ts';
import { RpcClient } from './wire/client.ts';
import { reportLoss, wireGame } from './wire/game.ts';
import { readAnswers, readLog } from './wire/line-transport.ts';

/** A game that ends by itself when its input closes can write its coverage and remove its files. */
const CLEAN_EXIT_MS = 100;

export interface StdioOptions extends Command, LogOptions, DeterministicOptions {}

/** Starts a game that speaks the wire protocol on its standard input and output. */
export function stdio<State = Untyped>(options: StdioOptions): Connect<State> {
  return deterministic(options, (origin) => ending(program(options, origin), { launched: true }));
}

function program<State>(options: StdioOptions, origin: Origin | undefined): Connect<State> {
  return async (context) => {
    checkCommand('stdio', options);
    const { child, family, exited, clock } = await launch(options, context, origin);
    const log = new GameLog(options);
    const client = new RpcClient((text) => child.stdin.write(`${text}\n`));
    const explain = readAnswers(child.stdout, client, log);
    readLog(child.stderr, 'stderr', log);
    void exited.then((exit) => reportLoss({ client, log }, exit, `"${options.command}"`));

    async function close(): Promise<void> {
      family.look();
      child.stdin.end();
      await Promise.race([exited, sleep(CLEAN_EXIT_MS, { ref: false })]);
      await family.end();
    }
    const game = wireGame<State>({ client, log, clock, explain, onReset: family.look, close }, context);
    return clock ? withClock(game, clock, options) : game;
  };
}
