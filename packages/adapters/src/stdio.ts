import type { Connect } from '@gametask/core/game/contract';
import { type Command, checkCommand } from './process/command.ts';
import { launch } from './process/launch.ts';
import { GameLog, type LogOptions } from './process/log.ts';
import { RpcClient } from './wire/client.ts';
import { reportLoss, wireGame } from './wire/game.ts';
import { readAnswers, readLog } from './wire/line-transport.ts';

export interface StdioOptions extends Command, LogOptions {}

/** Starts a game that speaks the wire protocol on its standard input and output. */
export function stdio<State>(options: StdioOptions): Connect<State> {
  return async (context) => {
    checkCommand('stdio', options);
    const { child, family, exited } = await launch(options, context);
    const log = new GameLog(options);
    const client = new RpcClient((text) => child.stdin.write(`${text}\n`));
    const explain = readAnswers(child.stdout, client, log);
    readLog(child.stderr, 'stderr', log);
    void exited.then((how) => reportLoss({ client, log }, how, `"${options.command}"`));
    return wireGame({ client, log, explain, onReset: family.look, close: family.end }, context.signal);
  };
}
