// biome-ignore lint/suspicious/noExplicitAny: a game over the wire has no type until its user writes one
export type Untyped = any;
