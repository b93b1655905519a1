export type { Command } from './process/command.ts';
export { type Served, serve } from './serve.ts';
export { type StdioOptions, stdio } from './stdio.ts';
export { type TerminalOptions, type TerminalTurn, terminal } from './terminal/terminal.ts';
export { respond } from './wire/respond.ts';
