import { once } from 'node:events';
import { MessageChannel, type MessagePort } from 'node:worker_threads';
import type { Inspector } from '@gametask/core/base';
import { messageOf } from '@gametask/core/base';

interface InspectorRequest {
  method: string;
  params?: object;
  replyTo: MessagePort;
}

/** The test's end of a port to a worker's inspector. */
export function inspectorThrough(port: MessagePort): Inspector {
  return {
    async send(method, params) {
      const { port1: replies, port2: replyTo } = new MessageChannel();
      port.postMessage({ method, params, replyTo } satisfies InspectorRequest, [replyTo]);
      const [reply] = await Promise.race([once(replies, 'message'), once(replies, 'close')]);
      replies.close();
      if (!reply || 'error' in reply) throw new Error(reply?.error ?? 'the worker has ended');
      return reply.result;
    },
  };
}

/** The worker's end. It resolves on a message of null, which says that the game may be loaded. */
export async function serveInspector(port: MessagePort): Promise<void> {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await new Promise<void>((resolve) =>
    port.on('message', async (request: InspectorRequest | null) => {
      if (!request) return resolve();
      const reply = await session.post(request.method, request.params).then(
        (result) => ({ result }),
        (error) => ({ error: messageOf(error) }),
      );
      request.replyTo.postMessage(reply);
    }),
  );
}
