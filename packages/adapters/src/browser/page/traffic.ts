import type { Frames } from './frames.ts';

export interface Traffic {
  /** Resolves when nothing that the game waits for is under way. Undefined if nothing is. */
  quiet(): Promise<unknown> | undefined;
  /** What is under way, for the report of a hang. */
  pending(): string[];
  /** The server can speak unasked, through a socket or a long poll. */
  isLive(): boolean;
  /** While the page loads, any request may turn out to be a long poll. */
  loading: boolean;
}

/**
 * Follows requests, socket messages, IndexedDB and the decoding of assets, so that virtual time waits for them as if they took none.
 * `background` names the requests that are known to stay open, and grows.
 */
export function watchTraffic(frames: Frames, background: string[], allows: (url: string) => boolean): Traffic {
  const LONG_POLL_MS = 5000;
  const SOCKET_ANSWER_MS = 1000;
  const setTimer = window.setTimeout.bind(window);
  const open = new Map<Promise<void>, string>();
  const ends = new Set<() => void>();
  let streams = false;
  const traffic: Traffic = {
    quiet: () => (open.size > 0 ? Promise.all(open.keys()) : undefined),
    pending: () => [...open.values()],
    isLive: () => streams || background.length > 0,
    loading: true,
  };

  function begin(name: string, limit?: number, onLimit?: () => void): () => void {
    let end = (): void => {};
    const ended = new Promise<void>((resolve) => {
      end = () => resolve(void (open.delete(ended) && ends.delete(end)));
    });
    ends.add(end);
    open.set(ended, name);
    const giveUp = (): void => {
      if (open.has(ended)) onLimit?.();
      end();
    };
    if (limit !== undefined) setTimer(giveUp, limit);
    return end;
  }

  function beginRequest(method: string, url: string): () => void {
    const name = `${method.toUpperCase()} ${URL.parse(url, document.baseURI)?.pathname}`;
    if (background.includes(name)) return () => {};
    // A command that its server never answers is a hang, and so is waited for without a limit.
    const mayPoll = traffic.loading || name.startsWith('GET ');
    return begin(name, mayPoll ? LONG_POLL_MS : undefined, () => background.push(name));
  }

  // biome-ignore lint/suspicious/noExplicitAny: it wraps methods of many types
  function wrap(owner: any, method: string, around: (call: () => any, self: any, args: any[]) => unknown): void {
    const original = owner[method];
    owner[method] = function (this: unknown, ...args: unknown[]) {
      return around(() => original.apply(this, args), this, args);
    };
  }

  function endOn<T extends EventTarget>(target: T, events: string[], end: () => void): T {
    for (const event of events) target.addEventListener(event, end, { once: true });
    return target;
  }

  frames.prepare((window) => {
    const { Response, XMLHttpRequest, IDBFactory, IDBDatabase, WebSocket, HTMLImageElement } = window;
    wrap(window, 'fetch', (call, _, [input, init]) =>
      call().finally(beginRequest(init?.method ?? input?.method ?? 'GET', String(input?.url ?? input))),
    );
    for (const method of ['json', 'text', 'arrayBuffer', 'blob']) {
      wrap(Response.prototype, method, (call, response) => call().finally(beginRequest('GET', response.url)));
    }
    const requests = new WeakMap<XMLHttpRequest, [method: string, url: string, async: boolean]>();
    wrap(XMLHttpRequest.prototype, 'open', (call, request, [method, url, async = true]) => {
      requests.set(request, [method, String(url), async]);
      return call();
    });
    wrap(XMLHttpRequest.prototype, 'send', (call, request) => {
      const [method = '', url = '', async] = requests.get(request) ?? [];
      call();
      if (async) endOn(request, ['loadend'], beginRequest(method, url));
    });
    wrap(IDBFactory.prototype, 'open', (call) =>
      endOn(call(), ['success', 'error', 'blocked'], begin('IndexedDB', LONG_POLL_MS)),
    );
    wrap(IDBDatabase.prototype, 'transaction', (call) =>
      endOn(call(), ['complete', 'abort'], begin('IndexedDB', LONG_POLL_MS)),
    );

    // Nothing says which messages get an answer, so a socket that gives none is waited for less each time.
    const patience = new WeakMap<WebSocket, number>();
    wrap(WebSocket.prototype, 'send', (call, socket) => {
      call();
      const limit = patience.get(socket) ?? SOCKET_ANSWER_MS;
      const end = begin('WebSocket', limit, () => patience.set(socket, limit / 2));
      endOn(socket, ['message', 'close'], () => {
        patience.delete(socket);
        end();
      });
    });
    window.WebSocket = new Proxy(WebSocket, {
      construct(target, [url, ...rest], subclass) {
        streams = true;
        // Playwright's routes do not see sockets. Browsers refuse port 1 without connecting.
        const address = allows(new URL(url, document.baseURI).href) ? url : 'wss://127.0.0.1:1';
        const socket: WebSocket = Reflect.construct(target, [address, ...rest], subclass);
        socket.addEventListener('open', () => endOn(socket, ['message', 'close'], begin('WebSocket', 100)));
        return endOn(socket, ['open', 'close'], begin('WebSocket', LONG_POLL_MS));
      },
    });

    // A loader's images are in no document. Were frames to run while they decode, a game would start at another time on each load.
    const source = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, 'src');
    Object.defineProperty(HTMLImageElement.prototype, 'src', {
      set(this: HTMLImageElement, address: string) {
        source?.set?.call(this, address);
        if (!address) return;
        const end = begin('an image', LONG_POLL_MS);
        endOn(this, ['load', 'error'], end);
        queueMicrotask(() => (this.isConnected || this.loading === 'lazy') && end());
      },
    });
    for (const [owner, method] of [
      [window, 'createImageBitmap'],
      [window.FontFace.prototype, 'load'],
      [window.BaseAudioContext.prototype, 'decodeAudioData'],
    ] as const) {
      wrap(owner, method, (call) => {
        const decoding = call();
        const end = begin('an asset', LONG_POLL_MS);
        decoding.then(end, end);
        return decoding;
      });
    }
    // What a frame was waiting for never comes once it is gone.
    window.addEventListener('pagehide', () => {
      for (const end of ends) end();
    });
  });
  return traffic;
}
