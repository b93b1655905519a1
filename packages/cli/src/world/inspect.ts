import type { Json } from '@gametask/core/base';
import { actionText, counted, isRecord, oneLine, printable, snapshot, TaskError } from '@gametask/core/base';
import { defineWorld, type WorldDefinition } from '@gametask/world/engine/definition';
import { splitRef } from '@gametask/world/engine/draft';
import { type Commit, History } from '@gametask/world/engine/history';
import { replay as replayTo } from '@gametask/world/engine/replay';
import { diskShelf } from '@gametask/world/engine/shelf';
import { exportsOf } from '../definitions.ts';

const say = (text: string, indent = ''): void => console.log(indent + oneLine(text, 1000));
const short = (hash: string): string => hash.slice(0, 10);
const shown = (value: Json | undefined): string => JSON.stringify(value) ?? '(none)';

function historyIn(dir: string): History {
  const history = new History(diskShelf(dir, { readOnly: true }));
  if (history.worldName() === undefined) throw new TaskError('settings', `${dir} holds no world: it has no world.json`);
  return history;
}

export function log(dir: string, to: string): void {
  const history = historyIn(dir);
  for (const { hash, turn, action, narration, rejected, refused, drift } of history.log(history.find(to))) {
    say(`${short(hash)} turn ${turn}: ${turn === 0 ? 'start' : actionText(action)}${rejected ? ' (rejected)' : ''}`);
    if (narration) say(narration, '  ');
    for (const { by, objections } of refused) {
      for (const { subject, message } of objections) say(`! refused from ${by}: ${subject}: ${message}`, '  ');
    }
    for (const { by, message } of drift) say(`! drift by ${by}: ${message}`, '  ');
  }
}

export function show(dir: string, at: string): void {
  const history = historyIn(dir);
  const state: Record<string, Record<string, Json | undefined>> = Object.create(null);
  for (const { entity, after } of history.diff(undefined, history.find(at))) {
    const [type, id] = splitRef(entity);
    state[type] ??= {};
    state[type][id] = after;
  }
  // GitHub Actions obeys `##[` anywhere in a line, and this spelling of it is the same JSON.
  console.log(printable(JSON.stringify(state, null, 2)).replaceAll('##[', '##\\u005b'));
}

export function diff(dir: string, from: string, to: string): void {
  const history = historyIn(dir);
  for (const { entity, before, after } of history.diff(history.find(from), history.find(to))) {
    for (const change of snapshot({ [entity]: after }, before === undefined ? {} : { [entity]: before }).changes) {
      say(`${change.path}: ${shown(change.before)} -> ${shown(change.after)}`);
    }
  }
}

export function branch(dir: string, name: string | undefined, from: string): void {
  const history = historyIn(dir);
  const tell = (line: string, { hash, turn }: Commit): void => say(`${line} is at ${short(hash)}, turn ${turn}`);
  if (name === undefined) {
    for (const line of history.branches()) tell(line, history.tip(line));
    return;
  }
  const commit = history.find(from);
  const shelf = diskShelf(dir, {});
  try {
    new History(shelf).move(name, undefined, commit);
  } finally {
    shelf.close();
  }
  tell(name, commit);
}

export function verify(dir: string): void {
  const history = historyIn(dir);
  const branches = history.branches().length;
  if (branches === 0) throw new TaskError('store', `the world in ${dir} has lost its branches`);
  say(`Every file has its hash: ${counted(history.verify(), 'commit')} on ${counted(branches, 'branch', 'branches')}.`);
}

export async function replay(dir: string, file: string, to: string): Promise<void> {
  const history = historyIn(dir);
  const last = history.find(to);
  const exported = Object.values(await exportsOf(file));
  const definition = exported.find((value) => isRecord(value) && value.name === last.world && 'agents' in value);
  if (!definition) throw new TaskError('settings', `${file} exports no world named "${oneLine(last.world)}"`);
  const hash = replayTo(defineWorld(definition as WorldDefinition), history, last);
  say(`Replayed ${counted(last.turn, 'turn')} to the stored state, ${hash}.`);
}
