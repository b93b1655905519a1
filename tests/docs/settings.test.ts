import { expect, test } from 'vitest';
import { settingsSchema } from '../../packages/core/src/contract/settings/schema.ts';
import { valueAt } from '../../packages/core/src/lib/paths.ts';
import { tokensOf } from './pages.ts';

function keysOf(schema, path = []) {
  if (schema.def.innerType) return keysOf(schema.def.innerType, path);
  if (!schema.shape) return [path.join('.')];
  return Object.entries(schema.shape).flatMap(([key, inner]) => keysOf(inner, [...path, key]));
}

const codeIn = ({ tokens }) => tokens.filter(({ type }) => type === 'codespan').map(({ text }) => text);

test('the reference has every setting once, with its default, and no other', () => {
  const defaults = settingsSchema.parse({});
  const real = keysOf(settingsSchema).map((key) => {
    const value = valueAt(defaults, key.split('.'));
    return [key, typeof value === 'string' ? value : JSON.stringify(value)];
  });
  const documented = tokensOf('docs/settings.md')
    .filter(({ type, header }) => type === 'table' && header[0].text === 'Setting')
    .flatMap(({ rows }) => rows.flatMap(([names, value]) => codeIn(names).map((key) => [key, codeIn(value)[0]])));
  expect(documented.sort()).toEqual(real.sort());
});
