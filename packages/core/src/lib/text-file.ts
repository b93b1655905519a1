import { readFileSync } from 'node:fs';
import { relative, sep } from 'node:path';

/** Loads a user's module, in TypeScript or JavaScript, on any supported Node. */
export async function importFile(file: string): Promise<Record<string, unknown>> {
  const { createJiti } = await import('jiti');
  return createJiti(file, { nativeModules: ['gametask'] }).import(file);
}

/** A text file without its BOM. */
export function readText(file: string): string {
  return new TextDecoder().decode(readFileSync(file));
}

/** As reports and stored files write a path, on any system. */
export function pathFrom(folder: string, file: string): string {
  return relative(folder, file).replaceAll(sep, '/');
}
