const IAC = 255;
const [SE, SB, WILL, WONT, DO, DONT] = [240, 250, 251, 252, 253, 254] as const;
const REFUSALS: Record<number, number> = { [WILL]: DONT, [DO]: WONT };

/**
 * Returns a filter that takes the telnet commands (RFC 854) out of a stream, however it is cut into chunks. Every option
 * is refused, which leaves plain lines with no compression and no paging by window size.
 */
export function telnetFilter(send: (bytes: Buffer) => void): (chunk: Buffer) => Buffer {
  /** The bytes so far of a command. */
  let command: number[] = [];
  let negotiating = false;
  return (chunk) => {
    const data: number[] = [];
    for (const byte of chunk) {
      const [mark, verb] = command;
      command = [];
      if (verb !== undefined) {
        if (verb in REFUSALS) send(Buffer.from([IAC, REFUSALS[verb] as number, byte]));
      } else if (mark === undefined && byte === IAC) command = [IAC];
      else if (mark === undefined || byte === IAC) {
        // A lone carriage return is sent with a NUL after it.
        if (!negotiating && byte !== 0) data.push(byte);
      } else if (byte >= WILL) command = [IAC, byte];
      else if (byte === SB || byte === SE) negotiating = byte === SB;
    }
    return Buffer.from(data);
  };
}
