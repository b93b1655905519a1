import type { Command } from 'commander';
import { learn } from './commands/learn.ts';

export const commands: (() => Command)[] = [learn];
