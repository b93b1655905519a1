// TinyMUX as Debian ships it: `apt install tinymux`. Each game is played in a fresh copy of its world.
import { defineGame } from 'gametask';
import { terminal } from 'gametask/adapters';

const START = `cd "$(mktemp -d)" && trap 'rm -r "$PWD"' EXIT && cp -r /usr/share/tinymux/game/* . &&
  printf 'port {port}\\nip_address 127.0.0.1\\nhostnames no\\nstarting_money 100\\n' >> netmux.conf &&
  ln -s /usr/lib/tinymux/game/bin && LD_LIBRARY_PATH=bin bin/netmux -c netmux.conf -e -`;

export const mud = defineGame<{ carrying: string[]; pennies: number }>({
  name: 'tinymux',
  connect: terminal({
    url: 'telnet://127.0.0.1:{port}',
    start: { command: 'bash', args: ['-c', START] },
    prompt: /"news"\.\n-+\n|^>\n/m,
    startup: ['create Ann secret1\nOUTPUTSUFFIX >'], // It has no prompt until it is asked for one.
    async parse({ ask }) {
      const told = await ask('inventory');
      return { state: { carrying: told.match(/^\w+(?=\(#)/gm) ?? [], pennies: Number(/(\d+) Penn/.exec(told)?.[1]) } };
    },
  }),
  actions: ['look', ...['@create', 'drop', 'get'].map((kind) => ({ kind, params: { item: ['lamp', 'rope'] } }))],
  ignoreErrors: [/find data\/comsys/],
});
