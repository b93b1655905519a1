// These packages are large, so they have an install of their own: `npm ci` in this folder.
export { createMCServer } from 'flying-squid';
export { createBot } from 'mineflayer';
