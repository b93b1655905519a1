import { brotliDecompressSync } from 'node:zlib';

/** The JSON that a baseline's file holds in its line of `plays`. */
export const unpacked = (text) => brotliDecompressSync(Buffer.from(JSON.parse(text).plays, 'base64')).toString();
