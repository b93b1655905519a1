const MAIN_DIRECTIONS = 'north/south east/west up/down left/right';
const DIRECTIONS = `${MAIN_DIRECTIONS} in/out n/s e/w ne/sw nw/se northeast/southwest northwest/southeast`;

export const HEADINGS: readonly string[] = MAIN_DIRECTIONS.split(/[ /]/);
const LAST_HEADING = new RegExp(`(?:${HEADINGS.join('|')})$`, 'i');

const oppositeDirections = new Map(
  DIRECTIONS.split(' ')
    .map((pair) => pair.split('/'))
    .flatMap(([a = '', b = '']) => [[a, b] as const, [b, a] as const]),
);

/** `go south` for `go north`. */
export function reversed(label: string): string {
  return label.toLowerCase().replace(/[a-z]+$/, (word) => oppositeDirections.get(word) ?? '?');
}

/** `move` for `moveUp`. */
export function withoutDirection(kind: string): string {
  return kind.replace(LAST_HEADING, '');
}
