// A scripted OpenAI-compatible server on loopback. It tests plumbing and counts; it says nothing about any model.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json } from 'node:stream/consumers';

export interface ModelRequest {
  url: string;
  headers: IncomingHttpHeaders;
  // biome-ignore lint/suspicious/noExplicitAny: tests look at whatever was sent
  body: any;
  /** The name of the answer's schema, such as `plan`. */
  name: string | undefined;
  /** The text of all messages, and of the last one. */
  text: string;
  user: string;
  /** Data URLs. */
  images: string[];
}

type Raw = (response: ServerResponse, request: ModelRequest) => void;

/** Returns a string to say as it is, a function that writes the response itself, or else a value to say as JSON. */
export type Script = (request: ModelRequest, index: number) => unknown;

export interface ModelServer {
  /** The `model` setting that reaches this server. */
  model: { name: string; baseURL: string };
  requests: ModelRequest[];
  close(): Promise<void>;
}

export async function startModelServer(script: Script): Promise<ModelServer> {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    try {
      const request = describe(incoming.url ?? '', incoming.headers, await json(incoming));
      const reply = await script(request, requests.push(request) - 1);
      const content = typeof reply === 'string' ? reply : JSON.stringify(reply);
      (typeof reply === 'function' ? (reply as Raw) : completion({ content }))(response, request);
    } catch (error) {
      send(response, 404, { error: { message: `the script threw: ${error}` } });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  // A path of its own, since clients remember a server's quirks by address and ports are used again.
  const baseURL = `http://127.0.0.1:${(server.address() as AddressInfo).port}/${randomUUID()}/v1`;
  const close = async (): Promise<void> => {
    const closed = once(server.close(), 'close');
    server.closeAllConnections();
    await closed;
  };
  return { model: { name: 'scripted', baseURL }, requests, close };
}

/** A 200 with this message. Usage is a token for every four characters, unless `extra` says otherwise. */
export function completion(message: object, extra: { finish_reason?: string; usage?: object | null } = {}): Raw {
  return (response, { text }) => {
    const counted = {
      prompt_tokens: Math.ceil(text.length / 4),
      completion_tokens: Math.ceil(Object.values(message).join('').length / 4),
    };
    const { finish_reason = 'stop', usage = counted } = extra;
    send(response, 200, { choices: [{ index: 0, finish_reason, message: { role: 'assistant', ...message } }], usage });
  };
}

export function httpError(status: number, error: string | object, headers: Record<string, string> = {}): Raw {
  return (response) =>
    send(response, status, { error: typeof error === 'string' ? { message: error } : error }, headers);
}

export const stalledBody: Raw = (response) => {
  response.writeHead(200, { 'content-type': 'application/json' }).write('{"choices":[');
};

function send(response: ServerResponse, status: number, body: object, headers: Record<string, string> = {}): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
}

type Part = { text?: string; image_url?: { url: string } };

function describe(url: string, headers: IncomingHttpHeaders, body: ModelRequest['body']): ModelRequest {
  const messages: Part[][] = (body.messages ?? body.input).map(({ content }: { content: string | Part[] }) =>
    typeof content === 'string' ? [{ text: content }] : content,
  );
  const texts = messages.map((parts) => parts.map(({ text }) => text ?? '').join(''));
  const images = messages.flat().flatMap(({ image_url }) => image_url?.url ?? []);
  const name = body.response_format?.json_schema?.name;
  return { url, headers, body, name, text: texts.join('\n'), user: texts.at(-1) ?? '', images };
}
