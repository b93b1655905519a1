// Build it first: mcs -out:.cache/lift.exe examples/csharp/Lift.cs bridges/GametaskBridge.cs
import { defineGame } from 'gametask';
import { tcp } from 'gametask/adapters';

export const lift = defineGame<{ floor: number; delivered: number }>({
  name: 'lift',
  connect: tcp({
    url: 'tcp://127.0.0.1:{port}',
    start: {
      command: 'mono',
      args: ['.cache/lift.exe'],
      cwd: new URL('../..', import.meta.url),
      env: { GAMETASK_PORT: '{port}' },
    },
  }),
});
