const { execFile } = require('node:child_process');
const { createServer } = require('node:http');
const { text } = require('node:stream/consumers');

const VERSION = '2';

/** @type {(sql: string, body?: string) => Promise<string>} */
const query = (sql, body = '') =>
  new Promise((resolve, reject) => {
    const args = ['--quiet', '--tuples-only', '--no-align', '--set=ON_ERROR_STOP=1', `--set=body=${body}`];
    const psql = execFile('psql', args, (error, rows, why) =>
      error ? reject(new Error(why)) : resolve(rows),
    );
    psql.stdin?.on('error', () => {}).end(sql);
  });

/** @param {import('node:http').IncomingMessage} request */
async function answer(request) {
  // It asks nothing of the schema, so the app starts on data that is still to be restored.
  if (request.url === '/health') return query('select 1');
  if (request.method === 'POST')
    await query("insert into notes (body) values (:'body')", await text(request));
  const notes = await query("select coalesce(json_agg(body order by id), '[]') from notes");
  return JSON.stringify({ version: VERSION, notes: JSON.parse(notes) });
}

const server = createServer((request, response) => {
  answer(request).then(
    (body) => response.setHeader('content-type', 'application/json').end(body),
    (error) => {
      console.error(error.message);
      response.writeHead(500).end();
    },
  );
});
server.listen(8080, () => console.log(`version ${VERSION} listens on port 8080`));
process.on('SIGTERM', () => server.close());
