import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { hashText, TIMED_OUT, withDeadline } from '@gametask/core/base';
import { glob } from 'tinyglobby';
import type { Answer } from './requests.ts';

const ENTRY = fileURLToPath(new URL('tools.entry.js', import.meta.url));
const CLOSE_MS = 3000;
const LAST_WORDS = 1500;

/** Runs tools in a child process, which is replaced whenever a file of the project has changed. */
export class ToolProcess {
  private child: ChildProcess | undefined;
  private files = 0;
  private lastWords = '';

  async call(
    name: string,
    input: unknown,
    { isFresh, signal }: { isFresh?: boolean; signal: AbortSignal },
  ): Promise<Answer> {
    const files = await projectDigest();
    if (isFresh || files !== this.files || !this.child?.connected) await this.stop();
    signal.throwIfAborted();
    this.files = files;
    const child = this.child?.connected ? this.child : this.start();
    this.child = child;
    const settled = new AbortController();
    const options = { signal: AbortSignal.any([signal, settled.signal]) };
    const ended = once(child, 'exit', options).then(
      ([code, by]): Answer => ({
        text: `The game's process ended (${by ?? `exit code ${code}`}). Its last output:\n${this.lastWords}`,
        exitCode: 2,
      }),
    );
    child.send({ name, input });
    try {
      return await Promise.race([once(child, 'message', options).then(([answer]) => answer as Answer), ended]);
    } catch (error) {
      // The call was cancelled, perhaps because the game is in an endless loop.
      await this.stop();
      throw error;
    } finally {
      settled.abort();
    }
  }

  async stop(): Promise<void> {
    const { child } = this;
    if (!child || child.exitCode !== null || child.signalCode !== null) return;
    const exited = once(child, 'exit');
    if (child.connected) child.disconnect();
    if ((await withDeadline(exited, CLOSE_MS)) === TIMED_OUT) child.kill('SIGKILL');
    await exited;
  }

  private start(): ChildProcess {
    const env = { ...process.env, FORCE_COLOR: '0' };
    const child = fork(ENTRY, { env, stdio: ['ignore', 'pipe', 'pipe', 'ipc'], serialization: 'advanced' });
    this.lastWords = '';
    for (const stream of [child.stdout, child.stderr]) {
      stream?.setEncoding('utf8').on('data', (text: string) => {
        this.lastWords = (this.lastWords + text).slice(-LAST_WORDS);
      });
    }
    return child;
  }
}

/** Dot folders, which hold our own output and git's, do not count. */
async function projectDigest(): Promise<number> {
  const files = await glob('**', {
    ignore: ['**/node_modules/**', '**/*.{log,route.json}', '**/investigation.json'],
    followSymbolicLinks: false,
  });
  return hashText(
    files
      .sort()
      .map((file) => `${file} ${statSync(file, { throwIfNoEntry: false })?.mtimeMs}`)
      .join(),
  );
}
