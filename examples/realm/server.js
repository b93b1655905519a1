// Node 20 cannot run TypeScript by itself.
import { createJiti } from 'jiti';

await createJiti(import.meta.url).import('./serve-stdio.ts');
