import type { Effect, Need, Operand, Test } from './blueprint.ts';

type Bounds = Pick<Effect, 'min' | 'max' | 'wrap'>;

export const of = (path: string, times = 1, plus = 0): Operand => ({ of: path, times, plus });

export function is(path: string, value: Operand): Test;
export function is(path: string, comparison: Test['is'], value: Operand): Test;
export function is(path: string, second: Operand, value?: Operand): Test {
  return value === undefined ? { path, is: '=', value: second } : { path, is: second as Test['is'], value };
}

export const need = (test: Test, otherwise: string): Need => ({ test, otherwise });
export const set = (path: string, value: Operand): Effect => ({ op: 'set', path, value });
export const add = (path: string, value: Operand, bounds: Bounds = {}): Effect => ({
  op: 'add',
  path,
  value,
  ...bounds,
});
export const push = (path: string, value: string): Effect => ({ op: 'push', path, value });
export const pull = (path: string, value: string): Effect => ({ op: 'pull', path, value });
export const toggle = (path: string): Effect => ({ op: 'toggle', path });

export function operandText(operand: Operand | undefined): string {
  if (typeof operand !== 'object') return JSON.stringify(operand);
  const { of: path, times = 1, plus = 0 } = operand;
  return `${times === 1 ? '' : `${times} × `}${path}${plus === 0 ? '' : ` ${plus < 0 ? '-' : '+'} ${Math.abs(plus)}`}`;
}

export const testText = ({ path, is: comparison, value }: Test): string =>
  `${path} ${comparison} ${operandText(value)}`;

export function effectText({ op, path, value }: Effect): string {
  const amount = operandText(value);
  return {
    set: `set ${path} to ${amount}`,
    add: `change ${path} by ${amount}`,
    push: `put ${amount} in ${path}`,
    pull: `take ${amount} out of ${path}`,
    toggle: `flip ${path}`,
  }[op];
}
