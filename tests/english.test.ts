// Lists of English words live in perception/english, where it is easy to see how much core leans on them.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { globSync } from 'tinyglobby';
import ts from 'typescript';
import { expect, test } from 'vitest';
import { REPO } from './support/project.ts';

const CORE = join(REPO, 'packages/core/src');
/** Files whose words give no meaning to a game's state or text. */
const NOT_ABOUT_GAMES = {
  'contract/observation.ts': 'the keys of an observation',
  'lib/secrets.ts': 'names of HTTP headers and variables',
  'llm/dialect.ts': "providers' error messages",
  'milestones/screens/folders.ts': 'file extensions',
  'oracles/stated/always.ts': 'the keys of a step',
  'players/model/briefing.ts': 'the tags of a prompt',
  'rules/language.ts': 'the names that a rule may read',
  'run/settings/config-file.ts': 'file extensions',
  'session/console-errors.ts': 'log levels',
  'session/goal-hints.ts': "JavaScript's keywords",
};

const alternatives = (regex) => regex.match(/(?<=[|(:/^]|\\b)[a-z][a-z ?]{2,}(?=[|)/$]|\\b)/g) ?? [];
const isWords = (node) => node && ts.isStringLiteralLike(node) && /^[a-z-]+(?:\s+[a-z-]+)+$/.test(node.text);

function isWordList(node) {
  if (ts.isRegularExpressionLiteral(node)) return alternatives(node.text).length >= 3;
  if (ts.isCallExpression(node)) {
    const { expression, arguments: args } = node;
    if (ts.isPropertyAccessExpression(expression)) return isWords(expression.expression);
    return /^(?:among|hasWord|tokensIn|wordsIn)$/.test(expression.getText()) && isWords(args[0]);
  }
  if (!ts.isArrayLiteralExpression(node) || node.elements.length < 4) return false;
  // The members of one of our own types are not English.
  const { parent } = node;
  const isTyped = parent.type ? !/string/.test(parent.type.getText()) : /^z\.enum\(/.test(parent.getText());
  return !isTyped && node.elements.every((item) => ts.isStringLiteral(item) && /^[a-z]+$/.test(item.text));
}

function wordListsIn(source) {
  const visit = (node) => (isWordList(node) ? [node.getText()] : node.getChildren().flatMap(visit));
  return visit(ts.createSourceFile('source.ts', source, ts.ScriptTarget.Latest, true));
}

test.each([
  ['/^(?:gold|coins?|cash)$/.test(key)', 1],
  ["among('gold coin')", 1],
  ["'gold coin'.split(' ')", 1],
  ["new Set(['gold', 'coin', 'cash', 'purse'])", 1],
  ["const kinds = ['crash', 'hang', 'rule', 'slow'] as const", 0],
  ["fail('the game has no reset')", 0],
])('%s holds %i word lists', (source, count) => {
  expect(wordListsIn(source)).toHaveLength(count);
});

test('core has no word list outside perception/english', () => {
  const files = globSync('**/*.ts', { cwd: CORE, ignore: ['perception/english', ...Object.keys(NOT_ABOUT_GAMES)] });
  const lists = files.flatMap((file) =>
    wordListsIn(readFileSync(join(CORE, file), 'utf8')).map((list) => `${file}: ${list}`),
  );
  expect(lists).toEqual([]);
});
