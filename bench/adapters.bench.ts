import { fileURLToPath } from 'node:url';
import type { Connect } from 'gametask';
import { http, stdio, tcp, websocket, worker } from 'gametask/adapters';
import { printTable } from './table.ts';

const root = fileURLToPath(new URL('../tests/adapters/fixtures', import.meta.url));
const start = (transport: string) => ({ command: process.execPath, args: ['servers.js', transport, '{port}'] });

const adapters: Record<string, Connect<unknown>> = {
  worker: worker({ module: 'counter.js' }),
  stdio: stdio(start('stdio')),
  tcp: tcp({ url: 'tcp://127.0.0.1:{port}', start: start('tcp') }),
  websocket: websocket({ url: 'ws://127.0.0.1:{port}', start: start('ws') }),
  http: http({ url: 'http://127.0.0.1:{port}', start: start('http') }),
};
/** How many items make a state of about that size. */
const sizes = { '1 KB': 20, '10 KB': 190, '100 KB': 1850 };

export default async function roundTrips(): Promise<void> {
  const rows = [];
  for (const [adapter, connect] of Object.entries(adapters)) {
    const began = performance.now();
    const game = await connect({ root, signal: new AbortController().signal, workerIndex: 0, fixtures: {} });
    await game.reset({ seed: 1 });
    const row: Record<string, string | number> = { adapter, 'start, ms': Math.round(performance.now() - began) };
    for (const [size, count] of Object.entries(sizes)) {
      const perSecond = async (): Promise<number> => {
        let actions = 0;
        for (const end = performance.now() + 1000; performance.now() < end; actions++) {
          await game.act({ kind: 'list', count });
        }
        return actions;
      };
      await perSecond();
      row[`actions a second, ${size}`] = await perSecond();
    }
    await game.close?.();
    rows.push(row);
  }
  printTable(rows);
}
