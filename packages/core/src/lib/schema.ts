import * as z from 'zod';
import { probablyMeant } from './spelling.ts';

/** An object of settings that refuses unknown keys, suggesting the one that was probably meant. */
export function section<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, z.core.$strict> {
  const known = Object.keys(shape);
  const unknown = (key: string): string => {
    const guess = probablyMeant(key, known);
    const hint = guess ? `did you mean "${guess}"?` : `the keys are ${known.join(', ')}`;
    return `unknown key "${key}"; ${hint}`;
  };
  return z.strictObject(shape, {
    error: (issue) => (issue.code === 'unrecognized_keys' ? issue.keys.map(unknown).join(' ') : undefined),
  }) as z.ZodObject<Shape, z.core.$strict>;
}

type UserFunction = (...args: never[]) => unknown;

export const userFunction: z.ZodType<UserFunction, UserFunction> = z.custom<UserFunction>(
  (value) => typeof value === 'function',
  {
    error: 'expected a function',
  },
);

export const shardSchema = section({ index: z.int().positive(), count: z.int().positive() }).refine(
  ({ index, count }) => index <= count,
  'index must be from 1 to count',
);
