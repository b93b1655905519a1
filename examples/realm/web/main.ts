import { startWeb } from './serve.ts';

const { url } = await startWeb({ port: Number(process.env.PORT ?? 0) });
console.log(`Realm is at ${url}`);
