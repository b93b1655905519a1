import { createCipheriv, createDecipheriv, createECDH } from 'node:crypto';
import { appendFileSync, existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname } from 'node:path';

// Workers mark secrets, and the runner's main process writes the reports. They tell it through a file that only it can
// read: a killed run leaves the file behind, and a game inherits the variable that names it.

export type Relayed = [value: string, shown: string];

const CURVE = 'prime256v1';
const CIPHER = 'aes-256-ctr';
// Each line has a key of its own.
const IV = Buffer.alloc(16);

/** For the main process, before it starts workers. Returns the way to read what they have relayed. */
export function openRelay(file: string): () => Relayed[] {
  const own = createECDH(CURVE);
  process.env.GAMETASK_RELAY = JSON.stringify({ file, key: own.generateKeys('hex') });
  const read = new Map<string, Relayed>();
  const open = (line: string): Relayed => {
    const [key = '', sealed = ''] = line.split(' ');
    return JSON.parse(createDecipheriv(CIPHER, own.computeSecret(key, 'hex'), IV).update(sealed, 'hex', 'utf8'));
  };
  return () => {
    // What follows the last newline is still being written.
    const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : [];
    for (const line of lines) if (!read.has(line)) read.set(line, open(line));
    return [...read.values()];
  };
}

export function relay(secret: Relayed): void {
  if (!process.env.GAMETASK_RELAY) return;
  const { file, key }: { file: string; key: string } = JSON.parse(process.env.GAMETASK_RELAY);
  const own = createECDH(CURVE);
  const ownKey = own.generateKeys('hex');
  const sealed = createCipheriv(CIPHER, own.computeSecret(key, 'hex'), IV).update(JSON.stringify(secret));
  mkdirSync(dirname(file), { recursive: true });
  appendFileSync(file, `${ownKey} ${sealed.toString('hex')}\n`);
}
