import { once } from 'node:events';
import { createServer } from 'node:net';
import { hashText } from './hash.ts';

/**
 * Takes a lock across all processes on this machine, if it is free, and returns the way to release it.
 * The lock is a local socket's name, which the system frees however its holder dies.
 */
export async function tryLock(name: string): Promise<(() => void) | undefined> {
  const lock = createServer((visitor) => visitor.destroy()).unref();
  try {
    // A cluster's workers would otherwise share the socket.
    await once(lock.listen({ ...address(hashText(name)), exclusive: true }), 'listening');
    return () => void lock.close();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EADDRINUSE') throw error;
    return undefined;
  }
}

function address(hash: number): { path: string } | { host: string; port: number } {
  if (process.platform === 'linux') return { path: `\0gametask-${hash}` };
  if (process.platform === 'win32') return { path: `\\\\.\\pipe\\gametask-${hash}` };
  return { host: '127.0.0.1', port: 20_000 + (hash % 10_000) };
}
