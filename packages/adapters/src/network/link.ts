import type { RpcClient } from '../wire/client.ts';
import type { Link } from '../wire/game.ts';
import type { Server } from './server.ts';

export interface NetworkLink extends Link {
  lost(cause?: unknown): void;
}

export function networkLink(server: Server, client: RpcClient, hangUp: () => void): NetworkLink {
  let blamed = false;
  function lost(cause?: unknown): void {
    if (blamed || client.failure) return;
    blamed = true;
    const { answered, waiting } = client;
    void server.blame({ cause, answered, waiting }).then((error) => client.fail(error));
  }
  return {
    client,
    lost,
    log: server.log,
    onReset: server.process?.family.look,
    close() {
      hangUp();
      return server.close();
    },
  };
}
