import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Connect } from '@gametask/core/base';
import { TaskError } from '@gametask/core/base';
import { tcp } from '../network/tcp.ts';
import { type Command, pathFrom } from '../process/command.ts';
import type { LogOptions, LogRules } from '../process/log.ts';
import { restarting } from '../restarting.ts';
import type { Untyped } from '../untyped.ts';

const ENGINE_ERROR = /^(?:USER )?(?:SCRIPT )?ERROR:/;
/**
 * A healthy engine prints ERROR lines too. These are script errors, `push_error`, missing nodes and broken signals.
 * Godot names the function before the message, and from 3.4 on the next line.
 */
const GAME_ERROR =
  /^(?:USER|SCRIPT) |^ERROR: \(?Node not found|(?:^ERROR: |\n\s+at: (?:\w+::)?)(?:call|push_error|get_node|emit_signal)(?::| \()/;

/** The `config_version` that Godot 3.1 and later write. */
const GODOT_3 = 4;
const FOR_GODOT_4 = `Use the tcp adapter. With Godot .NET, add node_modules/gametask/bridges/GametaskBridge.cs to the project.
In GDScript, answer reset and act from an autoload. See "Godot 4" in node_modules/gametask/docs/engines.md.`;

export interface GodotOptions extends LogOptions, Pick<Command, 'args' | 'env'> {
  /** The folder that holds project.godot. */
  project: string | URL;
  /** `godot3-server` by default. */
  command?: string;
  /** How many physics frames an action lasts. 6 by default. */
  frames?: number;
}

/** Plays a Godot 3 project, frame by frame, through the bridge that ships in this package. */
export function godot<State = Untyped>(options: GodotOptions): Connect<State> {
  return (context) => {
    const { command = 'godot3-server', frames = 6, args = [], env, logErrors } = options;
    const project = pathFrom(context.root, options.project ?? '.');
    const settings = join(project, 'project.godot');
    if (!existsSync(settings)) throw new TaskError('adapter', `godot: there is no project.godot in ${project}`);

    const described = readFileSync(settings, 'utf8');
    if (Number(/^\W*config_version\s*=\s*(\d+)/m.exec(described)?.[1]) > GODOT_3)
      throw new TaskError(
        'adapter',
        `godot: ${project} is a Godot 4 project, and this adapter plays only Godot 3.\n${FOR_GODOT_4}`,
      );

    const bridge = fileURLToPath(new URL('../packages/adapters/godot/bridge.gd', import.meta.url));
    const rules: LogRules =
      logErrors === undefined ? { logErrors: ENGINE_ERROR, counts: (error) => GAME_ERROR.test(error) } : { logErrors };
    const connect = tcp<State>({
      url: 'tcp://127.0.0.1:{port}',
      ...rules,
      start: {
        command,
        args: ['--path', project, '--fixed-fps', '60', '-s', bridge, ...args],
        env: { ...env, GAMETASK_PORT: '{port}', GAMETASK_FRAMES: String(frames) },
      },
    });
    // Autoloads keep their state when the scene is reloaded.
    return (/^\[autoload\]/m.test(described) ? restarting(connect) : connect)(context);
  };
}
