import type { BrowserContext, Page } from '@playwright/test';
import type { Seat } from './seat.ts';

type Entries = [key: string, value: string][];
type StorageState = Awaited<ReturnType<BrowserContext['storageState']>>;

/** What the browser held before the game was first started: a login, or a save that the test put there. */
interface Baseline {
  cookies: StorageState['cookies'];
  local: Entries;
  session: Entries;
  /** Only if there were databases, since Playwright's way to restore them is slow. */
  full?: StorageState;
}

export const BLANK_PATH = '/__gametask_blank__';

const baselines = new WeakMap<Page, Map<string, Baseline>>();

/** Puts the origin's storage back to how the test left it. `retire` tries to end the game where it is, which saves a load. */
export async function restoreStorage(
  { page, home }: Seat,
  origin: string,
  forget: readonly string[],
  retire: () => Promise<boolean>,
): Promise<void> {
  const known = baselines.get(home) ?? new Map<string, Baseline>();
  baselines.set(home, known);
  // The game must be gone first, or it could save itself again as it unloads.
  const isSimple = known.has(origin) && !known.get(origin)?.full && page.url().startsWith(`${origin}/`);
  if (!(isSimple && (await retire()))) await page.goto(origin + BLANK_PATH);
  const baseline = known.get(origin) ?? (await takeBaseline(page, known));
  known.set(origin, baseline);

  const context = page.context();
  const kept = (name: string): boolean => !forget.includes(name);
  if (baseline.full) await context.setStorageState(baseline.full);
  const cookies = baseline.cookies.filter(({ name }) => kept(name));
  await Promise.all([
    context.clearCookies().then(() => (cookies.length > 0 ? context.addCookies(cookies) : undefined)),
    page.evaluate(writeStorage, {
      local: baseline.local.filter(([key]) => kept(key)),
      session: baseline.session.filter(([key]) => kept(key)),
      dropped: baseline.full && [...forget],
    }),
  ]);
}

async function takeBaseline(page: Page, others: Map<string, Baseline>): Promise<Baseline> {
  const { databases, local, session } = await page.evaluate(async () => ({
    local: Object.entries(localStorage) as Entries,
    session: Object.entries(sessionStorage).filter(([key]) => !key.startsWith('gametask:')) as Entries,
    databases: (await indexedDB.databases()).length,
  }));
  const context = page.context();
  // Cookies do not go by port, so by now they may hold the progress of a game that was served from another.
  const cookies = [...others.values()][0]?.cookies ?? (await context.cookies());
  return { cookies, local, session, full: databases > 0 ? await context.storageState({ indexedDB: true }) : undefined };
}

/** Runs in the page. Without `dropped`, every database goes. */
async function writeStorage({
  local,
  session,
  dropped,
}: {
  local: Entries;
  session: Entries;
  dropped?: string[];
}): Promise<void> {
  for (const [storage, entries] of [
    [localStorage, local],
    [sessionStorage, session],
  ] as const) {
    storage.clear();
    for (const [key, value] of entries) storage.setItem(key, value);
  }
  for (const name of dropped ?? (await indexedDB.databases()).map((database) => database.name ?? '')) {
    await new Promise((onsuccess, onerror) => Object.assign(indexedDB.deleteDatabase(name), { onsuccess, onerror }));
  }
  for (const worker of (await navigator.serviceWorker?.getRegistrations()) ?? []) await worker.unregister();
}
