import { existsSync } from 'node:fs';
import { join, posix } from 'node:path';
import { expect, test } from 'vitest';
import { REPO } from '../support/project.ts';
import { pages, tokensOf } from './pages.ts';

/** As GitHub names them. */
const anchorsOf = (file) =>
  tokensOf(file)
    .filter(({ type }) => type === 'heading')
    .map(({ text }) =>
      text
        .toLowerCase()
        .replace(/[^\p{L}\d _-]/gu, '')
        .replaceAll(' ', '-'),
    );

const links = pages.flatMap(({ file, tokens }) =>
  tokens
    .filter(({ type, href }) => (type === 'link' || type === 'image') && !/^[a-z]+:/.test(href))
    .map(({ href }) => {
      const [path, anchor] = decodeURI(href).split('#');
      return { file, href, anchor, target: path ? posix.join(posix.dirname(file), path) : file };
    }),
);

test('every relative link leads to a file, and to a heading in it', () => {
  const broken = links.filter(
    ({ target, anchor }) =>
      !existsSync(join(REPO, target)) || (anchor && target.endsWith('.md') && !anchorsOf(target).includes(anchor)),
  );
  expect(links.length).toBeGreaterThan(0);
  expect(broken.map(({ file, href }) => `${file}: ${href}`)).toEqual([]);
});
