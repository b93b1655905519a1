import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { REPO } from '../support/project.ts';

export function tokensOf(file) {
  const tokens = [];
  marked.walkTokens(marked.lexer(readFileSync(join(REPO, file), 'utf8')), (token) => void tokens.push(token));
  return tokens;
}

export const pages = globSync(['README.md', 'docs/**/*.md', 'examples/*/README.md'], { cwd: REPO })
  .sort()
  .map((file) => ({ file, tokens: tokensOf(file) }));

export const samples = pages.flatMap(({ file, tokens }) =>
  tokens
    .filter(({ type }) => type === 'code')
    .map(({ lang = '', text }, index) => ({ page: file, number: index + 1, language: lang.split(' ')[0], text })),
);
