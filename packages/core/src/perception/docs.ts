import { existsSync, statSync } from 'node:fs';
import { basename, dirname, relative, resolve } from 'node:path';
import type { Doc, Passage } from '../contract/doc.ts';
import { TaskError } from '../lib/errors.ts';
import { readText } from '../lib/text-file.ts';

export type { Doc };

interface DocSource {
  game: { docs?: readonly string[]; source?: string };
  settings: { root: string };
  notes: { add(note: string): unknown };
}

const MAX_CHARACTERS = 20_000_000;
// Brackets are as likely to be part of a name.
const WILDCARD = /[*?{|]/;

/** Reads the files that `patterns` name, from beside the game's definition or else from the project's folder. */
export async function readDocs(
  { game, settings, notes }: DocSource,
  patterns: readonly string[] = game.docs ?? [],
  setting = 'docs',
): Promise<Doc[]> {
  if (patterns.length === 0) return [];
  const beside = game.source ? dirname(game.source) : settings.root;
  const files = new Set<string>();
  for (const pattern of patterns) {
    let found = await filesAt(beside, pattern);
    if (found.length === 0) found = await filesAt(settings.root, pattern);
    if (found.length === 0 && !WILDCARD.test(pattern))
      throw new TaskError('settings', `${setting}: there is no file "${pattern}"`);
    if (found.length === 0) notes.add(`${setting}: no file matches "${pattern}"`);
    for (const file of found.sort()) files.add(file);
  }
  const { passagesIn } = await import('./passages.ts');
  let characters = 0;
  return [...files].map((file) => {
    const text = readText(file).replace(/\r\n?/g, '\n');
    characters += text.length;
    if (characters > MAX_CHARACTERS)
      throw new TaskError('settings', `${setting}: the files hold more than the limit of 20 MB`);
    const name = relative(settings.root, file);
    let passages: Passage[] | undefined;
    return {
      file: name,
      text,
      get passages() {
        passages ??= passagesIn(name, text);
        return passages;
      },
    };
  });
}

/** As much of a pattern as exists is taken literally, so that a folder such as `My game (copy)` is no glob. */
export async function filesAt(folder: string, pattern: string): Promise<string[]> {
  let cwd = resolve(folder, pattern);
  const rest: string[] = [];
  for (; !existsSync(cwd) && cwd !== dirname(cwd); cwd = dirname(cwd)) rest.unshift(basename(cwd));
  if (statSync(cwd, { throwIfNoEntry: false })?.isFile()) return rest.length === 0 ? [cwd] : [];
  const { glob } = await import('tinyglobby');
  return glob(rest.join('/') || '**', { cwd, absolute: true, ignore: ['**/node_modules/**'] });
}
