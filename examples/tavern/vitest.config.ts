export { default } from '../realm/vitest.config.ts';
