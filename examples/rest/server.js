// A mining game with a REST API of its own, which knows nothing of gametask.
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';

const mines = [];

const moves = {
  dig(mine) {
    if (mine.energy === 0) return 'You are too tired to dig.';
    mine.energy--;
    mine.ore++;
  },
  smelt(mine) {
    if (mine.ore < 3) return 'An ingot takes 3 ore.';
    mine.ore -= 3;
    mine.ingots++;
  },
  rest(mine) {
    mine.energy = 4;
  },
};

async function route(request) {
  const [, collection, id, part] = request.url.split('/');
  if (collection !== 'mines') return [404, { error: 'not found' }];
  if (request.method === 'POST' && !id) return [201, { id: mines.push({ energy: 4, ore: 0, ingots: 0 }) - 1 }];
  const mine = mines[Number(id)];
  if (!mine) return [404, { error: 'no such mine' }];
  if (part !== 'moves') return [200, mine];
  const { move } = await json(request);
  const refusal = Object.hasOwn(moves, move) ? moves[move](mine) : 'There is no such move.';
  return refusal ? [422, { error: refusal }] : [200, { message: `You ${move}.` }];
}

createServer(async (request, response) => {
  const [status, body] = await route(request).catch((error) => [400, { error: error.message }]);
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}).listen(Number(process.env.PORT), '127.0.0.1');
