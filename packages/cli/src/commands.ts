import type { Command } from 'commander';
import { hunt, investigate, mcp, verify } from './commands/agents.ts';
import { bench } from './commands/bench.ts';
import { doctor } from './commands/doctor.ts';
import { init } from './commands/init.ts';
import { learn } from './commands/learn.ts';
import { play } from './commands/play.ts';
import { replay } from './commands/replay.ts';
import { checks, rules } from './commands/rules.ts';
import { studio } from './commands/studio.ts';
import { triage } from './commands/triage.ts';
import { world } from './commands/world.ts';

export const commands: (() => Command)[] = [
  init,
  doctor,
  play,
  learn,
  rules,
  checks,
  replay,
  triage,
  hunt,
  investigate,
  verify,
  mcp,
  world,
  studio,
  bench,
];
