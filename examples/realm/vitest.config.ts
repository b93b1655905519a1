import { gametask } from 'gametask/vitest';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  plugins: [gametask()],
  test: {
    include: ['*.test.ts'],
    // Only needed in this repository, where gametask is not under node_modules.
    server: { deps: { external: [/\/dist\//] } },
  },
});
