import { isMainThread } from 'node:worker_threads';
import { sleep } from '@gametask/core/base';

const PAUSE_WAIT_MS = 1000;
const FRAMES = 10;

interface CallFrame {
  functionName: string;
  location: { scriptId: string; lineNumber: number };
}

/** Where a busy thread is now. Undefined if it runs no code, as when it awaits a promise that never settles. */
export async function stackOfThread(threadId: number): Promise<string | undefined> {
  const { Session } = await import('node:inspector');
  const session = new Session();
  if (isMainThread) session.connect();
  else session.connectToMainThread();

  const scripts = new Map<string, string>();
  let frames: CallFrame[] = [];
  let sessionId = '';
  const tell = (method: string): void =>
    session.post('NodeWorker.sendMessageToWorker', { sessionId, message: JSON.stringify({ id: 1, method }) });
  session.on('NodeWorker.attachedToWorker', ({ params }) => {
    // The inspector has ids of its own; the title holds the thread's.
    if (!params.workerInfo.title.startsWith(`[worker ${threadId}]`)) return;
    sessionId = params.sessionId;
    tell('Debugger.enable');
    tell('Debugger.pause');
  });
  const resumed = new Promise<void>((resolve) => {
    session.on('NodeWorker.receivedMessageFromWorker', ({ params: { message } }) => {
      const { method, params } = JSON.parse(message);
      if (method === 'Debugger.scriptParsed') scripts.set(params.scriptId, params.url);
      if (method === 'Debugger.resumed') resolve();
      if (method !== 'Debugger.paused') return;
      frames = params.callFrames;
      // A paused thread cannot be terminated.
      tell('Debugger.resume');
    });
  });
  session.post('NodeWorker.enable', { waitForDebuggerOnStart: false });
  await Promise.race([resumed, sleep(PAUSE_WAIT_MS)]);
  if (sessionId) tell('Debugger.disable');
  session.disconnect();

  const ours = new URL('.', import.meta.url).href;
  const lines = frames.flatMap(({ functionName, location }) => {
    const file = scripts.get(location.scriptId) ?? '';
    if (file.startsWith('node:') || file.startsWith(ours)) return [];
    return `    at ${functionName || '<anonymous>'} (${file}:${location.lineNumber + 1})`;
  });
  return lines.length > 0 ? `The game is still running:\n${lines.slice(0, FRAMES).join('\n')}` : undefined;
}
