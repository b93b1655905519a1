// Imports in core go down only, types included, and other packages use core through its named entries.
import { readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { REPO } from './support/project.ts';

const CORE = join(REPO, 'packages/core/src');
const LAYERS = [
  ['lib'],
  ['contract'],
  ['perception', 'llm', 'rules'],
  ['session'],
  ['oracles', 'replay'],
  ['players'],
  ['routes', 'findings', 'milestones', 'baselines'],
  ['run', 'report'],
  ['runner'],
];

const folderOf = (file) => relative(CORE, file).split(/[\\/]/)[0];
const layerOf = (folder) => LAYERS.findIndex((folders) => folders.includes(folder));
const importsOf = (file) => ts.preProcessFile(readFileSync(file, 'utf8')).importedFiles.map(({ fileName }) => fileName);
const inFolders = globSync('*/**/*.ts', { cwd: CORE, absolute: true });

test('every folder of core has a layer', () => {
  expect(new Set(inFolders.map(folderOf))).toEqual(new Set(LAYERS.flat()));
});

test('a folder imports only from lower layers, and report only from the lowest two', () => {
  const wrong = inFolders.flatMap((file) => {
    const from = folderOf(file);
    const limit = from === 'report' ? 2 : layerOf(from);
    return importsOf(file)
      .filter((name) => name.startsWith('.'))
      .map((name) => join(dirname(file), name))
      .filter((target) => folderOf(target) !== from && !(layerOf(folderOf(target)) in LAYERS.slice(0, limit)))
      .map((target) => `${relative(CORE, file)} -> ${relative(CORE, target)}`);
  });
  expect(wrong).toEqual([]);
});

test('other packages use core through its named entries', () => {
  const { exports } = JSON.parse(readFileSync(join(CORE, '../package.json'), 'utf8'));
  const entries = Object.keys(exports).map((entry) => join('@gametask/core', entry));
  const others = globSync('packages/*/src/**/*.ts', { cwd: REPO, ignore: ['packages/core/**'] });
  const used = others
    .flatMap((file) => importsOf(join(REPO, file)))
    .filter((name) => /gametask\/core|core\/src/.test(name));
  expect([...new Set(used)].filter((name) => !entries.includes(name))).toEqual([]);
  expect(entries.length).toBeLessThanOrEqual(3);
});

test('no top-level name in core is defined twice', () => {
  const files = new Map();
  for (const file of inFolders) {
    const { statements } = ts.createSourceFile(file, readFileSync(file, 'utf8'), ts.ScriptTarget.Latest);
    const declared = statements.flatMap((statement) => statement.declarationList?.declarations ?? [statement]);
    for (const name of new Set(declared.flatMap(({ name }) => name?.text ?? [])))
      files.set(name, [...(files.get(name) ?? []), relative(CORE, file)]);
  }
  const clashes = [...files].filter(([, places]) => places.length > 1);
  expect(clashes.map(([name, places]) => `${name}: ${places.join(', ')}`)).toEqual([]);
});
