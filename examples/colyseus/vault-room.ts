import { type Client, Room } from '@colyseus/core';
import { schema } from '@colyseus/schema';

const Bag = schema({ items: ['string'] });
const State = schema({ chest: ['string'], bags: { map: Bag } });

export interface Vault {
  chest: string[];
  bags: Record<string, { items: string[] }>;
}

/** Players take things from one chest, and put them back. A player's bag is kept while they are away. */
export class VaultRoom extends Room {
  override state = new State();
  override autoDispose = false;
  override patchRate = 5;

  override onCreate({ setup }: { setup?: { bug?: string } }): void {
    const { chest, bags } = this.state;
    chest.push('crown', 'ring');
    this.onMessage('take', async ({ userData: name }, { item }) => {
      if (!chest.includes(item)) return;
      // The bug: a second request passes the check above while the first waits for the database.
      if (setup?.bug === 'loot-race') await new Promise((resolve) => setTimeout(resolve, 2));
      if (chest.includes(item)) chest.splice(chest.indexOf(item), 1);
      bags.get(name)?.items.push(item);
    });
    this.onMessage('put', ({ userData: name }, { item }) => {
      const items = bags.get(name)?.items;
      if (!items?.includes(item)) return;
      items.splice(items.indexOf(item), 1);
      chest.push(item);
    });
  }

  override onJoin(client: Client, { name }: { name: string }): void {
    client.userData = name;
    if (!this.state.bags.has(name)) this.state.bags.set(name, new Bag());
  }
}
