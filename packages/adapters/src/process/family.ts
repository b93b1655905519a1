import { spawn, spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { clearTimeout, now, setInterval, sleep } from '@gametask/core/base';

const LOOK_EVERY_MS = 200;
const GRACE_MS = 500;

// Ctrl-C in a runner and SIGKILL run none of our code, but they do close this shell's input.
const WATCHDOG = 'while read -r line; do ids=$line; done; [ -z "$ids" ] || kill -s KILL -- $ids';

/** A process that we started, with everything that it starts. */
export interface Family {
  /** Notes new descendants now, while their parents are still there to show whose they are. */
  look(): void;
  /** Asks them all to stop, then kills those that do not. */
  end(): Promise<void>;
}

/** `leader` must lead its own session, as a detached child and a pty's child do. */
export function watchFamily(leader: number): Family {
  if (process.platform === 'win32') {
    return { look() {}, end: async () => void spawnSync('taskkill', ['/pid', String(leader), '/t', '/f']) };
  }
  const living = process.platform === 'linux' ? descendantsOf(leader) : () => (signal(-leader, 0) ? [-leader] : []);
  const watchdog = spawn('/bin/sh', ['-c', WATCHDOG], { detached: true, env: {}, stdio: ['pipe', 'ignore', 'ignore'] });
  watchdog.on('error', () => {}).unref();
  (watchdog.stdin as Socket).on('error', () => {}).unref();

  let told = '';
  function look(): number[] {
    const ids = living();
    const line = ids.join(' ');
    if (line !== told) watchdog.stdin.write(`${line}\n`);
    told = line;
    return ids;
  }
  look();
  const timer = setInterval(look, LOOK_EVERY_MS);

  async function stopWith(name: NodeJS.Signals): Promise<void> {
    const signalled = new Set<number>();
    const deadline = now() + GRACE_MS;
    for (let ids = look(); ids.length > 0 && now() < deadline; ids = look()) {
      for (const id of ids) if (!signalled.has(id)) signal(id, name);
      for (const id of ids) signalled.add(id);
      await sleep(2);
    }
  }

  async function end(): Promise<void> {
    await stopWith('SIGTERM');
    await stopWith('SIGKILL');
    clearTimeout(timer);
    watchdog.stdin.end();
  }

  let ended: Promise<void> | undefined;
  return { look: () => void (ended ?? look()), end: () => (ended ??= end()) };
}

function signal(id: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, name);
  } catch {
    return false;
  }
}

/** Follows parents and sessions in /proc, so that it also finds children that left the process group. */
function descendantsOf(leader: number): () => number[] {
  let members = new Set([leader]);
  let strangers = new Set<number>();
  return () => {
    const listed = readdirSync('/proc').map(Number).filter(Number.isInteger);
    let unplaced = listed.filter((id) => !strangers.has(id)).flatMap(statusOf);
    const family: typeof unplaced = [];
    for (let found = -1; found < family.length; ) {
      found = family.length;
      unplaced = unplaced.filter((status) => {
        if (![status.id, status.parent, status.session].some((id) => members.has(id))) return true;
        members.add(status.id);
        family.push(status);
        return false;
      });
    }
    const ours = new Set(family.map(({ id }) => id));
    strangers = new Set(listed.filter((id) => !ours.has(id)));
    // An id is forgotten once it is free, since the system may give it to somebody else.
    members = new Set([...members].filter((id) => ours.has(id) || family.some(({ session }) => session === id)));
    const ids = family.filter(({ zombie }) => !zombie).map(({ id }) => id);
    // The group covers a child that is started between this look and the signal.
    const grouped = family.filter(({ group, zombie }) => group === leader && !zombie).map(({ id }) => id);
    return grouped.length > 0 ? [-leader, ...ids.filter((id) => !grouped.includes(id))] : ids;
  };
}

function statusOf(id: number): { id: number; zombie: boolean; parent: number; group: number; session: number }[] {
  try {
    const stat = readFileSync(`/proc/${id}/stat`, 'latin1');
    const [state, parent, group, session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ');
    return [{ id, zombie: state === 'Z', parent: Number(parent), group: Number(group), session: Number(session) }];
  } catch {
    return [];
  }
}
